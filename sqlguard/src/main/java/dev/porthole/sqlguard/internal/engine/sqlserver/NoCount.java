package dev.porthole.sqlguard.internal.engine.sqlserver;

import static java.util.stream.Collectors.joining;

import dev.porthole.sqlguard.internal.sql.AbridgedTokens;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;

/**
 * Most scripts open with {@code SET NOCOUNT ON}, under which every change would be reported as one of no rows. The
 * setting affects nothing but those reports, so it is not sent.
 */
final class NoCount {
    private NoCount() {}

    /** The text that these words span, with NOCOUNT left off. */
    static String keptOff(String script, AbridgedTokens tokens) {
        StringBuilder text = new StringBuilder();
        int copied = tokens.get(0).start();
        for (int set = 0; set < tokens.size(); set++) {
            int on = tokens.at(set).is("SET") ? endOfOptions(tokens, set) : -1;
            if (tokens.at(on).is("ON") && tokens.subList(set, on).stream().anyMatch(option -> option.is("NOCOUNT"))) {
                String others = tokens.subList(set + 1, on).stream()
                        .filter(token -> token.isName() && !token.is("NOCOUNT"))
                        .map(token -> script.substring(token.start(), token.end()))
                        .collect(joining(", "));
                text.append(script, copied, tokens.get(set).start())
                        .append(others.isEmpty() ? "SET NOCOUNT OFF" : "SET " + others + " ON");
                copied = tokens.get(on).end();
            }
        }
        return text.append(script, copied, tokens.last().end()).toString();
    }

    /** The index after a list such as {@code SET XACT_ABORT, NOCOUNT}. */
    private static int endOfOptions(List<Token> tokens, int set) {
        int end = set + 2;
        while (end < tokens.size()
                && tokens.get(end).isSymbol(",")
                && !tokens.get(end - 1).is("SET")) {
            end += 2;
        }
        return end;
    }
}
