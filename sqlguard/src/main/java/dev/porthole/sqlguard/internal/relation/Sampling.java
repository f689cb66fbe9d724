package dev.porthole.sqlguard.internal.relation;

import dev.porthole.core.names.ObjectName;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** How an engine is asked for a few rows of a table. */
public interface Sampling {
    /** Far more than a value needs, and enough for most documents. */
    int LONGEST_CELL = 4_000;

    String quoted(String name);

    String qualified(ObjectName table);

    /** An expression for the start of a column's value; empty if its type can hold nothing sensitive. */
    Optional<String> cell(String quotedColumn, String type);

    /** A query that can stand in parentheses. {@code rest} is all from {@code FROM} on. */
    default String firstRows(int count, String selectList, String rest) {
        return "SELECT " + selectList + " " + rest + " LIMIT " + count;
    }

    /** A {@code SELECT} that the server gives up after this long, if its text can say so. */
    String timed(String select, int seconds);

    /** Has the driver give up after this long, where the text cannot say so. */
    default void time(Statement statement, int seconds) throws SQLException {}
}
