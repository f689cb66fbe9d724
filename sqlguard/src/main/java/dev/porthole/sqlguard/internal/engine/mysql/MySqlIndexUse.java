package dev.porthole.sqlguard.internal.engine.mysql;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.Health;
import dev.porthole.sqlguard.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the counts of {@code performance_schema} against the catalog. The views are read one by one and paired here:
 * asked to join them, MySQL compares every table with every other.
 */
final class MySqlIndexUse {
    /** The rows that were read without an index are counted under no name. */
    private static final String FETCHES = """
            SELECT object_schema, object_name, index_name, count_fetch
            FROM performance_schema.table_io_waits_summary_by_index_usage
            WHERE object_schema = DATABASE() AND count_fetch > 0""";

    private static final String PLAIN_INDEXES = """
            SELECT table_schema, table_name, index_name, column_name FROM information_schema.statistics
            WHERE table_schema = DATABASE() AND non_unique = 1 AND seq_in_index = 1 ORDER BY 2, 3""";

    private static final String REFERRING_COLUMNS = """
            SELECT table_schema, table_name, column_name FROM information_schema.key_column_usage
            WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL""";

    private static final String LARGE_TABLES = """
            SELECT table_schema, table_name, table_rows FROM information_schema.tables
            WHERE table_schema = DATABASE() AND table_rows >= 10000 ORDER BY 2""";

    private static final int MANY_SCANS = 50;

    /** An index or a column of a table, spelt so that every view agrees. */
    private record Part(String schema, String table, String name) {}

    private record PlainIndex(
            ObjectName table, String name, @Nullable String firstColumn) {}

    private record LargeTable(ObjectName name, long rows, long rowsScanned) {}

    private final Session session;
    private final boolean foldsTableNames;
    private @Nullable Map<Part, Long> fetched;

    /** With {@code lower_case_table_names}, the counts are under lower-case names, however a table is spelt. */
    MySqlIndexUse(Session session, boolean foldsTableNames) {
        this.session = session;
        this.foldsTableNames = foldsTableNames;
    }

    /** An index that a foreign key needs cannot be dropped, read or not. */
    List<Health.UnusedIndex> unused() throws SQLException {
        Set<Part> used = fetches().keySet();
        Set<Part> referring = Set.copyOf(session.list(REFERRING_COLUMNS, this::part));
        return session
                .list(PLAIN_INDEXES, row -> new PlainIndex(table(row), row.getString(3), row.getString(4)))
                .stream()
                .filter(index -> !used.contains(part(index.table(), index.name())))
                .filter(index -> !referring.contains(part(index.table(), index.firstColumn())))
                .map(index -> new Health.UnusedIndex(index.table(), index.name(), null))
                .toList();
    }

    List<Health.MissingIndex> missing() throws SQLException {
        Map<Part, Long> fetches = fetches();
        List<LargeTable> tables = session.list(
                LARGE_TABLES,
                row -> new LargeTable(table(row), row.getLong(3), fetches.getOrDefault(part(table(row), null), 0L)));
        return tables.stream()
                .filter(table -> table.rowsScanned() >= MANY_SCANS * table.rows())
                .sorted(comparingLong(LargeTable::rowsScanned).reversed())
                .map(table ->
                        new Health.MissingIndex(table.name(), null, table.rowsScanned() + " rows read by full scans"))
                .toList();
    }

    private Map<Part, Long> fetches() throws SQLException {
        if (fetched == null) {
            fetched = session.list(FETCHES, row -> Map.entry(part(row), row.getLong(4))).stream()
                    .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
        }
        return fetched;
    }

    private Part part(ResultSet row) throws SQLException {
        return part(table(row), row.getString(3));
    }

    private Part part(ObjectName table, @Nullable String name) {
        return new Part(
                folded(table.schema()),
                folded(table.name()),
                requireNonNullElse(name, "").toLowerCase(Locale.ROOT));
    }

    private String folded(String name) {
        return foldsTableNames ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static ObjectName table(ResultSet row) throws SQLException {
        return new ObjectName(row.getString(1), row.getString(1), row.getString(2));
    }
}
