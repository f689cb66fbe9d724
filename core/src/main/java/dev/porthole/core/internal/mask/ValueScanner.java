package dev.porthole.core.internal.mask;

import static dev.porthole.core.internal.mask.Characters.at;
import static dev.porthole.core.internal.mask.Characters.isDigit;
import static dev.porthole.core.internal.mask.Characters.isLetterOrDigit;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.core.env.Policy;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces emails, phone numbers, SSNs, card numbers and IBANs inside any text. It sees every text cell,
 * so it takes linear time, and an ordinary cell costs one pass and no allocation.
 */
public final class ValueScanner {
    private static final int SHORTEST_VALUE = "a@b.cc".length();
    private static final int FEWEST_DIGITS = 7;
    private static final int UUID_LENGTH = 36;
    private static final int BINARY_WINDOW = 16_384;
    private static final int BINARY_OVERLAP = 1_024;

    private final Set<Kind> masked = EnumSet.noneOf(Kind.class);

    public ValueScanner(Policy policy) {
        ColumnPatterns added = ColumnPatterns.masked(policy);
        ColumnPatterns revealed = ColumnPatterns.revealed(policy);
        for (Kind kind : Kind.values()) {
            if ((kind.isMaskedByDefault() || added.includes(kind)) && !revealed.includes(kind)) {
                masked.add(kind);
            }
        }
    }

    /** Whether the policy has this kind masked. */
    public boolean masks(Kind kind) {
        return masked.contains(kind);
    }

    /** The text with a stand-in for each value; the same instance if it has none. */
    public String clean(String text) {
        List<Find> finds = find(text);
        return finds.isEmpty() ? text : replace(text, finds);
    }

    /** As {@link #clean}, for a text that was cut at its end: what may be the beginning of a value goes too. */
    public String cleanCut(String text) {
        int tail = CutTail.start(text);
        List<Find> finds = new ArrayList<>();
        for (Find find : find(text)) {
            // Whether the cut has left a whole value must not show.
            if (find.end() > tail || find.end() == text.length()) {
                tail = Math.min(tail, find.start());
            } else {
                finds.add(find);
            }
        }
        if (tail == text.length()) {
            return finds.isEmpty() ? text : replace(text, finds);
        }
        return replace(text.substring(0, tail), finds) + "<masked>";
    }

    /** The values that {@link #clean} replaces, in order. */
    public List<Find> find(String text) {
        if (text.length() < SHORTEST_VALUE || isMoment(text) || isUuid(text)) {
            return List.of();
        }
        boolean prefixed = text.charAt(1) == 'x';
        if (prefixed && text.charAt(0) == '0' && isHex(text, 2)) {
            return findInBinary(text, 2);
        }
        int firstDigit = prefixed && text.charAt(0) == '\\' ? 2 : 0;
        if (beginsAsHexOfText(text, firstDigit) && isHex(text, firstDigit)) {
            List<Find> finds = findInBinary(text, firstDigit);
            if (!finds.isEmpty()) {
                return finds;
            }
        }
        if (!mayHoldValue(text)) {
            return List.of();
        }
        return Escapes.appearIn(text) ? Escapes.locate(text, byShape(Escapes.decode(text))) : byShape(text);
    }

    /** A date or a timestamp as Porthole writes it, told by its punctuation. No value fits in what is not looked at. */
    private static boolean isMoment(String text) {
        int length = text.length();
        if (length < 10 || text.charAt(4) != '-' || text.charAt(7) != '-' || !isDigit(text.charAt(5))) {
            return false;
        }
        if (length > 10 && (length < 19 || text.charAt(13) != ':' || text.charAt(16) != ':')) {
            return false;
        }
        int zone = at(text, 19) == '.' ? 20 : 19;
        while (zone > 19 && zone < 29 && isDigit(at(text, zone))) {
            zone++;
        }
        return length - zone <= "+05:30".length() && text.indexOf('@') < 0;
    }

    private static boolean isUuid(String text) {
        if (text.length() != UUID_LENGTH) {
            return false;
        }
        for (int i = 0; i < UUID_LENGTH; i++) {
            char c = text.charAt(i);
            boolean isDashPosition = i == 8 || i == 13 || i == 18 || i == 23;
            if (isDashPosition ? c != '-' : !HexFormat.isHexDigit(c)) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayHoldValue(String text) {
        int digits = 0;
        for (int i = 0, length = text.length(); i < length; i++) {
            char c = text.charAt(i);
            if (c == '@' || c == '\\' || c == '%' || c == '#' || (isDigit(c) && ++digits == FEWEST_DIGITS)) {
                return true;
            }
        }
        return false;
    }

    private List<Find> byShape(String text) {
        List<Find> finds = new ArrayList<>();
        int next = 0;
        while (next < text.length()) {
            char c = text.charAt(next);
            if (c == '@') {
                next = keep(Emails.around(text, next), finds, next + 1);
            } else if (isDigit(c)) {
                Find iban = Ibans.withCheckDigitsAt(text, next);
                next = keep(iban == null ? Numbers.startingAt(text, next) : iban, finds, endOfWord(text, next));
            } else {
                next++;
            }
        }
        finds.removeIf(find -> !masks(find.kind()));
        return finds;
    }

    /** Adds a find, which swallows any that it overlaps, and says where to go on. */
    private static int keep(@Nullable Find find, List<Find> finds, int otherwise) {
        if (find == null) {
            return otherwise;
        }
        int start = find.start();
        while (!finds.isEmpty() && finds.get(finds.size() - 1).end() > start) {
            start = Math.min(start, finds.remove(finds.size() - 1).start());
        }
        finds.add(new Find(find.kind(), start, find.end()));
        return find.end();
    }

    private static int endOfWord(String text, int from) {
        int end = from;
        while (isLetterOrDigit(at(text, end))) {
            end++;
        }
        return end;
    }

    private static String replace(String text, List<Find> finds) {
        boolean isJson = text.startsWith("{\"") || text.startsWith("[") || text.startsWith("{\n");
        boolean inString = false;
        StringBuilder out = new StringBuilder(text.length());
        int copied = 0;
        for (Find find : finds) {
            for (int i = copied; isJson && i < find.start(); i += text.charAt(i) == '\\' ? 2 : 1) {
                inString ^= text.charAt(i) == '"';
            }
            // A JSON number becomes a string, so that the document still parses.
            String quote = isJson && !inString && ",]}\n".indexOf(at(text, find.end())) >= 0 && isNumber(text, find)
                    ? "\""
                    : "";
            out.append(text, copied, find.start())
                    .append(quote)
                    .append(Pseudonyms.inText(find.kind()))
                    .append(quote);
            copied = find.end();
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static boolean isNumber(String text, Find find) {
        return text.substring(find.start(), find.end()).chars().allMatch(Character::isDigit);
    }

    /** As {@code hex(notes)} gives it. Few hashes begin with so many printable bytes, so few are decoded. */
    private static boolean beginsAsHexOfText(String text, int from) {
        boolean printable = text.length() >= from + 2 * SHORTEST_VALUE;
        for (int i = from; printable && i < from + 2 * SHORTEST_VALUE; i += 2) {
            printable = text.charAt(i) >= '2' && text.charAt(i) <= '7';
        }
        return printable;
    }

    private static boolean isHex(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return text.length() % 2 == 0;
    }

    /**
     * Hex hides nothing from an agent, and a blob often holds text. Bytes with a stand-in among them would be neither
     * hex nor exact, so the whole value goes. Without its zero bytes, UTF-16 reads like UTF-8.
     */
    private List<Find> findInBinary(String hex, int from) {
        for (int start = from; start < hex.length(); start += BINARY_WINDOW) {
            int end = Math.min(hex.length(), start + BINARY_WINDOW + BINARY_OVERLAP);
            String text = new String(HexFormat.of().parseHex(hex, start, end), UTF_8);
            String narrow = text.replace("\0\0\0", " ").replace("\0", "");
            for (String reading : List.of(text, narrow)) {
                List<Find> finds = byShape(Escapes.decode(reading));
                if (!finds.isEmpty()) {
                    return List.of(new Find(finds.get(0).kind(), 0, hex.length()));
                }
            }
        }
        return List.of();
    }
}
