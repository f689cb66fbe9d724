package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Grammar.Feature;
import dev.porthole.sqlguard.internal.sql.Grammar.Folding;
import dev.porthole.sqlguard.internal.sql.Grammar.Role;
import dev.porthole.sqlguard.internal.sql.Grammar.WithScope;
import java.util.Map;
import java.util.Set;

/** The names and the query syntax of PostgreSQL. */
final class PostgresGrammar {
    static final Grammar GRAMMAR = new Grammar(
            Folding.LOWERS_UNQUOTED,
            /* maxNameBytes= */ 63,
            /* stringsMayBeNames= */ false,
            WithScope.ALL_IF_RECURSIVE,
            Set.of(
                    Feature.DOUBLE_COLON_CASTS,
                    Feature.EMPTY_SELECT_LIST,
                    Feature.INHERITANCE,
                    Feature.ORDER_BY_OPERATOR,
                    Feature.TABLES_ARE_TYPES,
                    Feature.TYPED_LITERALS,
                    Feature.UNTYPED_PARAMETERS),
            Map.of(
                    Role.CLAUSE,
                    "LIMIT OFFSET FETCH FOR",
                    Role.OPERATOR,
                    "OVERLAPS",
                    Role.AFTER_TABLE,
                    "NATURAL USING",
                    Role.KEYWORD,
                    """
                    TRUE FALSE OPERATOR ISNULL NOTNULL ILIKE SYMMETRIC ASYMMETRIC LATERAL ORDINALITY TABLESAMPLE
                    SYSTEM_TIME
                    """));

    private PostgresGrammar() {}
}
