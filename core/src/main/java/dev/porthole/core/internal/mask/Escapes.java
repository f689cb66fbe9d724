package dev.porthole.core.internal.mask;

import static dev.porthole.core.internal.mask.Characters.at;

import java.util.ArrayList;
import java.util.List;

/** Reads a text through the escapes of JSON, URLs and XML, in which an at sign may be {@code %40}. */
final class Escapes {
    private final String text;
    private int position;

    private Escapes(String text) {
        this.text = text;
    }

    static boolean appearIn(String text) {
        return text.indexOf('\\') >= 0 || text.indexOf('%') >= 0 || text.contains("&#");
    }

    static String decode(String text) {
        Escapes reader = new Escapes(text);
        StringBuilder decoded = new StringBuilder(text.length());
        while (reader.position < text.length()) {
            decoded.append(reader.next());
        }
        return decoded.toString();
    }

    /** Where finds in the decoded text, given in order, stand in the text itself. */
    static List<Find> locate(String text, List<Find> finds) {
        Escapes reader = new Escapes(text);
        List<Find> located = new ArrayList<>();
        int read = 0;
        for (Find find : finds) {
            int start = reader.skip(find.start() - read);
            located.add(new Find(find.kind(), start, reader.skip(find.end() - find.start())));
            read = find.end();
        }
        return located;
    }

    /** Where an index of the decoded text stands in the text itself. */
    static int locate(String text, int index) {
        return new Escapes(text).skip(index);
    }

    /** Where the escape starts in the middle of which the text ends; the text's length if there is none. */
    static int startOfUnfinished(String text) {
        int start = text.length();
        while (text.length() - start < "x0040".length() && Characters.isLetterOrDigit(at(text, start - 1))) {
            start--;
        }
        int length = text.length() - start;
        char before = at(text, start - 1);
        if (before == '\\' && (length == 0 || (length < 5 && (at(text, start) | 0x20) == 'u'))) {
            while (at(text, start - 1) == '\\') {
                start--;
            }
            return start;
        }
        if ((before == '%' && length < 2) || (before == '&' && length == 0)) {
            return start - 1;
        }
        return text.startsWith("&#", start - 2) ? start - 2 : text.length();
    }

    private int skip(int characters) {
        for (int i = 0; i < characters; i++) {
            next();
        }
        return position;
    }

    private char next() {
        char c = text.charAt(position++);
        return switch (c) {
            case '\\' -> afterBackslash();
            case '%' -> afterPercent();
            case '&' -> afterAmpersand();
            default -> c;
        };
    }

    /** JSON inside a JSON string doubles its backslashes, so any run of them counts as one. */
    private char afterBackslash() {
        while (at(text, position) == '\\') {
            position++;
        }
        char c = at(text, position);
        if (c == 'n' || c == 'r' || c == 't' || c == '/') {
            position++;
            return c == '/' ? c : '\n';
        }
        int code = c == 'u' ? number(position + 1, position + 5, 16) : -1;
        return code < 0 ? '\\' : take(code, position + 5);
    }

    /** Only punctuation, so that the wildcard in {@code LIKE '%4111…'} takes no digits with it. */
    private char afterPercent() {
        int code = number(position, position + 2, 16);
        boolean startsPhone = at(text, position + 3) == '-';
        return code < 0 || startsPhone || "@+ ()\"=:/,\n".indexOf(code) < 0 ? '%' : take(code, position + 2);
    }

    private char afterAmpersand() {
        if (at(text, position) != '#') {
            return '&';
        }
        boolean isHex = at(text, position + 1) == 'x';
        int start = position + (isHex ? 2 : 1);
        for (int end = start + 1; end <= start + 4; end++) {
            int code = at(text, end) == ';' ? number(start, end, isHex ? 16 : 10) : -1;
            if (code >= 0) {
                return take(code, end + 1);
            }
        }
        return '&';
    }

    private char take(int code, int end) {
        position = end;
        return (char) code;
    }

    /** The number written from {@code start} up to {@code end}, or -1 if there is none. */
    private int number(int start, int end, int radix) {
        int number = 0;
        for (int i = start; i < end; i++) {
            int digit = Character.digit(at(text, i), radix);
            if (digit < 0) {
                return -1;
            }
            number = number * radix + digit;
        }
        return number;
    }
}
