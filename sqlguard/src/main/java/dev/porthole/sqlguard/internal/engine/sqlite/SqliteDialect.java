package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.sqlguard.internal.guard.Candidate;
import dev.porthole.sqlguard.internal.guard.GuardedDialect;
import dev.porthole.sqlguard.internal.sql.Cursor;
import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Token.Kind;

/** SQLite's lexer ({@code tokenize.c}). */
final class SqliteDialect implements GuardedDialect {

    @Override
    public void check(Candidate statement) {
        SqliteRules.check(statement);
    }

    @Override
    public Grammar grammar() {
        return SqliteGrammar.GRAMMAR;
    }

    @Override
    public boolean scan(Cursor cursor) {
        char first = cursor.peek(0);
        return switch (first) {
            case '\uFEFF' -> cursor.skip(1);
            case '`' -> cursor.quoted(Kind.QUOTED_NAME, 0, '`');
            case '[' -> upTo(cursor, Kind.QUOTED_NAME, 1, "]");
            case 'x', 'X' -> cursor.peek(1) == '\'' && upTo(cursor, Kind.STRING, 2, "'");
            case '?' -> Cursor.isDigit(cursor.peek(1)) && cursor.take(Kind.VARIABLE, cursor.digitsEnd(1));
            case '$', '@', ':', '#' -> variable(cursor);
            default -> Cursor.isDigit(first) && number(cursor);
        };
    }

    /** Brackets and blobs have no way to hold the character that closes them. */
    private static boolean upTo(Cursor cursor, Kind kind, int start, String close) {
        int end = cursor.find(close, start);
        if (end < 0) {
            throw cursor.unterminated("quote");
        }
        return cursor.take(kind, cursor.slice(start, end), end + 1);
    }

    /** Unless it is built without them, SQLite reads Tcl's {@code $a::b(anything)} as one variable. */
    private static boolean variable(Cursor cursor) {
        int end = cursor.wordEnd(1);
        if (cursor.peek(end) == '(' || cursor.peek(end) == ':') {
            cursor.doubt(0, "A variable in Tcl's form", "Write the value itself.");
        }
        return cursor.take(end == 1 ? Kind.SYMBOL : Kind.VARIABLE, end);
    }

    private static boolean number(Cursor cursor) {
        int end = cursor.numberEnd(0);
        while (cursor.peek(end) == '_' && Cursor.isDigit(cursor.peek(end + 1))) {
            end = cursor.numberEnd(end + 1);
        }
        return cursor.number(end);
    }
}
