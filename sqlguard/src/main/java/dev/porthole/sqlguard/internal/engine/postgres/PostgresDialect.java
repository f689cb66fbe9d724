package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.sqlguard.internal.guard.Candidate;
import dev.porthole.sqlguard.internal.guard.GuardedDialect;
import dev.porthole.sqlguard.internal.sql.Cursor;
import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Token.Kind;
import java.util.HexFormat;

/** PostgreSQL's lexer ({@code scan.l}), with {@code standard_conforming_strings} on. A script can turn it off. */
record PostgresDialect(boolean backslashesEverywhere) implements GuardedDialect {
    private static final String OPERATOR_PARTS = "+-*/<>=~!@#%^&|`";

    PostgresDialect() {
        this(false);
    }

    @Override
    public boolean isReport(Candidate statement) {
        return statement.at(0).is("SHOW");
    }

    @Override
    public void check(Candidate statement) {
        PostgresRules.check(statement);
    }

    @Override
    public String escapeQuestionMarks(String operator) {
        return operator.replace("?", "??");
    }

    @Override
    public Grammar grammar() {
        return PostgresGrammar.GRAMMAR;
    }

    @Override
    public boolean scan(Cursor cursor) {
        char first = cursor.peek(0);
        char second = cursor.peek(1);
        return switch (first) {
            case '\'' -> string(cursor, 0, backslashesEverywhere);
            case 'e', 'E' -> second == '\'' && string(cursor, 1, true);
            case 'b', 'B', 'x', 'X', 'n', 'N' -> second == '\'' && string(cursor, 1, false);
            case 'u', 'U' -> second == '&' && unicode(cursor);
            case '$' -> dollar(cursor);
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> number(cursor);
            case '-' -> second == '-' ? cursor.skip(cursor.lineEnd(0, true)) : operator(cursor);
            case '/' -> second == '*' ? blockComment(cursor) : operator(cursor);
            case '?' -> questionMark(cursor);
            default -> OPERATOR_PARTS.indexOf(first) >= 0 && operator(cursor);
        };
    }

    /** Strings with only a line break between them are one, and all of it follows the rules of its first part. */
    private static boolean string(Cursor cursor, int quote, boolean backslashes) {
        StringBuilder value = new StringBuilder();
        int end = quote;
        for (int part = quote; part >= 0; part = continuation(cursor, end)) {
            end = cursor.unquote(part, '\'', backslashes, value);
        }
        if (backslashes) {
            doubtDriversReading(cursor, end);
        }
        return cursor.take(Kind.STRING, value.toString(), end);
    }

    private static int continuation(Cursor cursor, int start) {
        boolean lineBreak = false;
        int index = start;
        while (true) {
            char character = cursor.peek(index);
            if (cursor.startsWith("--", index)) {
                index = cursor.lineEnd(index, true);
            } else if (character == ' ' || (character >= '\t' && character <= '\r')) {
                lineBreak |= character == '\n' || character == '\r';
                index++;
            } else {
                return lineBreak && character == '\'' ? index : -1;
            }
        }
    }

    /** The driver leaves an escape string at its first bare quote, and reads the rest as a standard string. */
    private static void doubtDriversReading(Cursor cursor, int end) {
        boolean left = cursor.peek(-1) == '\'' || cursor.peek(-1) == '$';
        for (int index = 2; index < end; index++) {
            if (cursor.peek(index) == '\'') {
                left = true;
            } else if (cursor.peek(index) == '\\' && cursor.peek(++index) == '\'' && left) {
                cursor.doubt(index - 1, "A string that escapes quotes in two ways", "Write each quote as ''.");
            }
        }
    }

    private static boolean unicode(Cursor cursor) {
        if (cursor.peek(2) != '"') {
            return cursor.peek(2) == '\'' && string(cursor, 2, false);
        }
        StringBuilder written = new StringBuilder();
        int end = cursor.unquote(2, '"', false, written);
        StringBuilder name = new StringBuilder();
        for (int index = 0; index < written.length(); ) {
            index = appendUnescaped(written, index, name);
        }
        return cursor.take(Kind.QUOTED_NAME, name.toString(), end);
    }

    /** Reads one character of a {@code U&"…"} name. A faulty escape stays as it is, for the server to reject. */
    private static int appendUnescaped(CharSequence written, int index, StringBuilder name) {
        if (written.charAt(index) == '\\' && index + 1 < written.length()) {
            char next = written.charAt(index + 1);
            if (next == '\\') {
                name.append(next);
                return index + 2;
            }
            int from = next == '+' ? index + 2 : index + 1;
            int to = from + (next == '+' ? 6 : 4);
            if (to <= written.length()
                    && written.subSequence(from, to).chars().allMatch(HexFormat::isHexDigit)
                    && Character.isValidCodePoint(HexFormat.fromHexDigits(written, from, to))) {
                name.appendCodePoint(HexFormat.fromHexDigits(written, from, to));
                return to;
            }
        }
        name.append(written.charAt(index));
        return index + 1;
    }

    private boolean dollar(Cursor cursor) {
        if (Cursor.isDigit(cursor.peek(1))) {
            int end = cursor.digitsEnd(1);
            if (isWordPart(cursor.peek(end))) {
                cursor.doubt(end, "A parameter that runs into a word", "Put a space after the parameter.");
            }
            return cursor.take(Kind.VARIABLE, end);
        }
        int tagEnd = 1;
        while (cursor.peek(tagEnd) != '$' && isWordPart(cursor.peek(tagEnd))) {
            tagEnd++;
        }
        if (cursor.peek(tagEnd) != '$') {
            return cursor.take(Kind.SYMBOL, 1);
        }
        if (isWordPart(cursor.peek(-1))) {
            cursor.doubt(0, "A dollar quote that touches the text before it", "Put a space before it.");
        }
        String tag = cursor.slice(0, tagEnd + 1);
        // A tag holds no dollar sign, so the attempts to match it cannot overlap and the search is linear.
        int close = cursor.find(tag, tag.length());
        if (close < 0) {
            throw cursor.unterminated("dollar quote");
        }
        return cursor.take(Kind.STRING, cursor.slice(tag.length(), close), close + tag.length());
    }

    /** Version 16 added {@code 1_000}, {@code 0o17} and {@code 0b11}. In older ones they hide no keyword either. */
    private static boolean number(Cursor cursor) {
        boolean radix = cursor.peek(0) == '0' && "oObB".indexOf(cursor.peek(1)) >= 0 && Cursor.isDigit(cursor.peek(2));
        int end = radix ? cursor.digitsEnd(2) : cursor.numberEnd(0);
        while (cursor.peek(end) == '_' && Cursor.isDigit(cursor.peek(end + 1))) {
            end = cursor.numberEnd(end + 1);
        }
        return cursor.number(end);
    }

    private static boolean blockComment(Cursor cursor) {
        if (cursor.peek(2) == '/') {
            cursor.doubt(0, "A comment that begins with a slash", "Put a space after /*.");
        }
        return cursor.skip(cursor.blockCommentEnd(true));
    }

    /** A lone question mark may be a parameter, so it joins only the operators that JSON and geometry have. */
    private static boolean questionMark(Cursor cursor) {
        char second = cursor.peek(1);
        boolean joins = second == '?' || second == '&' || second == '#' || (second == '|' && cursor.peek(2) != '|');
        return cursor.take(Kind.SYMBOL, joins ? 2 : 1);
    }

    /** The longest run that holds no comment. As in {@code a<-1}, standard operators leave a sign to what follows. */
    private static boolean operator(Cursor cursor) {
        if (cursor.startsWith("@?", 0)) {
            return cursor.take(Kind.SYMBOL, 2);
        }
        int end = 0;
        int beforeSigns = 1;
        boolean standard = true;
        // The server takes no operator longer than 63 characters, which also bounds how often signs are read again.
        while (end < 64
                && OPERATOR_PARTS.indexOf(cursor.peek(end)) >= 0
                && !cursor.startsWith("--", end)
                && !cursor.startsWith("/*", end)) {
            char part = cursor.peek(end++);
            standard &= "+-*/<>=".indexOf(part) >= 0;
            beforeSigns = part == '+' || part == '-' ? beforeSigns : end;
        }
        return cursor.take(Kind.SYMBOL, standard ? beforeSigns : end);
    }
}
