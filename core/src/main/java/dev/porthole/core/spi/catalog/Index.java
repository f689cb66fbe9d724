package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index or a key.
 *
 * @param columns names or expressions, each followed by {@code DESC} if it is descending
 * @param included the columns that it carries besides its key
 * @param filter the condition of a partial index
 * @param method its structure, unless that is the usual B-tree
 */
public record Index(
        ObjectName table,
        String name,
        Role role,
        List<String> columns,
        List<String> included,
        @Nullable String filter,
        @Nullable String method) {
    /** What it enforces. */
    public enum Role {
        PRIMARY,
        UNIQUE,
        PLAIN
    }

    /** Whether this column is part of the key, in either direction. */
    public boolean covers(String column) {
        return columns.contains(column) || columns.contains(column + " DESC");
    }
}
