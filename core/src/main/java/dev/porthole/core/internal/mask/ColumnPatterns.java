package dev.porthole.core.internal.mask;

import static java.util.stream.Collectors.joining;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.core.internal.text.Glob;
import dev.porthole.core.spi.ObjectName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The entries of {@code maskColumns} or {@code revealColumns}: kinds, and globs of columns. */
final class ColumnPatterns {
    private static final int MOST_PARTS = 4;

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private final List<List<String>> globs = new ArrayList<>();

    private ColumnPatterns(String key, List<String> entries) {
        for (String entry : entries) {
            String text = entry.strip();
            if (text.startsWith("@")) {
                kinds.add(kind(key, text));
            } else {
                globs.add(parts(key, text));
            }
        }
    }

    static ColumnPatterns masked(Policy policy) {
        return new ColumnPatterns("maskColumns", policy.maskColumns());
    }

    static ColumnPatterns revealed(Policy policy) {
        return new ColumnPatterns("revealColumns", policy.revealColumns());
    }

    boolean includes(Kind kind) {
        return kinds.contains(kind) || (kind == Kind.CITY && kinds.contains(Kind.ADDRESS));
    }

    boolean matches(ObjectName table, String column) {
        for (List<String> glob : globs) {
            int last = glob.size() - 1;
            if (Glob.matches(glob.get(last), column)
                    && (last < 1 || Glob.matches(glob.get(last - 1), table.name()))
                    && (last < 2 || Glob.matches(glob.get(last - 2), table.schema()))
                    && (last < 3 || Glob.matches(glob.get(0), table.database()))) {
                return true;
            }
        }
        return false;
    }

    private static Kind kind(String key, String text) {
        for (Kind kind : Kind.values()) {
            if (kind.setting().equalsIgnoreCase(text)) {
                return kind;
            }
        }
        throw PortholeException.badSetting(
                key,
                "'" + text + "' in " + key + " is not a kind of data.",
                Arrays.stream(Kind.values()).map(Kind::setting).collect(joining(", ", "Use one of: ", ".")));
    }

    /** Splits at dots. A part may be quoted as in any engine, since names get pasted from SQL. */
    private static List<String> parts(String key, String text) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        char closer = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (closer != 0 && c == closer) {
                closer = 0;
            } else if (closer == 0 && part.isEmpty() && (c == '[' || c == '"' || c == '`')) {
                closer = c == '[' ? ']' : c;
            } else if (closer == 0 && c == '.') {
                parts.add(part.toString().strip());
                part.setLength(0);
            } else {
                part.append(c);
            }
        }
        parts.add(part.toString().strip());
        if (closer != 0 || parts.size() > MOST_PARTS || parts.contains("")) {
            throw PortholeException.badSetting(
                    key,
                    "'" + text + "' in " + key + " does not name a column.",
                    "Write [[[database.]schema.]table.]column, with * for any characters, or a kind such as @names.");
        }
        return parts;
    }
}
