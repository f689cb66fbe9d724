package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.indexOf;
import static dev.porthole.core.mask.Characters.isAnyOf;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.skipWhitespace;

import dev.porthole.core.env.Policy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Replaces sensitive values inside any text, knowing them by their shape or by their key. It sees every text cell, so it
 * takes linear time, and an ordinary cell costs one pass and no allocation. It remembers keys, so it is one thread's.
 */
public final class ValueScanner {
    public static final Runnable NEVER_STOPS = () -> {};

    private static final int SHORTEST_VALUE = "a@b.cc".length();
    private static final int UUID_LENGTH = 36;

    private final SensitiveColumns sensitive;
    private final KeyPath.Cache paths;
    private final List<String> above;
    private final Runnable checkpoint;

    public ValueScanner(Policy policy) {
        this(policy, NEVER_STOPS);
    }

    /** The {@code checkpoint} is run before each costly step of a search, and ends the search by throwing. */
    public ValueScanner(Policy policy, Runnable checkpoint) {
        this(new SensitiveColumns(policy), new KeyPath.Cache(), List.of(), checkpoint);
    }

    private ValueScanner(SensitiveColumns sensitive, KeyPath.Cache paths, List<String> above, Runnable checkpoint) {
        this.checkpoint = checkpoint;
        this.sensitive = sensitive;
        this.paths = paths;
        this.above = above;
    }

    /** For the part of a document that these keys lead to, outermost first. */
    ValueScanner under(List<String> keys) {
        return new ValueScanner(sensitive, paths, keys, checkpoint);
    }

    /** Whether the policy has this kind masked. */
    public boolean masks(Kind kind) {
        return sensitive.masks(kind);
    }

    /** The text with a stand-in for each value; the same instance if it has none. */
    public String clean(String text) {
        return replace(text, find(text));
    }

    /** As {@link #clean}, for SQL, a plan or a message, in which {@code password = @p} holds no value. */
    public String cleanCode(String text) {
        return replace(text, find(text, KeyedText.Mode.CODE));
    }

    /** As {@link #clean}, for a text that was cut at its end: what may be the beginning of a value goes too. */
    public String cleanCut(String text) {
        int tail = CutTail.start(text);
        List<Find> finds = new ArrayList<>();
        for (Find find : find(text, KeyedText.Mode.CUT)) {
            // Whether the cut has left a whole value must not show.
            boolean mayGoOn = find.end() + 1 == text.length() && isAnyOf(text.charAt(find.end()), ",;&|.)]}'");
            if (find.end() > tail || find.end() == text.length() || mayGoOn) {
                tail = Math.min(tail, find.start());
            } else {
                finds.add(find);
            }
        }
        return tail == text.length() ? replace(text, finds) : replace(text.substring(0, tail), finds) + "<masked>";
    }

    /** The values that {@link #clean} replaces, in order. */
    public List<Find> find(String text) {
        return find(text, KeyedText.Mode.DATA);
    }

    private List<Find> find(String text, KeyedText.Mode mode) {
        if (text.length() < SHORTEST_VALUE || isMoment(text, 0, text.length()) || isUuid(text)) {
            return List.of();
        }
        if (!HexText.mayStartWith(text.charAt(0))) {
            return search(text, mode, true);
        }
        boolean isBinary = HexText.isBinary(text);
        if (isBinary || HexText.isHexOfText(text)) {
            List<Find> finds = HexText.find(text, decoded -> {
                checkpoint.run();
                return search(decoded, mode, HexText.isReadable(decoded));
            });
            if (isBinary || !finds.isEmpty()) {
                return finds;
            }
        }
        return search(text, mode, true);
    }

    private List<Find> search(String text, KeyedText.Mode mode, boolean readsKeys) {
        int marks = TextFlags.of(text);
        boolean mayHoldKey = readsKeys && (KeyedText.mayHoldKey(marks) || mode == KeyedText.Mode.CUT);
        if (!mayHoldKey && !Shapes.mayBeIn(marks)) {
            return List.of();
        }
        List<Find> byKey = mayHoldKey ? KeyedText.find(text, marks, mode, paths, above, checkpoint) : List.of();
        List<Find> byShape = Shapes.mayBeIn(marks) ? Shapes.find(text, marks, checkpoint) : List.of();
        return byKey.isEmpty() && byShape.isEmpty() ? List.of() : merge(text, byKey, byShape);
    }

    /** Those of a masked kind, in order. Finds that overlap become one, of the kind of the first and longest. */
    private List<Find> merge(String text, List<Find> byKey, List<Find> byShape) {
        List<Find> all = new ArrayList<>(byKey);
        all.addAll(byShape);
        all.removeIf(find -> !masks(find.kind()) || find.start() >= find.end());
        all.sort(Comparator.comparingInt(Find::start).thenComparingInt(find -> -find.end()));
        Set<Integer> passwordEnds = new HashSet<>();
        for (Find find : byKey) {
            if (find.kind() == Kind.PASSWORD && masks(Kind.PASSWORD) && at(text, find.end()) == '@') {
                passwordEnds.add(find.end());
            }
        }
        List<Find> merged = new ArrayList<>();
        for (Find find : all) {
            // A URL's password@host is no email.
            if (find.kind() == Kind.EMAIL && passwordEnds.contains(indexOf(text, "@", find.start(), find.end()))) {
                continue;
            }
            Find last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last == null || last.end() <= find.start()) {
                merged.add(find);
            } else if (last.end() < find.end()) {
                merged.set(merged.size() - 1, new Find(last.kind(), last.start(), find.end()));
            }
        }
        return merged;
    }

    /** A date or a timestamp as Porthole writes it, told by its punctuation. No value fits in what is not looked at. */
    static boolean isMoment(String text, int start, int end) {
        int length = end - start;
        if (length < 10
                || text.charAt(start + 4) != '-'
                || text.charAt(start + 7) != '-'
                || !isDigit(text.charAt(start + 5))) {
            return false;
        }
        if (length > 10 && (length < 19 || text.charAt(start + 13) != ':' || text.charAt(start + 16) != ':')) {
            return false;
        }
        int zone = start + (at(text, start + 19) == '.' ? 20 : 19);
        while (zone > start + 19 && zone < start + 29 && isDigit(at(text, zone))) {
            zone++;
        }
        return end - zone <= "+05:30".length()
                && isDigit(text.charAt(start))
                && (zone >= end || isAnyOf(text.charAt(zone), "+-Zz"));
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

    static String replace(String text, List<Find> finds) {
        if (finds.isEmpty()) {
            return text;
        }
        boolean isJson = KeyedText.isJson(text);
        boolean inString = false;
        StringBuilder out = new StringBuilder(text.length());
        int copied = 0;
        for (Find find : finds) {
            for (int i = copied; isJson && i < find.start(); i += text.charAt(i) == '\\' ? 2 : 1) {
                inString ^= text.charAt(i) == '"';
            }
            // A JSON number becomes a string, so that the document still parses.
            String quote = isJson && !inString && isJsonNumber(text, find) ? "\"" : "";
            boolean isNegative = !quote.isEmpty() && at(text, find.start() - 1) == '-';
            out.append(text, copied, find.start() - (isNegative ? 1 : 0))
                    .append(quote)
                    .append(Pseudonyms.inText(find.kind()))
                    .append(quote);
            copied = find.end();
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static boolean isJsonNumber(String text, Find find) {
        return isAnyOf(at(text, skipWhitespace(text, find.end())), ",]}")
                && text.substring(find.start(), find.end()).chars().allMatch(c -> isAnyOf((char) c, "0123456789.+-eE"));
    }
}
