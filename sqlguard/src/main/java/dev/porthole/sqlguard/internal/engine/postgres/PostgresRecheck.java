package dev.porthole.sqlguard.internal.engine.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.core.env.Policy;
import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.jdbc.ResultMasks;
import dev.porthole.sqlguard.internal.relation.Relation;
import dev.porthole.sqlguard.internal.relation.StampRecheck;
import dev.porthole.sqlguard.internal.sql.Quoting;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.postgresql.jdbc.PgResultSet;

/**
 * Confirms relations, and reads a catalog table only where it must, since planning that would cost more than most queries do. Its functions
 * use the server's caches, and a null row of each relation shows the columns in the result's description, with no need of
 * a privilege on the relation.
 *
 * @param expected each value of the row; for a null, the column's name and the number of its type
 */
record PostgresRecheck(String sql, List<String> expected) implements ResultMasks.Recheck {
    static String probe(ObjectName name, long oid, boolean onPath, boolean view, String otherProbes) {
        String written = onPath ? Quoting.STANDARD.name(name.name()) : Quoting.STANDARD.qualified(name);
        return "pg_catalog.concat_ws(',', pg_catalog.to_regclass(" + Quoting.STANDARD.string(written) + ")::oid"
                + ", pg_catalog.pg_relation_filenode('" + oid + "')"
                + ", pg_catalog.pg_partition_root('" + oid + "')::oid"
                + ", " + otherProbes
                + (view ? ", pg_catalog.pg_get_viewdef(" + oid + "::oid)" : "")
                + "), (NULL::" + Quoting.STANDARD.qualified(name) + ").*";
    }

    /** The schemas of the functions by this name that did not come with the server. */
    static String overloads(String function) {
        return "ARRAY(SELECT pronamespace FROM pg_catalog.pg_proc WHERE proname = " + Quoting.STANDARD.string(function)
                + " AND oid >= 16384)::text";
    }

    /** A condition on {@code pg_inherits} that finds a parent or a child beyond those known. Each list has the table too. */
    static String newRelative(List<Long> ancestors, List<Long> descendants) {
        return "(inhrelid = ANY (%1$s) AND inhparent <> ALL (%1$s)) OR (inhparent = ANY (%2$s) AND inhrelid <> ALL (%2$s))"
                .formatted(array(ancestors), array(descendants));
    }

    static String array(List<Long> oids) {
        return oids.stream().map(String::valueOf).collect(joining(",", "'{", "}'::oid[]"));
    }

    static PostgresRecheck of(List<Relation> stamped, Policy policy) {
        StampRecheck stamps = new StampRecheck(stamped);
        List<Relation> relations = stamped.stream()
                .filter(relation -> relation.kind() == Relation.Kind.TABLE || relation.kind() == Relation.Kind.VIEW)
                .toList();
        if (relations.isEmpty()) {
            return new PostgresRecheck(stamps.sql(), stamps.expected());
        }
        // A WITH query that nothing uses is never planned or run, but its relations are locked from here on.
        String sql = relations.stream()
                .map(relation -> "(SELECT FROM ONLY " + Quoting.STANDARD.qualified(relation.name()) + ")")
                .collect(joining(" UNION ALL ", "WITH held AS (", ") " + stamps.sql()));
        StringJoiner unless = new StringJoiner(") AND NOT EXISTS (", " WHERE NOT EXISTS (", ")").setEmptyValue("");
        if (policy.isolation() == Policy.Isolation.SNAPSHOT) {
            unless.add(outdated(relations));
        }
        // These are the rules that pass from one table to its relatives.
        if (!policy.deny().isEmpty() || !policy.maskColumns().isEmpty()) {
            relations.stream()
                    .map(relation -> requireNonNull(relation.stamp()).extra())
                    .filter(condition -> !condition.isEmpty())
                    .forEach(condition -> unless.add("SELECT FROM pg_catalog.pg_inherits WHERE " + condition));
        }
        return new PostgresRecheck(sql + unless, stamps.expected());
    }

    /** A snapshot is older than the wait for the locks, so it may show a definition that has since been replaced. */
    private static String outdated(List<Relation> relations) {
        return relations.stream()
                .map(relation -> Quoting.STANDARD.string(Quoting.STANDARD.qualified(relation.name())) + "::regclass")
                .collect(joining(", ", "SELECT FROM pg_catalog.pg_rewrite WHERE NOT xmax = 0 AND ev_class IN (", ")"));
    }

    @Override
    public boolean holds(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        PgResultSet types = result.unwrap(PgResultSet.class);
        boolean same = result.next() && columns.getColumnCount() == expected.size();
        for (int column = 1; same && column <= expected.size(); column++) {
            String value = result.getString(column);
            String seen = value != null
                    ? value
                    : columns.getColumnLabel(column) + " " + Integer.toUnsignedString(types.getColumnOID(column));
            same = expected.get(column - 1).equals(seen);
        }
        return same;
    }
}
