package dev.porthole.sqlguard.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a JDBC result. */
public final class ResultRows implements RowSource {
    /** About how much of a streamed result is in memory at a time. */
    private static final int FETCH_BYTES = 2 << 20;

    private static final int MOST_FETCHED_ROWS = 4096;

    private final Session session;
    private final ResultSet result;
    private final Pace pace;
    private final Values.CellReader[] readers;
    private final List<String> names;
    private final boolean split;
    private long count;
    private long widestRow = 1;
    private long nextFetch = 1;

    /** How rows come from the server. */
    public enum Pace {
        /** As the statement was told to fetch them. */
        AS_SET,
        /** More at a time as they prove small. */
        STREAMED,
        /** Streamed, with the time limit applying to each fetch. */
        UNHURRIED
    }

    public ResultRows(Session session, ResultSet result, Pace pace) throws SQLException {
        this.session = session;
        this.result = result;
        this.pace = pace;
        Values values = session.values();
        ResultSetMetaData metadata = result.getMetaData();
        readers = new Values.CellReader[metadata.getColumnCount()];
        names = new ArrayList<>(readers.length);
        for (int i = 0; i < readers.length; i++) {
            names.add(metadata.getColumnLabel(i + 1));
            readers[i] = values.reader(result, i + 1);
        }
        split = values.isOneSplitValue(names);
    }

    @Override
    public List<String> columnNames() {
        return names;
    }

    /** About how many bytes are still to come if the result has {@code rows} in all. */
    public long bytesLeftOf(int rows) {
        return (rows - count) * widestRow;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (pace != Pace.AS_SET && count == nextFetch) {
            planNextFetch();
        }
        if (!result.next()) {
            return null;
        }
        count++;
        return split ? new Object[] {joinPieces()} : readRow();
    }

    private @Nullable Object[] readRow() throws SQLException {
        @Nullable Object[] row = new Object[readers.length];
        long width = 16L * row.length;
        for (int i = 0; i < row.length; i++) {
            Object cell = readers[i].read(result, i + 1);
            row[i] = cell;
            if (cell instanceof String text) {
                width += text.length();
            }
        }
        widestRow = Math.max(widestRow, width);
        return row;
    }

    private void planNextFetch() throws SQLException {
        int rows = (int) Math.max(1, Math.min(Math.min(count, MOST_FETCHED_ROWS), FETCH_BYTES / widestRow));
        result.setFetchSize(rows);
        nextFetch += rows;
        if (pace == Pace.UNHURRIED) {
            session.renewDeadline();
        }
    }

    private String joinPieces() throws SQLException {
        StringBuilder whole = new StringBuilder();
        do {
            session.throwIfStopped();
            if (whole.append(requireNonNullElse(readers[0].read(result, 1), "")).length() > Values.LARGEST_ROW) {
                throw Failures.tooLarge();
            }
        } while (result.next());
        return whole.toString();
    }
}
