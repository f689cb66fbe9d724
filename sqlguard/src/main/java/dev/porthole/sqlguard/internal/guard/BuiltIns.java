package dev.porthole.sqlguard.internal.guard;

import dev.porthole.sqlguard.internal.sql.Token;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The built-ins of an engine that do more than compute a value. It is filled once, and only read from then on. */
public final class BuiltIns {
    private final Map<String, Hazard> names = new HashMap<>();
    private final List<Family> families = new ArrayList<>();

    private record Family(String prefix, Hazard hazard) {}

    /** Adds lower-case names, set apart by white space. One that ends in {@code *} stands for all that begin so. */
    public BuiltIns that(Hazard hazard, String list) {
        for (StringTokenizer words = new StringTokenizer(list); words.hasMoreTokens(); ) {
            String name = words.nextToken();
            if (name.endsWith("*")) {
                families.add(new Family(name.substring(0, name.length() - 1), hazard));
            } else {
                names.put(name, hazard);
            }
        }
        return this;
    }

    /** Throws if the token at this index names one of them. */
    public void refuse(Candidate statement, int index) {
        Hazard hazard = hazardOf(statement.at(index));
        if (hazard != null) {
            throw statement.refusal(index, hazard);
        }
    }

    public @Nullable Hazard hazardOf(Token token) {
        String name = folded(token.value());
        for (Family family : families) {
            if (name.startsWith(family.prefix())) {
                return family.hazard();
            }
        }
        return names.get(name);
    }

    /** A name as the most forgiving collation matches it: without case, accents, width or trailing spaces. */
    public static String folded(String name) {
        for (int index = 0; index < name.length(); index++) {
            if (name.charAt(index) < ' ' || name.charAt(index) > '~') {
                return printableAscii(name).stripTrailing();
            }
        }
        return name.toLowerCase(Locale.ROOT).stripTrailing();
    }

    private static String printableAscii(String name) {
        StringBuilder plain = new StringBuilder();
        // One character at a time, since putting a long run of accents in order takes quadratic time.
        for (int codePoint : name.codePoints().toArray()) {
            String letter = codePoint == 'ß' ? "s" : Character.toString(Character.toUpperCase(codePoint));
            Normalizer.normalize(letter, Normalizer.Form.NFKD)
                    .chars()
                    .filter(part -> part >= ' ' && part <= '~')
                    .forEach(part -> plain.append(Character.toLowerCase((char) part)));
        }
        return plain.toString();
    }
}
