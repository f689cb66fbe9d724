package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.relation.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says for a whole database where the rows of its views, partitions and inheriting tables come from. */
final class PostgresDependents {
    /**
     * For each view, a query that names what it uses and no more. {@code pg_get_viewdef} would lock every view and table
     * until the statement ends, and thousands of those fill the server's lock table.
     */
    private static final String VIEWS = """
            SELECT n.nspname, v.relname,
                   concat('SELECT 1',
                          string_agg(DISTINCT ', ' || p.pronamespace::regnamespace || '.' || quote_ident(p.proname) || '()', ''),
                          ' FROM ' || string_agg(DISTINCT t.relnamespace::regnamespace || '.' || quote_ident(t.relname), ', '))
            FROM pg_class v
            JOIN pg_namespace n ON n.oid = v.relnamespace
            JOIN pg_rewrite r ON r.ev_class = v.oid AND r.ev_type = '1'
            LEFT JOIN (SELECT DISTINCT objid, refclassid, refobjid FROM pg_depend
                       WHERE classid = 'pg_rewrite'::regclass) d ON d.objid = r.oid
            LEFT JOIN pg_class t ON d.refclassid = 'pg_class'::regclass AND t.oid = d.refobjid AND t.oid <> v.oid
                AND t.relkind IN ('r', 'p', 'v', 'm', 'f')
            LEFT JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND p.oid = d.refobjid
            WHERE v.oid >= 16384 AND v.relkind IN ('v', 'm')
            GROUP BY n.nspname, v.relname
            """;

    private static final String INHERITANCE = """
            WITH RECURSIVE line(child, ancestor) AS (
                SELECT inhrelid, inhparent FROM pg_inherits
                UNION
                SELECT l.child, i.inhparent FROM line l JOIN pg_inherits i ON i.inhrelid = l.ancestor)
            SELECT cn.nspname, c.relname, an.nspname, a.relname
            FROM line l
            JOIN pg_class c ON c.oid = l.child AND c.relkind IN ('r', 'p', 'f')
            JOIN pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_class a ON a.oid = l.ancestor
            JOIN pg_namespace an ON an.oid = a.relnamespace
            """;

    private record Line(ObjectName child, ObjectName ancestor) {}

    private PostgresDependents() {}

    static List<Relation> of(Session session, String database) throws SQLException {
        Map<ObjectName, Relation> related = new HashMap<>();
        for (Line line : session.list(
                INHERITANCE,
                row -> new Line(
                        new ObjectName(database, row.getString(1), row.getString(2)),
                        new ObjectName(database, row.getString(3), row.getString(4))))) {
            related.computeIfAbsent(line.child(), PostgresDependents::table)
                    .ancestors()
                    .add(line.ancestor());
            related.computeIfAbsent(line.ancestor(), PostgresDependents::table)
                    .descendants()
                    .add(line.child());
        }
        List<Relation> all = new ArrayList<>(related.values());
        all.addAll(session.list(
                VIEWS,
                row -> Relation.outline(
                        new ObjectName(database, row.getString(1), row.getString(2)),
                        true,
                        row.getString(3),
                        List.of(),
                        List.of())));
        return all;
    }

    private static Relation table(ObjectName name) {
        return Relation.outline(name, false, null, new ArrayList<>(), new ArrayList<>());
    }
}
