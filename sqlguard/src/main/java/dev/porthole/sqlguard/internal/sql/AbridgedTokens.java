package dev.porthole.sqlguard.internal.sql;

import java.util.ArrayList;
import java.util.List;

/**
 * The tokens of a statement that may hold millions of values. Of a run of literals that is longer than any row, only the
 * start and the parentheses that reach outside it are kept.
 */
public final class AbridgedTokens {
    private static final int LONGEST_RUN = 20_000;

    private final List<Token> kept = new ArrayList<>();
    private int run;

    /** Throws {@code invalid_request} if a quote or a comment is never closed. */
    public static List<Token> of(Dialect dialect, String text) {
        AbridgedTokens tokens = new AbridgedTokens();
        Lexer lexer = new Lexer(dialect, text);
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            tokens.add(token);
        }
        return tokens.kept();
    }

    public void add(Token token) {
        run = belongsToValues(token) ? run + 1 : 0;
        if (run > LONGEST_RUN
                && token.isSymbol(")")
                && kept.get(kept.size() - 1).isSymbol("(")) {
            kept.remove(kept.size() - 1);
        } else if (run <= LONGEST_RUN || token.isSymbol("(") || token.isSymbol(")")) {
            kept.add(token);
        }
    }

    /** A live view. */
    public List<Token> kept() {
        return kept;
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
