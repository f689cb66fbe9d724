package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.Call;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.relation.Facts;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code SHOW} or {@code DESCRIBE}, which reads the catalog without naming it.
 *
 * @param table the table that it is about, if it is about one
 * @param database the database that it names; empty if none
 */
public record Report(Topic topic, @Nullable QualifiedName table, String database) {
    private static final Set<String> MODIFIERS = Set.of("FULL", "EXTENDED", "GLOBAL", "SESSION", "LOCAL", "STORAGE");
    private static final Set<String> ROUTINES = Set.of("PROCEDURE", "FUNCTION", "TRIGGER", "EVENT", "PACKAGE");

    /** What it tells of. */
    public enum Topic {
        /** Settings and counters. */
        SERVER,
        /** The columns or indexes of one table. */
        COLUMNS,
        /** What one database holds, or a definition, which may name other objects. */
        DATABASE,
        /** Objects of every database. */
        ALL_DATABASES,
        /** Other sessions' SQL, password hashes, or something that is not known here. */
        SESSIONS
    }

    public static Report of(CheckedSql sql) {
        List<Token> tokens = sql.tokens();
        if (sql.engine() != Engine.MYSQL) {
            return new Report(Topic.SERVER, null, "");
        }
        if (!tokens.get(0).is("SHOW")) {
            return about(Topic.COLUMNS, name(tokens, 1), "");
        }
        int index = 1;
        while (MODIFIERS.contains(keyword(tokens, index))) {
            index++;
        }
        String next = keyword(tokens, index + 1);
        return switch (keyword(tokens, index)) {
            case "VARIABLES",
                    "STATUS",
                    "COLLATION",
                    "CHARSET",
                    "CHARACTER",
                    "CHAR",
                    "ENGINES",
                    "PLUGINS",
                    "PRIVILEGES" -> new Report(Topic.SERVER, null, "");
            case "COLUMNS", "FIELDS", "INDEX", "INDEXES", "KEYS" -> {
                QualifiedName table = name(tokens, index + 2);
                yield about(Topic.COLUMNS, table, database(tokens, index + 1 + 2 * table.size()));
            }
            case "TABLES", "TRIGGERS", "EVENTS" -> new Report(Topic.DATABASE, null, database(tokens, index + 1));
            case "TABLE" -> new Report(Topic.DATABASE, null, database(tokens, index + 2));
            case "DATABASES", "SCHEMAS", "OPEN", "PROCEDURE", "FUNCTION", "MASTER", "BINARY", "BINLOG", "REPLICAS" ->
                new Report(Topic.ALL_DATABASES, null, "");
            case "CREATE" -> definition(tokens, index + 2, next);
            default -> new Report(Topic.SESSIONS, null, "");
        };
    }

    private static Report definition(List<Token> tokens, int index, String kind) {
        if (kind.equals("DATABASE") || kind.equals("SCHEMA")) {
            return new Report(
                    Topic.DATABASE, null, tokens.get(tokens.size() - 1).value());
        }
        if (ROUTINES.contains(kind)) {
            int start = keyword(tokens, index).equals("BODY") ? index + 1 : index;
            return new Report(Topic.DATABASE, null, name(tokens, start).qualifier(1));
        }
        return Set.of("TABLE", "VIEW", "SEQUENCE").contains(kind)
                ? about(Topic.DATABASE, name(tokens, index), "")
                : new Report(Topic.SESSIONS, null, "");
    }

    private static Report about(Topic topic, QualifiedName table, String database) {
        return database.isEmpty()
                ? new Report(topic, table, table.qualifier(1))
                : new Report(
                        topic,
                        QualifiedName.of(Engine.MYSQL, database, table.last().text()),
                        database);
    }

    private static QualifiedName name(List<Token> tokens, int index) {
        return value(tokens, index + 1).equals(".")
                ? QualifiedName.of(Engine.MYSQL, value(tokens, index), value(tokens, index + 2))
                : QualifiedName.of(Engine.MYSQL, value(tokens, index));
    }

    private static String database(List<Token> tokens, int index) {
        return Set.of("FROM", "IN").contains(keyword(tokens, index)) ? value(tokens, index + 1) : "";
    }

    private static String keyword(List<Token> tokens, int index) {
        return index < tokens.size() ? tokens.get(index).keyword() : "";
    }

    private static String value(List<Token> tokens, int index) {
        return index < tokens.size() ? tokens.get(index).value() : "";
    }

    /** Whether its {@code WHERE} could read a table, by a subquery or a function. */
    public static boolean mayReadTables(CheckedSql sql) {
        List<Token> tokens = sql.tokens();
        for (int index = 1; index < tokens.size(); index++) {
            Token previous = tokens.get(index - 1);
            Token token = tokens.get(index);
            boolean call = token.isSymbol("(")
                    && previous.isName()
                    && !Set.of("WHERE", "AND", "OR", "NOT", "IN").contains(previous.keyword());
            if (call || token.is("SELECT") || (token.depth() > 0 && token.is("TABLE"))) {
                return true;
            }
        }
        return false;
    }

    void check(CheckedSql sql, Facts facts) {
        Call call = facts.call();
        boolean hides = call.policy().hidesObjects();
        boolean limited = AllowList.applies(call);
        boolean refused = switch (topic) {
            case SERVER, COLUMNS -> false;
            case DATABASE -> hides;
            case ALL_DATABASES -> limited;
            case SESSIONS -> true;
        };
        if (refused || mayReadTables(sql)) {
            throw PortholeException.notAllowed(
                    "This SHOW could reveal what " + call.environment().name() + " hides or masks.",
                    "Use explore: list_databases, list_tables, table_info or health.");
        }
        if (limited) {
            AllowList allowList = new AllowList(facts);
            allowList.requireDatabase(database);
            if (table != null) {
                allowList.checkTable(table);
            }
        }
    }
}
