package dev.porthole.sqlguard.internal.script;

import static java.util.Objects.requireNonNull;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.sql.AbridgedTokens;
import dev.porthole.sqlguard.internal.sql.Dialect;
import dev.porthole.sqlguard.internal.sql.Lexer;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.Token.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tokens of one statement of a script, and what can be told from them on any engine. */
public final class Words {
    private static final Set<String> DEFINING = Set.of("CREATE", "ALTER", "DROP");
    private static final Set<String> OBJECTS = Set.of(
            "TABLE",
            "VIEW",
            "INDEX",
            "TRIGGER",
            "FUNCTION",
            "PROCEDURE",
            "PROC",
            "EVENT",
            "SCHEMA",
            "DATABASE",
            "SEQUENCE",
            "TYPE",
            "DOMAIN",
            "RULE",
            "ROLE",
            "USER",
            "LOGIN",
            "EXTENSION",
            "AGGREGATE",
            "POLICY",
            "SYNONYM",
            "TABLESPACE",
            "SYSTEM",
            "SUBSCRIPTION",
            "PACKAGE");
    private static final Set<String> WITHOUT_ROWS = Set.of(
            "INSERT",
            "REPLACE",
            "UPDATE",
            "DELETE",
            "MERGE",
            "TRUNCATE",
            "SET",
            "GRANT",
            "REVOKE",
            "COMMENT",
            "USE",
            "BEGIN",
            "START",
            "COMMIT",
            "ROLLBACK",
            "SAVEPOINT",
            "LOCK",
            "UNLOCK",
            "COPY");

    /** The kind of object comes within this many tokens, after words such as {@code OR REPLACE DEFINER = a@b}. */
    private static final int LONGEST_PREAMBLE = 18;

    private static final int LONGEST_COMMAND = 32;

    private final AbridgedTokens abridged = new AbridgedTokens();
    private final List<Token> tokens = abridged.kept();
    private @Nullable Token last;

    /** Reads all of a text. */
    public static Words of(Dialect dialect, String sql) {
        Words words = new Words();
        words.addAll(new Lexer(dialect, sql));
        return words;
    }

    private void addAll(Lexer lexer) {
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            add(token);
        }
    }

    void add(Token token) {
        abridged.add(token);
        last = token;
    }

    public boolean isEmpty() {
        return tokens.isEmpty();
    }

    /** The token that ends the statement, even where {@link #tokens} leaves it out. */
    public Token last() {
        return requireNonNull(last);
    }

    public List<Token> tokens() {
        return tokens;
    }

    /** The keyword at this index, or the empty string. */
    public String at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).keyword() : "";
    }

    public boolean has(String... keywords) {
        List<String> sought = Arrays.asList(keywords);
        return tokens.stream().anyMatch(token -> sought.contains(token.keyword()));
    }

    public boolean hasPair(String first, String second) {
        return IntStream.range(0, tokens.size())
                .anyMatch(index -> at(index).equals(first) && at(index + 1).equals(second));
    }

    /** Whether there is a comma outside all parentheses. */
    public boolean hasList() {
        return tokens.stream().anyMatch(token -> token.depth() == 0 && token.isSymbol(","));
    }

    /** Each of the statement's strings as code, for a statement that runs them. */
    public Stream<Words> inStrings(Dialect dialect) {
        return tokens.stream().filter(token -> token.kind() == Kind.STRING).map(string -> asCode(dialect, string));
    }

    private static Words asCode(Dialect dialect, Token string) {
        Words code = new Words();
        try {
            code.addAll(new Lexer(dialect, string.value()));
        } catch (PortholeException unclosed) {
            // The string is a piece of a statement, and the rest of it is quoted.
        }
        return code;
    }

    /** What a CREATE, ALTER or DROP is about, such as {@code TABLE}; otherwise the empty string. */
    public String object() {
        for (int index = 1; index <= LONGEST_PREAMBLE && DEFINING.contains(at(0)); index++) {
            if (OBJECTS.contains(at(index))) {
                return at(index);
            }
        }
        return "";
    }

    public String command() {
        String verb = tokens.stream()
                .filter(token -> token.kind() == Kind.WORD)
                .limit(1)
                .map(Token::keyword)
                .filter(keyword -> keyword.length() <= LONGEST_COMMAND)
                .findFirst()
                .orElse("STATEMENT");
        if (verb.equals("WITH")) {
            return tokens.stream()
                    .filter(token -> token.depth() == 0)
                    .map(Token::keyword)
                    .filter(Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE")::contains)
                    .findFirst()
                    .orElse(verb);
        }
        // A long script holds the same few commands many times over.
        return (object().isEmpty() ? verb : verb + " " + object()).intern();
    }

    public boolean mayReturnRows() {
        return !DEFINING.contains(at(0)) && (!WITHOUT_ROWS.contains(at(0)) || has("RETURNING", "OUTPUT", "STATEMENT"));
    }
}
