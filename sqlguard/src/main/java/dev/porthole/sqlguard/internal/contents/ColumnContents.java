package dev.porthole.sqlguard.internal.contents;

import dev.porthole.core.env.Policy;
import dev.porthole.core.internal.mask.Find;
import dev.porthole.core.internal.mask.Kind;
import dev.porthole.core.internal.mask.ValueScanner;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges a column by a sample of its values. */
public final class ColumnContents {
    private ColumnContents() {}

    /**
     * Finds what the column is, or else what its text holds.
     *
     * @param values the sample's cells as text, without NULLs; each may be cut at its end
     */
    public static Finding judge(Policy policy, String table, String column, List<String> values) {
        ValueScanner scanner = new ValueScanner(policy);
        FoundPaths paths = new FoundPaths();
        Set<Kind> found = EnumSet.noneOf(Kind.class);
        Map<Kind, Integer> whole = new EnumMap<>(Kind.class);
        int cells = 0;
        for (String value : values) {
            String cell = value.strip();
            cells += cell.isEmpty() ? 0 : 1;
            List<Find> finds = scanner.find(cell);
            if (!finds.isEmpty()) {
                paths.add(cell, finds);
                finds.forEach(find -> found.add(find.kind()));
                if (finds.get(0).end() - finds.get(0).start() == cell.length()) {
                    whole.merge(finds.get(0).kind(), 1, Integer::sum);
                }
            }
        }
        for (Map.Entry<Kind, Integer> count : whole.entrySet()) {
            if (2 * count.getValue() > cells) {
                return new Finding(
                        count.getKey(), Map.of(), Set.of(), null, "its values are " + plural(count.getKey()));
            }
        }
        return found.isEmpty()
                ? Finding.NOTHING
                : new Finding(null, paths.masked(), paths.text(), null, listed(found) + " were found in its text");
    }

    private static String listed(Set<Kind> kinds) {
        List<String> names = kinds.stream().map(ColumnContents::plural).toList();
        int last = names.size() - 1;
        return last == 0 ? names.get(0) : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }

    private static String plural(Kind kind) {
        return switch (kind) {
            case EMAIL -> "emails";
            case PHONE -> "phone numbers";
            case SSN -> "SSNs";
            case NATIONAL_ID -> "national IDs";
            case CARD -> "card numbers";
            case BANK -> "bank account numbers";
            case PASSWORD -> "passwords";
            case SECRET -> "keys or tokens";
            case NAME -> "people's names";
            case ADDRESS -> "addresses";
            case CITY -> "cities";
            case BIRTHDATE -> "birth dates";
        };
    }
}
