package dev.porthole.sqlguard.internal.catalog;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.sql.Cursor;
import dev.porthole.sqlguard.internal.sql.Dialect;
import dev.porthole.sqlguard.internal.sql.Lexer;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells the {@code ORDER} of {@code ORDER BY} from a table that is so called. A reserved word names a table only in quotes
 * or beside a dot, so elsewhere in code it is syntax. In a string or a comment it may be anything.
 */
public final class ReservedWords {
    /** Words that all engines reserve, and that people name tables after. */
    private static final Set<String> EVERYWHERE =
            Set.of("ORDER", "GROUP", "CASE", "CHECK", "DEFAULT", "REFERENCES", "SELECT", "TABLE", "UNION", "WHEN");

    /** The end of a token that a name may follow. */
    private static final Pattern BEFORE_A_NAME =
            Pattern.compile("(?i)(?:[.@#:]|(?<![a-z_])(?:as|from|join|into|update|table|references))\\z");

    /** PL/pgSQL reserves fewer words than SQL, and takes {@code order%ROWTYPE}. */
    private static final String AFTER_A_NAME = ".%";

    /** Escapes, control characters and possible dollar quotes, which engines and their settings read in different ways. */
    private static final Pattern DOUBTFUL =
            Pattern.compile("\\\\|\\r(?!\\n)|]]|[\\x00-\\x08\\x0e-\\x1f\\x7f]|\\P{ASCII}\\$");

    private ReservedWords() {}

    /** The text with spaces for the reserved words that are surely syntax. In any doubt it is left whole. */
    public static String blankedIn(Dialect dialect, CatalogQueries catalog, String sql) {
        String code = catalog.asCode(sql);
        List<Token> tokens = DOUBTFUL.matcher(sql).find() ? List.of() : certainTokens(dialect, code);
        Set<String> reserved = catalog.definitionSyntax().reservedWords();
        StringBuilder blanked = new StringBuilder(sql);
        for (int index = 0; index + 1 < tokens.size(); index++) {
            Token word = tokens.get(index);
            if ((EVERYWHERE.contains(word.keyword()) || reserved.contains(word.keyword()))
                    && !touchesName(sql, word.start() - 1)
                    && !touchesName(sql, word.end())
                    && !(index > 0 && leadsToName(code, tokens.get(index - 1)))
                    && AFTER_A_NAME.indexOf(code.charAt(tokens.get(index + 1).start())) < 0) {
                blanked.replace(
                        word.start(), word.end(), " ".repeat(word.value().length()));
            }
        }
        return blanked.toString();
    }

    /** None if the lexer has a doubt, or if the text has another language's quotes or a comment in a comment. */
    private static List<Token> certainTokens(Dialect dialect, String code) {
        Lexer lexer = new Lexer(dialect, code);
        List<Token> tokens = new ArrayList<>();
        int end = 0;
        try {
            for (Token token = lexer.next(); token != null; token = lexer.next()) {
                boolean foreign = token.kind() == Token.Kind.STRING
                        ? code.charAt(token.start()) == '$'
                        : token.kind() == Token.Kind.SYMBOL && token.value().contains("`");
                if (foreign || nestsComments(code.substring(end, token.start()))) {
                    return List.of();
                }
                tokens.add(token);
                end = token.end();
            }
        } catch (PortholeException unclosed) {
            return List.of();
        }
        return lexer.firstDoubt() == null && !nestsComments(code.substring(end)) ? tokens : List.of();
    }

    private static boolean nestsComments(String betweenTokens) {
        for (int open = betweenTokens.indexOf("/*"); open >= 0; ) {
            int next = betweenTokens.indexOf("/*", open + 2);
            if (next >= 0 && !betweenTokens.substring(open + 2, next).contains("*/")) {
                return true;
            }
            open = next;
        }
        return false;
    }

    private static boolean leadsToName(String code, Token token) {
        return BEFORE_A_NAME.matcher(code).region(token.start(), token.end()).find();
    }

    /** Hidden names are sought as runs of such characters, and blanking must not cut one. */
    private static boolean touchesName(String sql, int index) {
        char character = index < 0 || index >= sql.length() ? ' ' : sql.charAt(index);
        return Cursor.isLetter(character) || Cursor.isDigit(character) || character == '$' || character > 0x7f;
    }
}
