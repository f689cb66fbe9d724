package dev.porthole.core.names;

import java.util.ArrayList;
import java.util.List;

/** Reads names in any engine's quotes, within which a doubled quote stands for one. */
public final class QuotedNames {
    private QuotedNames() {}

    /** Splits at each separator that is outside quotes. The pieces keep their quotes, and lose the space around them. */
    public static List<String> split(String text, char separator) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int position = 0; position < text.length(); position = after(text, position)) {
            if (text.charAt(position) == separator) {
                pieces.add(text.substring(start, position).strip());
                start = position + 1;
            }
        }
        pieces.add(text.substring(start).strip());
        return pieces;
    }

    public static String unquoted(String name) {
        String closer = name.length() < 2 ? "" : closerOf(name.charAt(0));
        return closer.isEmpty() || !name.endsWith(closer)
                ? name
                : name.substring(1, name.length() - 1).replace(closer + closer, closer);
    }

    /** Whether it is one quoted name, or a bare one in which every quote is closed, such as {@code price [EUR]}. */
    static boolean isWellFormed(String name) {
        if (!name.isEmpty() && !closerOf(name.charAt(0)).isEmpty()) {
            return name.length() > 2 && after(name, 0) == name.length();
        }
        for (int position = 0; position < name.length(); position = after(name, position)) {
            if ("\"`[]".indexOf(name.charAt(position)) >= 0 && after(name, position) == position + 1) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    /** The position after the quoted name that opens at {@code start}, or after that one character if none does. */
    private static int after(String text, int start) {
        String closer = closerOf(text.charAt(start));
        int end = closer.isEmpty() ? -1 : text.indexOf(closer, start + 1);
        while (end >= 0 && text.startsWith(closer, end + 1)) {
            end = text.indexOf(closer, end + 2);
        }
        return Math.max(start, end) + 1;
    }

    private static String closerOf(char opener) {
        return switch (opener) {
            case '"' -> "\"";
            case '`' -> "`";
            case '[' -> "]";
            default -> "";
        };
    }
}
