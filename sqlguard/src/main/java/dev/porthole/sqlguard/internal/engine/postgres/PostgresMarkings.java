package dev.porthole.sqlguard.internal.engine.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.sqlguard.internal.relation.Relation.Marking;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The masking rules of PostgreSQL Anonymizer on a table and its relatives, which it keeps as security labels.
 *
 * @param probe an expression that is {@code expected} for as long as they stay the same
 */
record PostgresMarkings(Map<String, Marking> byColumn, String probe, String expected) {
    /** Whether the database has ever had a label. Asking for the size of their file needs no plan, as reading it would. */
    private static final String ANY_LABELS = "pg_catalog.pg_relation_size('pg_catalog.pg_seclabel', 'main') > '0'";

    private static final PostgresMarkings NONE = new PostgresMarkings(Map.of(), ANY_LABELS, "f");

    private static final String LABELS = """
            pg_catalog.pg_seclabel s WHERE s.provider = 'anon' AND s.classoid = 'pg_catalog.pg_class'::regclass \
            AND s.objoid = ANY (%s)""";
    private static final String PROBE = """
            (SELECT coalesce(pg_catalog.sum(pg_catalog.hashtext(pg_catalog.concat_ws(',', s.objoid, s.objsubid, s.label))), 0) \
            FROM %s)""";
    private static final String COLUMNS = """
            CASE WHEN %s THEN %s END AS labels_stamp,
            ARRAY(SELECT ARRAY[a.attname::text, s.label] FROM pg_attribute a, %s
                  AND a.attrelid = s.objoid AND a.attnum = s.objsubid ORDER BY s.objoid, s.objsubid) AS labels""";

    /** A rule's constant is left out: it says nothing of the column's kind. */
    private static final Pattern MASKED =
            Pattern.compile("\\s*MASKED\\s+WITH\\s+(?:FUNCTION\\s+(.*))?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** The part of a select list that {@link #of} reads, for this array of tables. */
    static String columns(String tables) {
        String labels = LABELS.formatted(tables);
        return COLUMNS.formatted(ANY_LABELS, PROBE.formatted(labels), labels);
    }

    static PostgresMarkings of(ResultSet row, List<Long> tables) throws SQLException {
        String stamp = row.getString("labels_stamp");
        return stamp == null
                ? NONE
                : new PostgresMarkings(
                        markings(row), PROBE.formatted(LABELS.formatted(PostgresRecheck.array(tables))), stamp);
    }

    private static Map<String, Marking> markings(ResultSet row) throws SQLException {
        Map<String, Marking> markings = new HashMap<>();
        for (String[] rule : PostgresLookup.rows(row.getArray("labels"))) {
            Matcher masked = MASKED.matcher(rule[1]);
            if (masked.lookingAt()) {
                markings.putIfAbsent(
                        rule[0],
                        new Marking("its PostgreSQL Anonymizer label", requireNonNullElse(masked.group(1), "")));
            }
        }
        return markings;
    }
}
