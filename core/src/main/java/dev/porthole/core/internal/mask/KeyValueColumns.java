package dev.porthole.core.internal.mask;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the columns of a key-value table, in which each row's key says what its value is. */
public final class KeyValueColumns {
    private KeyValueColumns() {}

    /** Each value column with its key column, spelt as given; empty for any other table. */
    public static Map<String, String> pairs(String table, List<String> columns) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String value : columns) {
            String name = value.toLowerCase(Locale.ROOT);
            if (name.endsWith("value")) {
                String stem = name.substring(0, name.length() - "value".length());
                for (String key : List.of(stem + "key", stem + "name", "key", "name", "path", "field")) {
                    columns.stream().filter(key::equalsIgnoreCase).forEach(column -> pairs.putIfAbsent(value, column));
                }
            }
        }
        return pairs;
    }
}
