package dev.porthole.sqlguard.internal.guard;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;

/**
 * One statement that the guard has passed.
 *
 * @param source the user's text, which the tokens' positions point into
 * @param tokens the statement's own, without the semicolons or {@code GO} around it; never empty
 */
public record CheckedSql(Engine engine, String source, List<Token> tokens) {
    /** What runs: the user's own text from the first token to the last. */
    public String text() {
        return source.substring(start(), end());
    }

    public int start() {
        return tokens.get(0).start();
    }

    public int end() {
        return tokens.get(tokens.size() - 1).end();
    }

    /** False for {@code SHOW} and {@code DESCRIBE}, which cannot stand inside another query. */
    public boolean isQuery() {
        Token first = tokens.get(0);
        return !(first.is("SHOW") || first.is("DESCRIBE") || first.is("DESC"));
    }
}
