package dev.porthole.sqlguard.internal.engine.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.sqlguard.internal.jdbc.Session;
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
    static final String ANY_LABELS = "pg_catalog.pg_relation_size('pg_catalog.pg_seclabel'::regclass, 'main') > 0";

    static final PostgresMarkings NONE = new PostgresMarkings(Map.of(), ANY_LABELS, "f");

    private static final String LABELS = """
            pg_catalog.pg_seclabel s WHERE s.provider = 'anon' AND s.classoid = 'pg_catalog.pg_class'::regclass \
            AND s.objoid = ANY (%s)""";
    private static final String PROBE = """
            (SELECT coalesce(pg_catalog.sum(pg_catalog.hashtext(pg_catalog.concat_ws(',', s.objoid, s.objsubid, s.label))), 0) \
            FROM %s)""";
    private static final String RULES = """
            SELECT %s, ARRAY(SELECT ARRAY[a.attname::text, s.label] FROM pg_attribute a, %s
                             AND a.attrelid = s.objoid AND a.attnum = s.objsubid ORDER BY s.objoid, s.objsubid)
            """;

    /** A rule's constant is left out: it says nothing of the column's kind. */
    private static final Pattern MASKED =
            Pattern.compile("\\s*MASKED\\s+WITH\\s+(?:FUNCTION\\s+(.*))?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    static PostgresMarkings of(Session session, List<Long> tables) throws SQLException {
        String labels = LABELS.formatted(PostgresRecheck.array(tables));
        String probe = PROBE.formatted(labels);
        return session.first(
                RULES.formatted(probe, labels), row -> new PostgresMarkings(markings(row), probe, row.getString(1)));
    }

    private static Map<String, Marking> markings(ResultSet row) throws SQLException {
        Map<String, Marking> markings = new HashMap<>();
        for (Object element : (Object[]) row.getArray(2).getArray()) {
            String[] rule = (String[]) element;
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
