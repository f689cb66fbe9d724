package dev.porthole.core.names;

/**
 * A table, view or routine as the catalog spells it. In MySQL the schema is the database, and in SQLite both are
 * {@code main}.
 */
public record ObjectName(String database, String schema, String name) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
