package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.isLetterOrDigit;
import static dev.porthole.core.mask.Characters.plain;

/**
 * Tells how much of a cut text may be the beginning of a value. Any word can begin an email, so the last word always
 * may; so may the groups of digits before it.
 */
final class CutTail {
    private static final int MOST_DIGITS = 19;

    private CutTail() {}

    /** Where the tail starts; the text's length if it has none. */
    static int start(String text) {
        if (!Escapes.appearIn(text)) {
            return startIn(text);
        }
        // Half an escape, such as the %2 of %20, may be the space between two groups of digits.
        String decoded = Escapes.ALL.decode(text.substring(0, Escapes.startOfUnfinished(text)));
        int start = Escapes.ALL.locate(text, startIn(decoded));
        // In a URL's password an escaped space ends nothing.
        int word = startOfLastWord(text);
        return text.indexOf("://", word) >= 0 || text.indexOf(":\\/\\/", word) >= 0 ? Math.min(start, word) : start;
    }

    private static int startIn(String text) {
        int word = startOfLastWord(text);
        int start = Math.min(word, Math.min(startOfDigitGroups(text, word), Ibans.startOfUnfinished(text)));
        while (start < text.length() && (plain(text.charAt(start)) == ' ' || text.charAt(start) == ':')) {
            start++;
        }
        return start;
    }

    private static int startOfLastWord(String text) {
        int start = text.length();
        int inList = -1;
        boolean mayHoldCommas = false;
        while (start > 0 && !endsWord(text.charAt(start - 1))) {
            char c = text.charAt(--start);
            inList = inList < 0 && (c == ',' || c == ';' || c == '|') ? start + 1 : inList;
            // A password hash or a URL's password.
            mayHoldCommas |= c == '$' || text.startsWith("://", start);
        }
        return inList < 0 || mayHoldCommas ? start : inList;
    }

    private static boolean endsWord(char c) {
        return plain(c) <= ' ' || "\"<>，。、：；".indexOf(c) >= 0;
    }

    private static int startOfDigitGroups(String text, int word) {
        if (Character.isLetter(at(text, word))) {
            return word;
        }
        int start = word;
        int digits = 0;
        for (int i = word - 1; i >= 0 && digits <= MOST_DIGITS; i--) {
            char c = plain(text.charAt(i));
            if (isDigit(c)) {
                digits++;
                start = i;
            } else if (" -.()+".indexOf(c) < 0 || (c == ' ' && at(text, i + 1) == ' ')) {
                break;
            }
        }
        while (start < word && (isLetterOrDigit(at(text, start - 1)) || "(+".indexOf(at(text, start - 1)) >= 0)) {
            start--;
        }
        return start;
    }
}
