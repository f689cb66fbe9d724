package dev.porthole.sqlguard.internal.engine.mysql;

import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Grammar.Feature;
import dev.porthole.sqlguard.internal.sql.Grammar.Folding;
import dev.porthole.sqlguard.internal.sql.Grammar.Role;
import dev.porthole.sqlguard.internal.sql.Grammar.WithScope;
import java.util.Map;
import java.util.Set;

/** The names and the query syntax of MySQL and MariaDB. */
final class MySqlGrammar {
    static final Grammar GRAMMAR = new Grammar(
            Folding.UP_TO_THE_SERVER,
            /* maxNameBytes= */ Integer.MAX_VALUE,
            /* stringsMayBeNames= */ false,
            WithScope.ITSELF_IF_RECURSIVE,
            Set.of(
                    Feature.ADJACENT_STRINGS,
                    Feature.INTERVAL_EXPRESSIONS,
                    Feature.LOGICAL_SYMBOLS,
                    Feature.STRING_INTRODUCERS),
            Map.of(
                    Role.CLAUSE,
                    "LIMIT OFFSET FETCH FOR",
                    Role.OPERATOR,
                    "DIV MOD RLIKE REGEXP",
                    Role.SELECT_MODIFIER,
                    """
                    HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_CACHE
                    SQL_NO_CACHE SQL_CALC_FOUND_ROWS
                    """,
                    Role.AFTER_TABLE,
                    "NATURAL USING STRAIGHT_JOIN",
                    Role.LIST_HINT,
                    "USE FORCE IGNORE PARTITION",
                    Role.KEYWORD,
                    "TRUE FALSE BINARY XOR DISTINCTROW LATERAL DUAL SYSTEM_TIME COLUMNS"));

    private MySqlGrammar() {}
}
