package dev.porthole.core.internal.paging;

/** Cuts long text, and says by how much. */
public final class LongText {
    private LongText() {}

    /** Whether the text has more than this many characters, counted as code points. */
    public static boolean exceeds(String text, int characters) {
        return text.length() > characters && text.codePointCount(0, text.length()) > characters;
    }

    public static String cut(String text, int characters) {
        if (!exceeds(text, characters)) {
            return text;
        }
        int end = text.offsetByCodePoints(0, characters);
        return text.substring(0, end) + "…[+" + text.codePointCount(end, text.length()) + " chars]";
    }
}
