package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.jdbc.Reading;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.query.TopLevel;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;
import java.util.Optional;

/**
 * Caps with {@code TOP}. The driver's own limit is {@code SET ROWCOUNT}, which also cuts rows inside table functions and
 * so changes answers.
 */
final class SqlServerReading implements Reading {
    private static final Envelope ENVELOPE = new Envelope("BEGIN TRANSACTION;", "IF @@TRANCOUNT > 0 ROLLBACK");

    @Override
    public Optional<Envelope> envelope(Session session, boolean streaming) {
        return Optional.of(ENVELOPE);
    }

    @Override
    public boolean stopsOnDemand() {
        return false;
    }

    @Override
    public Optional<String> capped(CheckedSql sql, int rows) {
        TopLevel top = new TopLevel(sql);
        int select = top.indexOf("SELECT");
        // TOP would limit one branch of a set operation, or what goes into the one value of FOR JSON or FOR XML.
        if (select < 0 || isSetOperation(top) || makesOneDocument(sql)) {
            return Optional.empty();
        }
        int fetch = top.indexOf("FETCH");
        if (fetch >= 0) {
            return top.isAt(fetch + 3, "ROWS") || top.isAt(fetch + 3, "ROW")
                    ? top.withAtMost(fetch + 2, rows)
                    : Optional.empty();
        }
        if (top.has("OFFSET")) {
            return Optional.empty();
        }
        int next = top.isAt(select + 1, "DISTINCT") || top.isAt(select + 1, "ALL") ? select + 2 : select + 1;
        if (!top.isAt(next, "TOP")) {
            int position = sql.tokens().get(next - 1).end();
            return Optional.of(top.upTo(position) + " TOP (" + rows + ") " + top.from(position));
        }
        boolean parenthesised = top.isAt(next + 1, "(");
        int after = next + (parenthesised ? 4 : 2);
        boolean plainCount =
                (!parenthesised || top.isAt(next + 3, ")")) && !top.isAt(after, "PERCENT") && !top.isAt(after, "WITH");
        return plainCount ? top.withAtMost(parenthesised ? next + 2 : next + 1, rows) : Optional.empty();
    }

    /** A derived table can hold no {@code WITH}, no {@code OPTION}, no bare {@code ORDER BY} and no unnamed column. */
    @Override
    public String counting(Session session, CheckedSql sql, int columns) {
        TopLevel top = new TopLevel(sql);
        int start = sql.tokens().get(endOfCommonTables(sql)).start();
        int option = top.indexOf("OPTION");
        int end = option < 0 ? sql.end() : sql.tokens().get(option).start();
        boolean orderIsUsed = hasOffset(sql, top) || (top.has("TOP") && !isSetOperation(top));
        return top.upTo(start) + " SELECT COUNT_BIG(*) FROM (" + sql.source().substring(start, end)
                + (top.has("ORDER") && !orderIsUsed ? "\nOFFSET 0 ROWS" : "")
                + "\n) AS counted (" + TopLevel.columnNames(columns) + ") " + top.from(end);
    }

    /** The index of the first token after any {@code WITH} list: each entry ends in a parenthesis. */
    private static int endOfCommonTables(CheckedSql sql) {
        List<Token> tokens = sql.tokens();
        for (int i = 1; tokens.get(0).is("WITH") && i < tokens.size(); i++) {
            Token previous = tokens.get(i - 1);
            if (previous.depth() == 0
                    && previous.isSymbol(")")
                    && (tokens.get(i).is("SELECT") || tokens.get(i).isSymbol("("))) {
                return i;
            }
        }
        return 0;
    }

    /** {@code OFFSET} is not reserved, so a column can have that name; the clause ends in {@code ROW} or {@code ROWS}. */
    private static boolean hasOffset(CheckedSql sql, TopLevel top) {
        int order = top.indexOf("ORDER");
        List<Token> tail =
                order < 0 ? List.of() : sql.tokens().subList(order, sql.tokens().size());
        return tail.stream().anyMatch(token -> token.depth() == 0 && token.is("OFFSET"))
                && tail.stream().anyMatch(token -> token.depth() == 0 && (token.is("ROWS") || token.is("ROW")));
    }

    private static boolean isSetOperation(TopLevel top) {
        return top.has("UNION", "EXCEPT", "INTERSECT");
    }

    private static boolean makesOneDocument(CheckedSql sql) {
        List<Token> tokens = sql.tokens();
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).depth() == 0
                    && tokens.get(i - 1).is("FOR")
                    && !tokens.get(i).is("SYSTEM_TIME")) {
                return true;
            }
        }
        return false;
    }
}
