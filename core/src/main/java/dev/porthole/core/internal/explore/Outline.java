package dev.porthole.core.internal.explore;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Drawable;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.catalog.Column;
import dev.porthole.core.spi.catalog.ForeignKey;
import dev.porthole.core.spi.catalog.Index;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer to {@code schema}, which keeps the structure behind its text so that it can also be drawn. */
record Outline(Answer list, List<Table> tables) implements Drawable {
    /** A table, with the foreign keys that lead from it. */
    record Table(ObjectName name, List<Column> columns, List<Index> indexes, List<ForeignKey> references) {
        boolean isInPrimaryKey(String column) {
            return indexes.stream().anyMatch(index -> index.role() == Index.Role.PRIMARY && index.covers(column));
        }

        /** Whether no two rows have the same values in just these columns. */
        boolean isUnique(List<String> names) {
            return indexes.stream()
                    .anyMatch(index -> index.role() != Index.Role.PLAIN
                            && index.filter() == null
                            && index.columns().size() == names.size()
                            && names.stream().allMatch(index::covers));
        }
    }

    @Override
    public Map<String, @Nullable Object> fields() {
        return list.fields();
    }

    @Override
    public String toMermaid() {
        return Mermaid.of(this);
    }

    @Override
    public String toString() {
        return toJson();
    }

    /** A type without its length or labels, by its shortest name. */
    static String shortType(String type) {
        int open = type.indexOf('(');
        int close = type.lastIndexOf(')');
        String bare = open < 0 || close < open ? type : type.substring(0, open).strip() + type.substring(close + 1);
        return switch (bare.toLowerCase(Locale.ROOT)) {
            case "integer" -> "int";
            case "boolean" -> "bool";
            case "character" -> "char";
            case "character varying" -> "varchar";
            case "double precision" -> "float8";
            case "timestamp without time zone" -> "timestamp";
            case "timestamp with time zone" -> "timestamptz";
            case "time without time zone" -> "time";
            case "time with time zone" -> "timetz";
            default -> bare.toLowerCase(Locale.ROOT).replace(" unsigned", "");
        };
    }
}
