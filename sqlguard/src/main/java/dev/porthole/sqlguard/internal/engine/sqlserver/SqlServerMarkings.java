package dev.porthole.sqlguard.internal.engine.sqlserver;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.relation.Relation.Marking;
import dev.porthole.sqlguard.internal.sql.WordList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sensitivity classifications and dynamic masks on a table, and on those that it is a copy of. */
final class SqlServerMarkings {
    /** What {@link #probe()} gives when there are none. */
    static final String NO_MARKINGS = ":";

    /** Babelfish has no dynamic masks. */
    static final String HAS_MASKS = "CASE WHEN OBJECT_ID('sys.masked_columns') IS NULL THEN 0 ELSE 1 END";

    /** The view came with SQL Server 2019, and needs a permission of its own. %s is the database's name. */
    static final String SEES_CLASSIFICATIONS = """
            CASE WHEN OBJECT_ID('sys.sensitivity_classifications') IS NULL THEN 0 \
            ELSE HAS_PERMS_BY_NAME(QUOTENAME(%s), 'DATABASE', 'VIEW ANY SENSITIVITY CLASSIFICATION') END""";

    /** SSMS keeps classifications so on older servers. In each query, %1$s is the prefix of {@code sys}, and %2$s the tables. */
    private static final String PROPERTIES = """
            SELECT e.major_id AS table_id, e.minor_id AS column_id, \
            CASE WHEN e.name = 'sys_sensitivity_label_name' THEN 'LABEL' ELSE 'TYPE' END AS part, \
            CAST(e.value AS nvarchar(400)) COLLATE DATABASE_DEFAULT AS said FROM %1$ssys.extended_properties e \
            WHERE e.class = 1 AND e.major_id IN (%2$s) \
            AND e.name IN ('sys_sensitivity_label_name', 'sys_information_type_name')""";

    private static final String CLASSIFICATIONS = """
            SELECT s.major_id, s.minor_id, 'LABEL', CAST(s.[label] AS nvarchar(400)) COLLATE DATABASE_DEFAULT \
            FROM %1$ssys.sensitivity_classifications s WHERE s.class = 1 AND s.major_id IN (%2$s) UNION ALL \
            SELECT s.major_id, s.minor_id, 'TYPE', CAST(s.information_type AS nvarchar(400)) COLLATE DATABASE_DEFAULT \
            FROM %1$ssys.sensitivity_classifications s WHERE s.class = 1 AND s.major_id IN (%2$s)""";
    private static final String MASKS = """
            SELECT k.object_id, k.column_id, 'MASK', CAST(k.masking_function AS nvarchar(400)) COLLATE DATABASE_DEFAULT \
            FROM %1$ssys.masked_columns k WHERE k.is_masked = 1 AND k.object_id IN (%2$s)""";

    private static final String PROBE = """
            CONCAT(':', (SELECT SUM(CAST(CAST(SUBSTRING(HASHBYTES('SHA2_256', \
            CONCAT(m.table_id, ':', m.column_id, m.part, m.said)), 1, 4) AS int) AS bigint)) FROM (%s) m))""";
    private static final String NAMED = """
            SELECT m.table_id, c.name, m.part, m.said, COUNT(*) OVER () AS total
            FROM (%2$s) m JOIN %1$ssys.columns c ON c.object_id = m.table_id AND c.column_id = m.column_id
            ORDER BY m.table_id
            """;

    private static final WordList OPEN_LABELS = new WordList("public general non-business");

    private final String prefix;
    private final String rows;

    /** One fact about a column: its {@code LABEL}, its information {@code TYPE} or its {@code MASK}. */
    record Fact(int table, String column, String part, String text) {}

    SqlServerMarkings(String prefix, List<Integer> tables, boolean hasMasks, boolean seesClassifications) {
        List<String> queries = new ArrayList<>(List.of(PROPERTIES));
        if (seesClassifications) {
            queries.add(CLASSIFICATIONS);
        }
        if (hasMasks) {
            queries.add(MASKS);
        }
        this.prefix = prefix;
        this.rows = String.join(" UNION ALL ", queries)
                .formatted(prefix, tables.stream().map(String::valueOf).collect(joining(", ")));
    }

    /** An expression that changes whenever a marking does. */
    String probe() {
        return PROBE.formatted(rows);
    }

    Map<String, Marking> byColumn(Session session) throws SQLException {
        return byColumn(SqlServerScriptRelations.whole(
                session,
                NAMED.formatted(prefix, rows),
                row -> new Fact(
                        row.getInt(1), row.getString(2), row.getString(3), requireNonNullElse(row.getString(4), ""))));
    }

    /** A classification wins over a mask, since its information type says more of the kind. */
    static Map<String, Marking> byColumn(List<Fact> facts) {
        record Place(int table, String column) {}
        Map<Place, String> labels = new HashMap<>();
        Map<Place, String> types = new HashMap<>();
        Map<String, Marking> markings = new HashMap<>();
        for (Fact fact : facts) {
            Place place = new Place(fact.table(), fact.column());
            switch (fact.part()) {
                case "MASK" -> markings.put(fact.column(), new Marking("its dynamic data mask", fact.text()));
                case "LABEL" -> labels.put(place, fact.text());
                default -> types.put(place, fact.text());
            }
        }
        for (Fact fact : facts) {
            Place place = new Place(fact.table(), fact.column());
            if (!fact.part().equals("MASK")
                    && !OPEN_LABELS.has(labels.getOrDefault(place, "").strip())) {
                markings.put(
                        fact.column(), new Marking("its sensitivity classification", types.getOrDefault(place, "")));
            }
        }
        return markings;
    }
}
