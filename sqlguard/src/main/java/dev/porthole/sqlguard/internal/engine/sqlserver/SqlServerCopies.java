package dev.porthole.sqlguard.internal.engine.sqlserver;

import static dev.porthole.sqlguard.internal.engine.sqlserver.SqlServerEngine.QUOTING;

import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.relation.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the table that a history table, or a change table of change data capture, is a copy of. */
final class SqlServerCopies {
    private static final String SUFFIX = "_ct";

    /** %1$s is the prefix of the database's {@code sys} schema, and %2$s a condition. */
    private static final String TABLES = """
            SELECT t.object_id, s.name, t.name, COUNT(*) OVER () AS total
            FROM %1$ssys.tables t JOIN %1$ssys.schemas s ON s.schema_id = t.schema_id WHERE %2$s
            """;

    private static final String HISTORIES = """
            SELECT SCHEMA_NAME(h.schema_id), h.name, SCHEMA_NAME(t.schema_id), t.name
            FROM sys.tables t JOIN sys.tables h ON h.object_id = t.history_table_id
            """;

    private record Table(int id, ObjectName name) {}

    /**
     * What a table is a copy of.
     *
     * @param possible where the source is in doubt, each table that it could be. These may hide and mask, but not reveal
     * @param ids those of all that the login can see
     */
    record Sources(List<ObjectName> certain, List<ObjectName> possible, List<Integer> ids) {
        static final Sources NONE = new Sources(List.of(), List.of(), List.of());
    }

    private SqlServerCopies() {}

    static boolean isChangeTable(ObjectName table) {
        return table.schema().equalsIgnoreCase("cdc")
                && table.name().toLowerCase(Locale.ROOT).endsWith(SUFFIX);
    }

    static Sources ofHistory(Session session, String prefix, ObjectName history, int currentId) throws SQLException {
        return certain(tables(session, prefix, history, "t.object_id = " + currentId));
    }

    /**
     * Few logins may read {@code cdc.change_tables}. But a change table is named {@code schema_table_CT} unless its owner
     * chose otherwise, and then its source is still one of the tracked tables.
     */
    static Sources ofChangeTable(Session session, String prefix, ObjectName changes, int id) throws SQLException {
        String register = prefix + "cdc.change_tables";
        String readable = "SELECT HAS_PERMS_BY_NAME(" + QUOTING.string(register) + ", 'OBJECT', 'SELECT')";
        if (session.list(readable, row -> row.getInt(1) == 1).contains(true)) {
            String condition = "t.object_id IN (SELECT source_object_id FROM %s WHERE object_id = %d)";
            List<Table> registered = tables(session, prefix, changes, condition.formatted(register, id));
            if (!registered.isEmpty()) {
                return certain(registered);
            }
        }
        List<ObjectName> spelt = readings(changes);
        List<Table> tracked = tables(
                session,
                prefix,
                changes,
                "t.is_tracked_by_cdc = 1 OR CONCAT(s.name COLLATE DATABASE_DEFAULT, '_', t.name COLLATE DATABASE_DEFAULT, '_CT') = "
                        + QUOTING.string(changes.name()));
        List<Table> sameName = tracked.stream()
                .filter(table -> spelt.stream()
                        .anyMatch(name ->
                                name.toString().equalsIgnoreCase(table.name().toString())))
                .toList();
        if (sameName.size() == 1) {
            return certain(sameName);
        }
        return new Sources(
                List.of(),
                Stream.concat(spelt.stream(), tracked.stream().map(Table::name)).toList(),
                tracked.stream().map(Table::id).toList());
    }

    /** Each way to read a change table's name as a schema and a table. */
    private static List<ObjectName> readings(ObjectName changes) {
        String name = changes.name().substring(0, changes.name().length() - SUFFIX.length());
        List<ObjectName> readings = new ArrayList<>();
        for (int cut = name.indexOf('_'); cut >= 0; cut = name.indexOf('_', cut + 1)) {
            readings.add(new ObjectName(changes.database(), name.substring(0, cut), name.substring(cut + 1)));
        }
        return readings;
    }

    /** The history tables of the session's database. Discovery lists no change tables, since they are the engine's own. */
    static List<Relation> histories(Session session, String database) throws SQLException {
        return session.list(
                HISTORIES,
                row -> Relation.outline(
                        new ObjectName(database, row.getString(1), row.getString(2)),
                        false,
                        null,
                        List.of(new ObjectName(database, row.getString(3), row.getString(4))),
                        List.of()));
    }

    private static Sources certain(List<Table> tables) {
        return new Sources(
                tables.stream().map(Table::name).toList(),
                List.of(),
                tables.stream().map(Table::id).toList());
    }

    private static List<Table> tables(Session session, String prefix, ObjectName copy, String condition)
            throws SQLException {
        return SqlServerScriptRelations.whole(
                session,
                TABLES.formatted(prefix, condition),
                row -> new Table(row.getInt(1), new ObjectName(copy.database(), row.getString(2), row.getString(3))));
    }
}
