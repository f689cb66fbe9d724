package dev.porthole.sqlguard.internal.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a statement that may hold millions of values. Of a run of literals that is longer than any row, only the
 * start and the parentheses that reach outside it are kept.
 */
public final class AbridgedTokens extends TokenList {
    private static final int LONGEST_RUN = 20_000;

    private final List<Token> kept;
    private int run;
    private @Nullable Token last;

    public AbridgedTokens() {
        this(new ArrayList<>());
    }

    private AbridgedTokens(List<Token> kept) {
        super(kept);
        this.kept = kept;
    }

    /** Throws {@code invalid_request} if a quote or a comment is never closed, and keeps what came before it. */
    public AbridgedTokens read(Dialect dialect, String text) {
        Lexer lexer = new Lexer(dialect, text);
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            append(token);
        }
        return this;
    }

    public void append(Token token) {
        changed();
        last = token;
        run = belongsToValues(token) ? run + 1 : 0;
        if (run > LONGEST_RUN
                && token.isSymbol(")")
                && kept.get(kept.size() - 1).isSymbol("(")) {
            kept.remove(kept.size() - 1);
        } else if (run <= LONGEST_RUN || token.isSymbol("(") || token.isSymbol(")")) {
            kept.add(token);
        }
    }

    /** The token that ends the statement, even where it is left out. */
    public Token last() {
        return requireNonNull(last);
    }

    private static boolean belongsToValues(Token token) {
        return switch (token.kind()) {
            case STRING, NUMBER -> true;
            case SYMBOL -> token.value().length() == 1 && "(),-".contains(token.value());
            case WORD -> token.is("NULL") || token.is("TRUE") || token.is("FALSE");
            case QUOTED_NAME, VARIABLE -> false;
        };
    }
}
