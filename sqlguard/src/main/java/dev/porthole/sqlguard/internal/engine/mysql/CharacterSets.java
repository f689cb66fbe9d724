package dev.porthole.sqlguard.internal.engine.mysql;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.Locale;
import java.util.Set;

/**
 * A dump puts {@code SET character_set_client = latin1} around each view, trigger and routine that such a client made,
 * and the driver hangs up on any character set but UTF-8. ASCII reads the same in both, so the session stays in UTF-8.
 */
final class CharacterSets {
    private static final Set<String> SETTERS = Set.of("NAMES", "CHARSET", "SET");

    /** Whether the script takes its text for something else than UTF-8: as a whole, and at this point. */
    private boolean foreignNames;

    private boolean foreignClient;

    /** The step as it is sent. It starts at {@code start} of the text that the words are from. */
    Step keptInUtf8(Step step, TokenList tokens, int start) {
        if (foreignClient && step.text().chars().anyMatch(character -> character > 0x7f)) {
            throw PortholeException.invalid(
                    "The statement at line " + step.line() + " holds more than ASCII, after the script has set a"
                            + " character set other than UTF-8. Nothing was run.",
                    "Dump it with --default-character-set=utf8mb4, or change that SET to utf8mb4.");
        }
        if (!tokens.at(0).is("SET")) {
            return step;
        }
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int index = 2; index < tokens.size(); index++) {
            Token value = tokens.get(index);
            String variable = tokens.get(index - 1).value().endsWith("=") ? lowerCase(tokens.get(index - 2)) : "";
            boolean names = index <= 3 && SETTERS.contains(tokens.at(index - 1).keyword()) && !value.is("SET");
            boolean client = names || variable.endsWith("character_set_client");
            if ((!client && !variable.endsWith("character_set_results")) || variable.matches("@[^@].*")) {
                continue;
            }
            boolean restores = value.kind() == Token.Kind.VARIABLE;
            boolean foreign = !restores && !lowerCase(value).matches("utf8.*|default|null");
            foreignNames = names ? foreign : foreignNames;
            foreignClient = client ? foreign || (restores && foreignNames) : foreignClient;
            if (foreign) {
                boolean collates = tokens.at(index + 1).is("COLLATE") && index + 2 < tokens.size();
                text.append(step.text(), copied, value.start() - start).append("utf8mb4");
                copied = tokens.get(collates ? index + 2 : index).end() - start;
            }
        }
        return copied == 0
                ? step
                : step.withText(text.append(step.text(), copied, step.text().length()));
    }

    private static String lowerCase(Token token) {
        return token.value().toLowerCase(Locale.ROOT);
    }
}
