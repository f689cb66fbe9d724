package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.sqlguard.internal.jdbc.RowSource;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.jdbc.Values;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.jdbc.PgResultSet;

/**
 * A whole result through {@code COPY}, with which the server computes on while its rows are being read. With a cursor
 * each side would wait for the other.
 */
final class CopiedRows implements RowSource {
    /** The time limit starts afresh after this much, which is what the server sends at a time. */
    private static final int SERVER_BUFFER_BYTES = 8192;

    private static final String ESCAPES = "btnvfr";
    private static final String ESCAPED = "\b\t\n\013\f\r";

    private final Session session;
    private final List<String> names = new ArrayList<>();
    private final PostgresValues.Parser[] parsers;
    private final CopyOut copy;
    private final boolean unhurried;
    private int sinceRenewal;

    /** It must run in a transaction, whose locks keep the columns as they were described. */
    CopiedRows(Session session, String query, boolean unhurried) throws SQLException {
        this.unhurried = unhurried;
        this.session = session;
        try (Statement described =
                session.execute("SELECT * FROM (" + query + "\n) AS copied LIMIT 0", List.of(), 0, 0)) {
            PgResultSet columns = described.getResultSet().unwrap(PgResultSet.class);
            parsers = new PostgresValues.Parser[columns.getMetaData().getColumnCount()];
            for (int i = 0; i < parsers.length; i++) {
                names.add(columns.getMetaData().getColumnLabel(i + 1));
                parsers[i] = new PostgresValues.Parser(
                        columns.getColumnOID(i + 1), PostgresEncoding.exactText(columns, i + 1));
            }
        }
        if (unhurried) {
            session.run("SET LOCAL statement_timeout = 0");
        }
        String sql = PostgresEncoding.sendable(session.connection(), "COPY (" + query + "\n) TO STDOUT");
        copy = session.connection().unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
    }

    @Override
    public List<String> columnNames() {
        return names;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        byte[] line = copy.readFromCopy();
        if (line == null) {
            return null;
        }
        // The driver's own limit does not cover COPY.
        if (!unhurried && line.length > Values.LARGEST_ROW) {
            throw new SQLException("A row is too large.", PostgresErrors.OUT_OF_MEMORY);
        }
        sinceRenewal += line.length;
        if (unhurried && sinceRenewal >= SERVER_BUFFER_BYTES) {
            sinceRenewal = 0;
            session.renewDeadline();
        }
        @Nullable Object[] row = new Object[parsers.length];
        int end = -1;
        for (int i = 0; i < row.length; i++) {
            int start = ++end;
            boolean escaped = false;
            for (byte next = line[end]; next != '\t' && next != '\n'; next = line[++end]) {
                escaped |= next == '\\';
            }
            boolean isNull = escaped && end - start == 2 && line[start + 1] == 'N';
            row[i] = isNull ? null : parsers[i].parse(line, start, escaped ? unescape(line, start, end) : end);
        }
        return row;
    }

    /** Undoes the escapes of a field in place, and returns its new end. {@code COPY TO} writes no octal or hex ones. */
    private static int unescape(byte[] line, int start, int end) {
        int written = start;
        for (int i = start; i < end; i++) {
            int control = line[i] == '\\' ? ESCAPES.indexOf(line[++i]) : -1;
            line[written++] = control < 0 ? line[i] : (byte) ESCAPED.charAt(control);
        }
        return written;
    }
}
