package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.guard.Token;
import dev.porthole.sqlguard.internal.guard.Token.Kind;
import dev.porthole.sqlguard.internal.script.Effect;
import dev.porthole.sqlguard.internal.script.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the words of a T-SQL batch tell: whether it is one statement, and what it does to a transaction. */
final class Batches {
    private static final Set<String> MODULES = Set.of("PROC", "PROCEDURE", "FUNCTION", "TRIGGER", "VIEW");
    private static final Set<String> TRANSACTION = Set.of("TRAN", "TRANSACTION", "DISTRIBUTED");
    private static final Set<String> PERMISSIONS = Set.of("GRANT", "DENY", "REVOKE");
    private static final Set<String> WITH_SET_CLAUSE = Set.of("UPDATE", "MERGE", "CREATE", "ALTER");
    private static final Set<String> BEFORE_ACTIONS = Set.of("ON", "THEN", "FOR", "BULK");
    private static final Set<String> BEFORE_QUERIES = Set.of("UNION", "ALL", "EXCEPT", "INTERSECT", "AS");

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
                case "DECLARE", "WHILE", "GOTO", "RETURN", "THROW", "SCOPE_IDENTITY", "PROC", "PROCEDURE" ->
                    !words.at(index - 1).equals("DROP");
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

    /** Statements need no semicolon between them. This never decides where text is cut, so in doubt it says yes. */
    static boolean holdsSecondStatement(Words words) {
        String verb = words.at(0);
        String command = words.command();
        boolean amongPermissions = PERMISSIONS.contains(verb);
        boolean awaitsQuery = verb.equals("INSERT");
        for (int index = 1; index < words.tokens().size(); index++) {
            String word = words.tokens().get(index).depth() == 0 ? words.at(index) : "";
            if (amongPermissions) {
                amongPermissions = !word.equals("TO") && !word.equals("FROM");
            } else if (verb.equals("WITH") && word.equals(command)) {
                verb = word;
                awaitsQuery = verb.equals("INSERT");
            } else if (awaitsQuery && (word.equals("SELECT") || word.equals("VALUES"))) {
                awaitsQuery = false;
            } else if (beginsStatement(word, verb, words, index)) {
                return true;
            }
        }
        return false;
    }

    private static boolean beginsStatement(String word, String verb, Words words, int index) {
        String previous = words.at(index - 1);
        String next = words.at(index + 1);
        return switch (word) {
            case "INSERT", "UPDATE", "DELETE" -> !BEFORE_ACTIONS.contains(previous);
            case "SELECT" -> !BEFORE_QUERIES.contains(previous);
            case "MERGE" -> !next.equals("JOIN");
            case "SET" -> !WITH_SET_CLAUSE.contains(verb);
            case "ALTER", "DROP" -> !verb.equals("ALTER") || !(next.equals("COLUMN") || next.equals("CONSTRAINT"));
            case "GRANT" -> !previous.equals("WITH");
            case "BEGIN",
                    "COMMIT",
                    "CREATE",
                    "DBCC",
                    "DENY",
                    "EXEC",
                    "EXECUTE",
                    "PRINT",
                    "RAISERROR",
                    "REVOKE",
                    "ROLLBACK",
                    "TRUNCATE",
                    "USE",
                    "WAITFOR" -> true;
            default -> false;
        };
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
