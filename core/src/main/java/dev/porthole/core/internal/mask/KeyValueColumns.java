package dev.porthole.core.internal.mask;

import dev.porthole.core.internal.mask.Word.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the columns of a key-value table, in which each row's key says what its value is. */
public final class KeyValueColumns {
    /** What a key column is called, the likeliest first. Other languages come to these through the vocabulary. */
    private static final List<String> KEYS = List.of(
            "key",
            "k",
            "field",
            "column",
            "attribute",
            "property",
            "parameter",
            "setting",
            "option",
            "preference",
            "variable",
            "config",
            "path",
            "name",
            "code",
            "item",
            "label",
            "tag",
            "type",
            "kind");

    /** In a table or a column that is named for one of these, a value may go by a vaguer name. */
    private static final Set<String> SETTINGS = Set.of(
            "field",
            "attribute",
            "property",
            "parameter",
            "setting",
            "option",
            "preference",
            "variable",
            "config",
            "meta");

    private static final Set<String> VALUES = Set.of("value", "v");
    private static final Set<String> VAGUE_VALUES = Set.of("data", "content", "text", "string", "json", "setting");

    /** These tell one value column from another: {@code old_value}, {@code string_value}. */
    private static final Set<String> VARIANTS = Set.of(
            "old",
            "new",
            "previous",
            "current",
            "before",
            "after",
            "from",
            "to",
            "original",
            "default",
            "string",
            "text",
            "char",
            "varchar",
            "int",
            "integer",
            "number",
            "long",
            "short",
            "big",
            "large",
            "json",
            "blob",
            "binary",
            "raw",
            "encrypted",
            "serialized",
            "data");

    private KeyValueColumns() {}

    /** Each value column with its key column, both spelt as given; empty for any other table. */
    public static Map<String, String> pairs(String table, List<String> columns) {
        List<String> tableWords = Words.of(table);
        List<List<String>> spelt = new ArrayList<>();
        List<String> all = new ArrayList<>(tableWords);
        for (String column : columns) {
            spelt.add(Words.of(column));
            all.addAll(spelt.get(spelt.size() - 1));
        }
        int languages = Words.languagesOf(all);
        List<String> subject = standard(tableWords, languages);
        List<List<String>> names = new ArrayList<>();
        for (List<String> words : spelt) {
            names.add(standard(words, languages));
        }
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int value = 0; value < names.size(); value++) {
            int key = isValue(names.get(value), subject) ? keyOf(value, names, subject) : -1;
            if (key >= 0) {
                pairs.put(columns.get(value), columns.get(key));
            }
        }
        return Collections.unmodifiableMap(pairs);
    }

    private static boolean isValue(List<String> name, List<String> table) {
        if (name.isEmpty() || name.contains("id") || name.contains("type")) {
            return false;
        }
        boolean isOfSettings = !Collections.disjoint(table, SETTINGS) || SETTINGS.contains(name.get(0));
        return !Collections.disjoint(name, VALUES)
                || name.equals(List.of("old"))
                || name.equals(List.of("new"))
                || (isOfSettings && VAGUE_VALUES.contains(name.get(name.size() - 1)) && !isKey(name, table));
    }

    /** A {@code setting} is the value beside a {@code name} only where its table is not itself of settings. */
    private static boolean isKey(List<String> name, List<String> table) {
        return name.contains("setting") && name.size() == 1 && table.contains("setting");
    }

    /** The index of the likeliest key for a value, or -1. One with the value's own prefix is likelier than any other. */
    private static int keyOf(int value, List<List<String>> names, List<String> table) {
        List<String> prefix = new ArrayList<>(names.get(value));
        prefix.removeAll(VALUES);
        prefix.removeAll(VARIANTS);
        prefix.remove("content");
        // The key of an order_value is not the order's name.
        boolean isGeneral = prefix.stream().allMatch(word -> SETTINGS.contains(word) || isOfTable(word, table));
        int best = -1;
        int bestRank = Integer.MAX_VALUE;
        for (int i = 0; i < names.size(); i++) {
            List<String> rest = new ArrayList<>(names.get(i));
            boolean hasPrefix = !prefix.isEmpty() && rest.containsAll(prefix);
            if (i == value || !Collections.disjoint(rest, VALUES) || !(hasPrefix || isGeneral)) {
                continue;
            }
            int rank = rest.stream()
                    .filter(KEYS::contains)
                    .mapToInt(KEYS::indexOf)
                    .reduce(Math::max)
                    .orElse(-1);
            // setting_name is likelier than name, though less so than setting_key.
            int score = 2 * rank + (Collections.disjoint(rest, SETTINGS) ? 1 : 0) + (hasPrefix ? 0 : 2 * KEYS.size());
            rest.removeAll(prefix);
            rest.removeIf(word ->
                    KEYS.contains(word) || SETTINGS.contains(word) || word.length() == 1 || isOfTable(word, table));
            if (rank >= 0 && rest.isEmpty() && score < bestRank) {
                best = i;
                bestRank = score;
            }
        }
        return best;
    }

    private static boolean isOfTable(String word, List<String> table) {
        return table.stream().anyMatch(whole -> whole.startsWith(word));
    }

    private static List<String> standard(List<String> words, int languages) {
        List<String> standard = new ArrayList<>();
        for (Word word : Words.read(words, languages)) {
            if (!word.isIn(Role.JOINERS)) {
                standard.add(word.standard());
            }
        }
        return standard;
    }
}
