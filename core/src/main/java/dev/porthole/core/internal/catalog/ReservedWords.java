package dev.porthole.core.internal.catalog;

import dev.porthole.core.Engine;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the {@code ORDER} of {@code ORDER BY} from a table that is so called. A reserved word names a table only in quotes
 * or beside a dot, so elsewhere in code it is syntax. In a string or a comment it may be anything.
 */
final class ReservedWords {
    /** Words that all engines reserve, and that people name tables after. */
    private static final Set<String> EVERYWHERE =
            Set.of("order", "group", "case", "check", "default", "references", "select", "table", "union", "when");

    private static final Set<String> BEFORE_A_NAME =
            Set.of(".", "@", "#", ":", "as", "from", "join", "into", "update", "table", "references");

    /** PL/pgSQL reserves fewer words than SQL, and takes {@code order%ROWTYPE}. */
    private static final Set<String> AFTER_A_NAME = Set.of(".", "%");

    private static final String EVERY_ENGINES = "'[^']*+'|\"[^\"]*+\"|[\\p{L}\\p{N}_][\\p{L}\\p{N}_$]*+|\\S";
    private static final String COMMENTS = "(?<comment>%s[^\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z))|";
    private static final String DOLLAR_TAG = "\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*+)?\\$";
    private static final Pattern SQL_ROUTINE =
            Pattern.compile("(?s)CREATE OR REPLACE [^$]*?\\n LANGUAGE (?:sql|plpgsql)\\n[^$]*?AS (" + DOLLAR_TAG + ")");

    /** Escapes and bare carriage returns, which engines and their settings read in different ways. */
    private static final Pattern DOUBTFUL = Pattern.compile("\\\\|\\r(?!\\n)|]]");

    private static final Map<Engine, Pattern> TOKENS = new ConcurrentHashMap<>();

    private ReservedWords() {}

    /** The text with spaces for the reserved words that are surely syntax. In any doubt it is left whole. */
    static String blankedIn(Engine engine, String sql) {
        if (DOUBTFUL.matcher(sql).find()) {
            return sql;
        }
        Matcher routine = SQL_ROUTINE.matcher(sql);
        String bodyTag = engine == Engine.POSTGRES && routine.lookingAt() ? routine.group(1) : "";
        StringBuilder blanked = new StringBuilder(sql);
        String beforePrevious = "";
        String previous = "";
        int previousStart = 0;
        Matcher tokens = TOKENS.computeIfAbsent(engine, ReservedWords::tokens).matcher(sql);
        while (tokens.find()) {
            String token = tokens.group();
            boolean comment = tokens.group("comment") != null;
            boolean unclosed = token.length() == 1 && "'\"`".contains(token);
            boolean dollarString = token.length() > 1 && token.startsWith("$") && !token.equals(bodyTag);
            if (unclosed || dollarString || (comment && token.startsWith("/*") && token.indexOf("/*", 2) >= 0)) {
                return sql;
            }
            if (!comment) {
                if (isReserved(engine, previous)
                        && !BEFORE_A_NAME.contains(beforePrevious)
                        && !AFTER_A_NAME.contains(token)) {
                    blanked.replace(previousStart, previousStart + previous.length(), " ".repeat(previous.length()));
                }
                beforePrevious = previous;
                previous = token.toLowerCase(Locale.ROOT);
                previousStart = tokens.start();
            }
        }
        return blanked.toString();
    }

    private static boolean isReserved(Engine engine, String word) {
        return EVERYWHERE.contains(word)
                || switch (engine) {
                    case SQLSERVER -> Set.of("key", "transaction", "values").contains(word);
                    case MYSQL -> Set.of("key", "limit", "values").contains(word);
                    case SQLITE -> Set.of("limit", "values").contains(word);
                    case POSTGRES -> word.equals("limit");
                };
    }

    private static Pattern tokens(Engine engine) {
        return Pattern.compile(switch (engine) {
                    case SQLSERVER -> COMMENTS.formatted("--") + "\\[[^\\]]*+]?|";
                    case SQLITE -> COMMENTS.formatted("--") + "\\[[^\\]]*+]?|`[^`]*+`|";
                    case MYSQL -> COMMENTS.formatted("(?:#|--(?=\\s))") + "`[^`]*+`|";
                    case POSTGRES -> COMMENTS.formatted("--") + DOLLAR_TAG + "|";
                }
                + EVERY_ENGINES);
    }
}
