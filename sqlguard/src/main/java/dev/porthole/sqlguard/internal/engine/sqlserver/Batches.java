package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.script.Batch;
import dev.porthole.sqlguard.internal.script.Effect;
import dev.porthole.sqlguard.internal.script.Span;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.script.Words;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.Token.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the words of a T-SQL batch tell: whether it is one statement, and what it does to a transaction. */
final class Batches {
    private static final Set<String> MODULES = Set.of("PROC", "PROCEDURE", "FUNCTION", "TRIGGER", "VIEW");
    private static final Set<String> TRANSACTION = Set.of("TRAN", "TRANSACTION", "DISTRIBUTED");

    private static final int MOST_SETTING_WORDS = 100;

    private Batches() {}

    static boolean isModule(Words words) {
        boolean defines = words.at(0).equals("CREATE") || words.at(0).equals("ALTER");
        return defines && MODULES.contains(words.at(words.at(1).equals("OR") ? 3 : 1));
    }

    /** Whether one statement depends on another through a variable, a block, a condition or a jump. */
    static boolean isProgram(Words words) {
        List<Token> tokens = words.tokens();
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);

            boolean binds = switch (token.keyword()) {
                case "DECLARE",
                        "WHILE",
                        "GOTO",
                        "RETURN",
                        "THROW",
                        "SCOPE_IDENTITY",
                        "ROWCOUNT_BIG",
                        "PROC",
                        "PROCEDURE" -> !words.at(index - 1).equals("DROP");
                case "BEGIN" -> !TRANSACTION.contains(words.at(index + 1));
                case "IF" ->
                    !words.at(index - 2).equals("DROP") || !words.at(index + 1).equals("EXISTS");
                default -> token.value().startsWith("@@") && token.kind() == Kind.VARIABLE;
            };
            if (binds) {
                return true;
            }
        }
        return false;
    }

    /** Whether these words are only settings, of which the last is the one that must precede a transaction's first read. */
    static boolean endsInSnapshot(Words words) {
        List<Token> tokens = words.tokens();
        return tokens.size() <= MOST_SETTING_WORDS
                && words.at(tokens.size() - 1).equals("SNAPSHOT")
                && words.at(tokens.size() - 2).equals("LEVEL")
                && tokens.stream()
                        .allMatch(token -> token.kind() == Kind.WORD || token.isSymbol(";") || token.isSymbol(","))
                && Batch.statements(new Span(tokens)).stream()
                        .allMatch(statement -> statement.at(0).is("SET"));
    }

    /** Whether a batch acts on the row count of the one before it. What a PRINT makes of it is never shown. */
    static boolean opensWithRowCount(Words words) {
        if (words.tokens().stream().noneMatch(Batches::isRowCount)) {
            return false;
        }
        try {
            for (Span statement : Batch.statements(new Span(words.tokens()))) {
                boolean reads = statement.tokens().stream().anyMatch(Batches::isRowCount);
                if (reads || !statement.at(0).is("DECLARE")) {
                    return reads && !statement.at(0).is("PRINT");
                }
            }
            return false;
        } catch (Untraceable unclear) {
            return false;
        }
    }

    private static boolean isRowCount(Token token) {
        return token.is("ROWCOUNT_BIG")
                || (token.kind() == Kind.VARIABLE && token.value().equalsIgnoreCase("@@ROWCOUNT"));
    }

    /** The leading words of a lone statement, or {@link Step#BATCH}. This never decides where text is cut. */
    static String command(Words words) {
        Span written = new Span(words.tokens());
        Span explicit = Batch.withExecute(written);
        boolean fillsFromProcedure = words.at(0).equals("INSERT") && words.has("EXEC", "EXECUTE");
        try {
            if (!isModule(words)
                    && (fillsFromProcedure || Batch.statements(explicit).size() > 1)) {
                return Step.BATCH;
            }
        } catch (Untraceable unclear) {
            return Step.BATCH;
        }
        return explicit.size() > written.size() ? "EXEC" : words.command();
    }

    static Effect effect(Words words, boolean several) {
        boolean serverWide = words.has("BACKUP", "RESTORE", "RECONFIGURE")
                || words.hasPair("FULLTEXT", "INDEX")
                || words.hasPair("FULLTEXT", "CATALOG")
                || Stream.of("CREATE", "ALTER", "DROP").anyMatch(verb -> words.hasPair(verb, "DATABASE"));
        if (serverWide) {
            return Effect.OUTSIDE;
        }
        boolean lasts =
                words.has("KILL", "SHUTDOWN", "DBCC") || words.tokens().stream().anyMatch(Batches::escapes);
        boolean controls =
                words.has("COMMIT", "ROLLBACK") || TRANSACTION.stream().anyMatch(word -> words.hasPair("BEGIN", word));
        if (endsTransactionInText(words) || (lasts && controls)) {
            return Effect.UNCERTAIN;
        }
        if (!controls) {
            return lasts ? Effect.LASTING : Effect.UNDOABLE;
        }
        if (words.at(0).equals("BEGIN")
                && TRANSACTION.contains(words.at(1))
                && !words.has("COMMIT", "ROLLBACK", "EXEC", "EXECUTE")) {
            return Effect.BEGINS;
        }
        if (several) {
            return endsWithItsOnlyRollback(words) ? Effect.ROLLS_BACK : Effect.UNCERTAIN;
        }
        return switch (words.at(0)) {
            case "COMMIT" -> Effect.COMMITS;
            case "ROLLBACK" -> Effect.ROLLS_BACK;
            default -> Effect.UNCERTAIN;
        };
    }

    /** The usual way to try a change by hand. */
    private static boolean endsWithItsOnlyRollback(Words words) {
        List<String> fromFirstEnd = words.tokens().stream()
                .dropWhile(token -> !token.is("ROLLBACK") && !token.is("COMMIT"))
                .filter(token -> !token.isSymbol(";") && !TRANSACTION.contains(token.keyword()))
                .map(Token::keyword)
                .toList();
        return fromFirstEnd.equals(List.of("ROLLBACK")) && !words.has("EXEC", "EXECUTE");
    }

    private static boolean endsTransactionInText(Words words) {
        List<Token> tokens = words.tokens();
        boolean runsText = IntStream.range(0, tokens.size())
                .anyMatch(index -> tokens.get(index).value().equalsIgnoreCase("sp_executesql")
                        || (tokens.get(index).isSymbol("(")
                                && Set.of("EXEC", "EXECUTE").contains(words.at(index - 1))));
        return runsText
                && words.inStrings(new SqlServerDialect())
                        .anyMatch(code -> !isModule(code) && code.has("COMMIT", "ROLLBACK"));
    }

    /** An extended procedure works outside the database. */
    private static boolean escapes(Token token) {
        return token.isName() && token.value().regionMatches(true, 0, "xp_", 0, 3);
    }
}
