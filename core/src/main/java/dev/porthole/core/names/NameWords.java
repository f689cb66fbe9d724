package dev.porthole.core.names;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads names as the words they are made of, whether written {@code order_lines} or {@code OrderLines}. */
public final class NameWords {
    private NameWords() {}

    /** The words of a text, in lower case. */
    public static List<String> of(String text) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            boolean between = i == text.length() || isSeparator(text.charAt(i));
            if (between
                    || (i > 0 && Character.isUpperCase(text.charAt(i)) && Character.isLowerCase(text.charAt(i - 1)))) {
                if (i > start) {
                    words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = between ? i + 1 : i;
            }
        }
        return words;
    }

    /** The words run together. */
    public static String squeezed(String text) {
        return String.join("", of(text));
    }

    /** What an English word's singular and plural both start with: {@code categor} for {@code categories}. */
    public static String stem(String word) {
        if (word.length() > 5 && word.endsWith("ies")) {
            return word.substring(0, word.length() - 3);
        }
        if (word.length() > 4 && word.endsWith("y") && "aeiou".indexOf(word.charAt(word.length() - 2)) < 0) {
            return word.substring(0, word.length() - 1);
        }
        if (word.length() > 4 && (word.endsWith("sses") || word.endsWith("xes") || word.endsWith("ches"))) {
            return word.substring(0, word.length() - 2);
        }
        return word.length() > 3 && word.endsWith("s") && !word.endsWith("ss")
                ? word.substring(0, word.length() - 1)
                : word;
    }

    /** Whether SQL has this name in it, in any case, and not just as part of a longer one. */
    public static boolean mentions(String sql, String name) {
        String text = sql.toLowerCase(Locale.ROOT);
        String wanted = name.toLowerCase(Locale.ROOT);
        for (int at = text.indexOf(wanted); at >= 0 && at < text.length(); at = text.indexOf(wanted, at + 1)) {
            if (!continuesName(text, at - 1) && !continuesName(text, at + wanted.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean continuesName(String text, int index) {
        return index >= 0
                && index < text.length()
                && (Character.isLetterOrDigit(text.charAt(index)) || "_@#".indexOf(text.charAt(index)) >= 0);
    }

    private static boolean isSeparator(char c) {
        return Character.isWhitespace(c) || "_-.,\"`[]".indexOf(c) >= 0;
    }
}
