package dev.porthole.sqlguard.internal.sql;

/** A position in a text as people count it, from 1. */
public record Place(int line, int column) {
    public static Place of(String text, int offset) {
        int line = 1;
        int lineStart = 0;
        for (int end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) {
            line++;
            lineStart = end + 1;
        }
        return new Place(line, text.codePointCount(lineStart, offset) + 1);
    }

    @Override
    public String toString() {
        return "line " + line + ", column " + column;
    }
}
