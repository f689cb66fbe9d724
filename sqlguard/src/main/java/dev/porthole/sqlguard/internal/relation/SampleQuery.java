package dev.porthole.sqlguard.internal.relation;

import dev.porthole.core.answer.Cells;
import dev.porthole.sqlguard.internal.jdbc.InternalRead;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.jdbc.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a few of a relation's rows. Where a key makes that cheap it reads the newest too, since a column that was added
 * late is empty in the oldest.
 */
public final class SampleQuery {
    private static final int ROWS = 250;
    /** Here a row matters for its key, and a rare key can be the sensitive one. */
    private static final int KEY_VALUE_ROWS = 1_000;

    private static final int MOST_CELLS = 10_000;
    private static final int FEWEST_ROWS = 2 * Sample.FEW_ROWS;
    private static final int SECONDS = 2;

    private final Sampling sampling;
    private final Values values;
    private final Relation relation;
    private final List<String> columns;
    private final List<String> cells = new ArrayList<>();
    private final int limit;

    /**
     * The cells as text, each row in the order of the columns.
     *
     * @param complete whether they are all of the relation's rows
     */
    record Rows(List<List<@Nullable String>> cells, boolean complete) {}

    public SampleQuery(Facts facts, Relation relation, List<Relation.Attribute> attributes, boolean keyValues) {
        this.sampling = facts.parts().sampling();
        this.values = facts.values();
        this.relation = relation;
        this.columns = attributes.stream().map(Relation.Attribute::name).toList();
        for (Relation.Attribute attribute : attributes) {
            cells.add(sampling.cell(sampling.quoted(attribute.name()), attribute.type())
                            .orElseThrow() + " AS c" + cells.size());
        }
        this.limit = keyValues
                ? KEY_VALUE_ROWS
                : Math.max(FEWEST_ROWS, Math.min(ROWS, MOST_CELLS / Math.max(1, cells.size())));
    }

    List<String> columns() {
        return columns;
    }

    Rows run(Session session, boolean inScript) throws SQLException {
        String newest = relation.attributes().stream()
                .filter(attribute -> attribute.key() && attribute.readable())
                .map(key -> " UNION ALL SELECT * FROM ("
                        + select(1, limit, " ORDER BY t." + sampling.quoted(key.name()) + " DESC") + ") newest")
                .findFirst()
                .orElse("");
        String sql = "SELECT * FROM (" + select(0, limit, "") + ") oldest" + newest;
        if (inScript) {
            // The transaction and its settings are the script's own. With no fetch size, PostgreSQL's driver would
            // leave the table in use, and the script could not alter it.
            try (Statement statement = session.execute(sql, List.of(), 0, 2 * limit + 1)) {
                return read(statement.getResultSet(), limit);
            }
        }
        return InternalRead.run(
                session,
                sampling.timed(sql, SECONDS),
                statement -> sampling.time(statement, SECONDS),
                result -> read(result, limit));
    }

    /** The query for a table that had few rows, which may have changed since. */
    String ofFewRows() {
        return select(0, Sample.FEW_ROWS, "");
    }

    Rows readFewRows(ResultSet result) throws SQLException {
        return read(result, Sample.FEW_ROWS);
    }

    private String select(int end, int rows, String order) {
        return sampling.firstRows(
                rows,
                end + " AS from_end, " + String.join(", ", cells),
                "FROM " + sampling.qualified(relation.name()) + " t" + order);
    }

    private Rows read(ResultSet result, int most) throws SQLException {
        List<Values.CellReader> readers = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            readers.add(values.reader(result, index + 2));
        }
        List<List<@Nullable String>> oldest = new ArrayList<>();
        List<List<@Nullable String>> newest = new ArrayList<>();
        while (result.next()) {
            boolean fromEnd = result.getInt(1) == 1;
            List<@Nullable String> row = new ArrayList<>(readers.size());
            for (int index = 0; index < readers.size(); index++) {
                Object cell = readers.get(index).read(result, index + 2);
                row.add(cell == null ? null : Cells.text(cell));
            }
            (fromEnd ? newest : oldest).add(row);
        }
        boolean complete = oldest.size() < most;
        if (!complete) {
            oldest.addAll(newest);
        }
        return new Rows(oldest, complete);
    }
}
