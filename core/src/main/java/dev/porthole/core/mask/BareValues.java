package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.digitCount;
import static dev.porthole.core.mask.Characters.indexOf;
import static dev.porthole.core.mask.Characters.isAnyOf;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.isLetter;
import static dev.porthole.core.mask.Characters.isLetterOrDigit;
import static dev.porthole.core.mask.Characters.startsWith;

/**
 * Reads a value that has no quotes. Where it ends depends on its kind, and whether it is a value at all on how its pair
 * is written: {@code password=x} is data, while {@code Password: reset by support} and {@code password = @p} are not.
 */
final class BareValues {
    /** How far to look before deciding, so that a text of nothing but keys is not read once for each. */
    private static final int LOOKAHEAD = 200;

    private static final int LONGEST_KEY = 40;
    private static final int SHORTEST_URL_KEY = 20;
    private static final int LONGEST_GROUP = 4;

    private final KeyedText source;
    private final String text;
    private final int keyStart;
    private final int separator;
    private final int start;

    /** The value at {@code start}, whose key is at {@code keyStart}, or -1 if it is in quotes. */
    BareValues(KeyedText source, int keyStart, int separator, int start) {
        this.source = source;
        this.text = source.text();
        this.keyStart = keyStart;
        this.separator = separator;
        this.start = start;
    }

    /** Takes the value if it is sensitive, and says where to read on. */
    int read(KeyPath word, boolean isInBrackets) {
        KeyPath key = word;
        if (word.kind() == null && keyStart >= 0) {
            if (isKeyInUrl(word)) {
                return takeRest(source, Kind.SECRET, start, start);
            }
            key = Phrases.endingIn(source, keyStart, separator);
        }
        Kind kind = key == null ? null : key.kind();
        if (key == null || kind == null || isPlaceholder() || isSql(key) || isHostAndPort(key)) {
            return start;
        }
        int field = endOfField(text, start);
        int end = mayHaveSpaces(field) ? field : end(source, kind, start);
        if (key.lowerCase().endsWith("cookie") && text.charAt(separator) == ':' && !isInBrackets) {
            return source.takeIfEvident(key, start, end) ? takeLine() : start;
        }
        boolean isAssigned = text.charAt(separator) == '=' && (isTight() || at(text, separator + 1) == '>');
        boolean isAlone = end >= field
                && (kind == Kind.PASSWORD || kind == Kind.SECRET)
                && (text.charAt(separator) == ':' ? !isTight() : startsLine());
        boolean isData = isAlone || (key == word && (isAssigned || isInBrackets || keyStart < 0));
        boolean isTaken = isData ? source.takeUnquoted(key, start, end) : source.takeIfEvident(key, start, end);
        return isTaken ? takeRest(source, kind, start, end) : start;
    }

    /** Takes what lies beyond the lookahead of a value that reaches {@code end}, and says where to read on. */
    static int takeRest(KeyedText source, Kind kind, int start, int end) {
        if (end > start && end - start < LOOKAHEAD) {
            return end;
        }
        int last = endOfWord(source.text(), end, source.text().length());
        source.take(kind, start, last);
        return last;
    }

    private int takeLine() {
        int end = indexOf(text, "\r\n\"", start, text.length());
        source.take(Kind.SECRET, start, end);
        return end;
    }

    /** Where a value of this kind ends. */
    static int end(KeyedText source, Kind kind, int start) {
        String text = source.text();
        return switch (kind) {
            case EMAIL, PASSWORD -> endOfNearWord(text, start);
            case SECRET -> endOfNearWord(text, Evidence.afterScheme(text, start));
            case PHONE, SSN, NATIONAL_ID, CARD, BANK -> endOfGroups(source, start);
            case NAME, ADDRESS, CITY, BIRTHDATE -> endOfField(text, start);
        };
    }

    /** As far as the lookahead goes. */
    static int endOfNearWord(String text, int start) {
        return endOfWord(text, start, Math.min(text.length(), start + LOOKAHEAD));
    }

    private static int endOfWord(String text, int start, int limit) {
        int end = isBraced(text, start - 1, start) ? indexOf(text, "}", start, text.length()) : start;
        end += end > start && end < text.length() ? 1 : 0;
        while (end < limit && text.charAt(end) > ' ' && !endsWord(text, end)) {
            end++;
        }
        return end;
    }

    /** Punctuation is part of a password unless nothing, or the next key, follows it. */
    private static boolean endsWord(String text, int index) {
        char next = at(text, index + 1);
        return switch (text.charAt(index)) {
            case ';', '&', ',', '|' ->
                next <= ' ' || isAnyOf(next, "\"'") || startsKey(text, index + 1, text.charAt(index) == ';');
            case '"', '\'', ')', ']', '}', '.' -> next <= ' ' || isAnyOf(next, "\"',;)]}");
            case '<' -> next == '/' || startsWith(text, index + 1, "br");
            default -> false;
        };
    }

    /** The words with digits, and the short ones among them, as in {@code QQ 12 34 56 C}. */
    private static int endOfGroups(KeyedText source, int start) {
        String text = source.text();
        int field = endOfField(text, start);
        int end = start;
        boolean mayLackDigits = true;
        for (int word = start; word < field; ) {
            int next = word;
            while (next < field && text.charAt(next) != ' ') {
                next++;
            }
            boolean hasDigit = digitCount(text, word, next) > 0;
            if (!hasDigit && !(mayLackDigits && next - word <= LONGEST_GROUP)) {
                return end;
            }
            boolean endsClause = isAnyOf(text.charAt(next - 1), ",.");
            end = hasDigit ? next - (endsClause ? 1 : 0) : end;
            mayLackDigits = hasDigit && word == start && isLetter(text.charAt(start));
            if (endsClause && next < field) {
                return end;
            }
            word = next + 1;
        }
        return source.isCutAt(field) ? field : end;
    }

    /** The end of the line, or of what comes before the next key on it. */
    private static int endOfField(String text, int start) {
        int limit = Math.min(text.length(), start + LOOKAHEAD);
        int end = start;
        int brackets = 0;
        for (; end < limit; end++) {
            char c = text.charAt(end);
            brackets += isAnyOf(c, "([{") ? 1 : isAnyOf(c, ")]}") ? -1 : 0;
            boolean endsHere = isAnyOf(c, "\r\n\t;|<\"") || brackets < 0;
            if (endsHere || (isAnyOf(c, " ,&") && startsKey(text, end + 1, false))) {
                break;
            }
        }
        while (end > start && end < text.length() && isAnyOf(text.charAt(end - 1), " ,")) {
            end--;
        }
        return end;
    }

    private static boolean startsKey(String text, int index, boolean mayHaveSpaces) {
        int end = index;
        while (end - index < LONGEST_KEY
                && (isInKey(at(text, end))
                        || isAnyOf(at(text, end), "]%")
                        || (mayHaveSpaces && at(text, end) == ' '))) {
            end++;
        }
        boolean isColon = at(text, end) == ':' && (mayHaveSpaces || at(text, end + 1) == ' ');
        return isLetter(at(text, index)) && (at(text, end) == '=' || isColon);
    }

    static boolean isInKey(char c) {
        return isLetterOrDigit(c) || c == '_' || c == '-' || c == '.' || c == '[';
    }

    /** Whether the braces at {@code index} quote a value, as in ODBC's {@code Pwd={a;b}}, and hold no pairs. */
    static boolean isBraced(String text, int separator, int index) {
        if (at(text, separator) != '=' || at(text, index) != '{') {
            return false;
        }
        int close = indexOf(text, "}=:\"'", index, index + LOOKAHEAD);
        return at(text, close) == '}' || close == text.length();
    }

    /** It may in a connection string, and on a line of its own. */
    private boolean mayHaveSpaces(int field) {
        boolean isLast = at(text, field) < ' ' && (at(text, keyStart - 1) == ';' || startsLine());
        boolean isFollowed = at(text, field) == ';'
                && (source.isCutAt(field + LONGEST_KEY)
                        || startsKey(text, field + 1, true)
                        || at(text, field + 1) < ' ');
        return text.charAt(separator) == '='
                && isTight()
                && keyStart >= 0
                && (isLast || isFollowed || source.isCutAt(field))
                && field > endOfNearWord(text, start);
    }

    /** In a URL even a vague name is taken for a credential, if its value is as long as one. */
    private boolean isKeyInUrl(KeyPath word) {
        if (!isAnyOf(at(text, keyStart - 1), "?&")) {
            return false;
        }
        return switch (word.lowerCase()) {
            case "key", "code", "signature" -> {
                int end = endOfNearWord(text, start);
                yield end - start >= SHORTEST_URL_KEY && digitCount(text, start, end) > 0;
            }
            default -> false;
        };
    }

    private boolean isTight() {
        return start == separator + 1 && at(text, separator - 1) != ' ';
    }

    private boolean startsLine() {
        int index = keyStart;
        while (at(text, index - 1) == ' ') {
            index--;
        }
        return index <= 0 || text.charAt(index - 1) == '\n';
    }

    private boolean isHostAndPort(KeyPath key) {
        return text.charAt(separator) == ':' && isTight() && key.key().indexOf('.') >= 0;
    }

    /** A parameter or a template's variable: {@code ?}, {@code $1}, {@code @p0}, {@code :name}, {@code ${name}}. */
    private boolean isPlaceholder() {
        int end = endOfNearWord(text, start);
        if (text.startsWith("${", start) || text.startsWith("{{", start) || end == start) {
            return true;
        }
        return isAnyOf(text.charAt(start), "?$@:%")
                && (end - start <= "@p12".length() || (!isTight() && text.charAt(separator) == '=') || source.isCode());
    }

    /** Whether an equals sign is followed by a column or an expression. */
    private boolean isSql(KeyPath key) {
        if (text.charAt(separator) != '=' || at(text, separator + 1) == '>' || isDigit(text.charAt(start))) {
            return false;
        }
        int end = start;
        int last = start;
        while (end - start < LOOKAHEAD && (isLetterOrDigit(at(text, end)) || isAnyOf(at(text, end), "_.`[]"))) {
            last = text.charAt(end++) == '.' ? end : last;
        }
        String column = key.lowerCase().substring(key.lowerCase().lastIndexOf('.') + 1);
        boolean isSameColumn = last > start && end - last == column.length() && startsWith(text, last, column);
        boolean isExpression =
                at(text, end) == '(' || isAnyOf(text.charAt(start), "`[") || (last > start && isLetter(at(text, last)));
        return isSameColumn || (isTight() ? source.isCode() && isExpression : source.isCode() || isExpression);
    }
}
