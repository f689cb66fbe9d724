package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Grammar.Feature;
import dev.porthole.sqlguard.internal.sql.Grammar.Folding;
import dev.porthole.sqlguard.internal.sql.Grammar.Role;
import dev.porthole.sqlguard.internal.sql.Grammar.WithScope;
import java.util.Map;
import java.util.Set;

/** The names and the query syntax of SQLite. */
final class SqliteGrammar {
    static final Grammar GRAMMAR = new Grammar(
            Folding.IGNORES_CASE,
            /* maxNameBytes= */ Integer.MAX_VALUE,
            /* stringsMayBeNames= */ true,
            WithScope.ALL,
            Set.of(
                    Feature.COMMA_IS_JOIN,
                    Feature.IN_TABLE,
                    Feature.IS_COMPARES,
                    Feature.RENAMES_COLUMNS,
                    Feature.VARIABLES_ARE_PARAMETERS),
            Map.of(
                    Role.CLAUSE,
                    "LIMIT",
                    Role.OPERATOR,
                    "REGEXP GLOB MATCH",
                    Role.AFTER_TABLE,
                    "NATURAL USING",
                    Role.KEYWORD,
                    "TRUE FALSE ISNULL NOTNULL INDEXED"));

    private SqliteGrammar() {}
}
