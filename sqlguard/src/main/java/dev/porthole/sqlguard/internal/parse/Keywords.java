package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Set;

/** Which words are syntax, and where. A word that is syntax in one engine is often a name in the others. */
public final class Keywords {
    static final Set<String> JOIN_KINDS = Set.of("INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER");

    private static final Set<String> TIME_UNITS =
            Set.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND");
    private static final Set<String> TYPE_ENDINGS = Set.of("PRECISION", "VARYING", "ARRAY");

    private Keywords() {}

    public static boolean startsQuery(Token token) {
        return token.is("SELECT") || token.is("WITH") || token.is("VALUES") || token.is("TABLE");
    }

    static boolean startsClause(Copier copier, Token token) {
        return switch (token.keyword()) {
            case "FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "UNION", "INTERSECT", "EXCEPT", "INTO" -> true;
            case "LIMIT" -> !copier.on(Engine.SQLSERVER);
            case "OFFSET", "FETCH", "FOR" -> !copier.on(Engine.SQLITE);
            case "OPTION" -> copier.on(Engine.SQLSERVER);
            default -> false;
        };
    }

    /** Words that no engine takes for a column or a function. */
    static boolean isReserved(Token token) {
        return switch (token.keyword()) {
            case "SELECT", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "UNION", "INTERSECT", "EXCEPT", "INTO" -> true;
            case "JOIN", "ON", "AS", "AND", "OR", "IN", "IS", "WHEN", "THEN", "ELSE", "DISTINCT", "TABLE" -> true;
            default -> false;
        };
    }

    /** Whether a word between two operands is an operator that has no rule of its own. */
    static boolean isOperator(Copier copier, Token token) {
        return switch (token.keyword()) {
            case "ESCAPE" -> true;
            case "DIV", "MOD", "RLIKE" -> copier.on(Engine.MYSQL);
            case "REGEXP" -> copier.on(Engine.MYSQL) || copier.on(Engine.SQLITE);
            case "GLOB", "MATCH" -> copier.on(Engine.SQLITE);
            case "OVERLAPS" -> copier.on(Engine.POSTGRES);
            default -> false;
        };
    }

    /** Such as {@code DAY} or {@code DAY_HOUR}. */
    static boolean isTimeUnit(Token token) {
        int end = token.keyword().indexOf('_');
        return TIME_UNITS.contains(end < 0 ? token.keyword() : token.keyword().substring(0, end));
    }

    /** The offset just past the PostgreSQL type that comes next. */
    static int pastType(Copier copier) {
        boolean interval = copier.peek(0).is("INTERVAL");
        int end = copier.peek(0).is("NATIONAL") ? 2 : 1;
        while (true) {
            Token token = copier.peek(end);
            if (token.isSymbol(".") && copier.peek(end + 1).isName()) {
                end += 2;
            } else if (token.isSymbol("(")) {
                end = copier.pastGroup(end);
            } else if ((token.is("WITH") || token.is("WITHOUT"))
                    && copier.peek(end + 1).is("TIME")) {
                end += 3;
            } else if (token.isSymbol("[") && copier.peek(end + 1).isSymbol("]")) {
                end += 2;
            } else if (TYPE_ENDINGS.contains(token.keyword()) || (interval && (isTimeUnit(token) || token.is("TO")))) {
                end++;
            } else {
                return end;
            }
        }
    }
}
