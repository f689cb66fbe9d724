package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.lineage.ValueType;
import dev.porthole.sqlguard.internal.relation.Sampling;
import dev.porthole.sqlguard.internal.sql.WordList;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** T-SQL has no way to time a query, so the driver does it. */
final class SqlServerSampling implements Sampling {
    private static final WordList TOO_SMALL = new WordList("tinyint smallint float real");
    private static final WordList DOCUMENTS = new WordList("xml json sql_variant");

    @Override
    public String quoted(String name) {
        return Jdbc.quote('[', name, ']');
    }

    @Override
    public String qualified(ObjectName table) {
        return quoted(table.database()) + "." + quoted(table.schema()) + "." + quoted(table.name());
    }

    /** XML that does not fit a sized type is an error, so all goes by way of {@code max}. */
    @Override
    public Optional<String> cell(String quotedColumn, String type) {
        ValueType sort = ValueType.of(type);
        if (sort == ValueType.BINARY) {
            return Optional.of("SUBSTRING(" + quotedColumn + ", 1, " + LONGEST_CELL / 2 + ")");
        }
        return (sort != ValueType.OTHER && !TOO_SMALL.has(type)) || DOCUMENTS.has(type)
                ? Optional.of("CAST(CAST(" + quotedColumn + " AS nvarchar(max)) AS nvarchar(" + LONGEST_CELL + "))")
                : Optional.empty();
    }

    @Override
    public String firstRows(int count, String selectList, String rest) {
        return "SELECT TOP (" + count + ") " + selectList + " " + rest;
    }

    @Override
    public String timed(String select, int seconds) {
        return select;
    }

    @Override
    public void time(Statement statement, int seconds) throws SQLException {
        statement.setQueryTimeout(seconds);
    }
}
