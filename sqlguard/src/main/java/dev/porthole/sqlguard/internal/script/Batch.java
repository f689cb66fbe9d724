package dev.porthole.sqlguard.internal.script;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Cuts a T-SQL batch into its statements, which need no semicolons. A condition or a {@code BEGIN} counts as one. */
public final class Batch {
    private static final Set<String> VERBS = Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");
    private static final Set<String> PERMISSIONS = Set.of("GRANT", "DENY", "REVOKE");

    /** These return no rows, store no values, and change the meaning of no name. */
    private static final Set<String> CONTROL = words("""
            IF ELSE WHILE BEGIN END BREAK CONTINUE GOTO RETURN PRINT RAISERROR THROW COMMIT ROLLBACK SAVE OPEN CLOSE
            DEALLOCATE TRUNCATE""");

    private static final Set<String> OTHERS = words("""
            DECLARE SET EXEC EXECUTE FETCH USE CREATE ALTER DROP GRANT DENY REVOKE DBCC WAITFOR READTEXT WRITETEXT
            UPDATETEXT BULK BACKUP RESTORE KILL CHECKPOINT RECONFIGURE REVERT SETUSER SHUTDOWN RECEIVE ENABLE DISABLE""");

    /** Of the words that begin a statement, these can also be names. */
    private static final Set<String> UNRESERVED = words("THROW RECEIVE ENABLE DISABLE");

    private static final Set<String> BEFORE_SUBQUERY = words("""
            IF WHILE RETURN EXISTS IN ANY ALL SOME AND OR NOT BETWEEN LIKE AS FOR FROM JOIN APPLY USING ON WHERE HAVING
            SELECT DISTINCT TOP UNION EXCEPT INTERSECT""");

    private Batch() {}

    private static Set<String> words(String block) {
        return Set.of(block.split("\\s", -1));
    }

    /** Throws {@link Untraceable} where a query in parentheses could be a statement of its own. */
    public static List<TokenList> statements(TokenList batch) {
        List<TokenList> statements = new ArrayList<>();
        for (int start = 0; start < batch.size(); ) {
            int end = end(batch, start);
            if (!batch.at(start).isSymbol(";")) {
                statements.add(batch.part(start, end));
            }
            start = end;
        }
        return statements;
    }

    /** The first statement of a batch may call a procedure by its name alone. */
    public static TokenList withExecute(TokenList batch) {
        Token first = batch.at(0);
        boolean label = batch.at(1).isSymbol(":");
        return first.isName() && !label && !first.is("WITH") && !isOpening(first.keyword())
                ? TokenList.join("EXEC", batch)
                : batch;
    }

    public static boolean isControl(TokenList statement) {
        return CONTROL.contains(statement.keyword(0));
    }

    /** Whether it is a query, a write or an assignment. */
    public static boolean movesValues(TokenList statement) {
        return VERBS.contains(statement.keyword(0))
                || Set.of("WITH", "SET", "DECLARE").contains(statement.keyword(0))
                || statement.at(0).isSymbol("(");
    }

    public static boolean mayReturnRows(TokenList statement) {
        int verb = statement.at(0).is("WITH") ? statement.find(0, VERBS) : 0;
        if (statement.at(verb).is("SELECT") || statement.at(verb).isSymbol("(")) {
            return !Restatement.stores(Engine.SQLSERVER, statement);
        }
        if (VERBS.contains(statement.keyword(verb))) {
            int last = -1;
            for (int at = statement.find(0, "OUTPUT"); at < statement.size(); ) {
                last = at;
                at = statement.find(at + 1, "OUTPUT");
            }
            return last >= 0 && statement.find(last, "INTO") == statement.size();
        }
        return Set.of("EXEC", "EXECUTE", "DBCC", "READTEXT", "RECEIVE").contains(statement.keyword(0))
                || (statement.at(0).is("FETCH") && !statement.has("INTO"));
    }

    private static int end(TokenList batch, int start) {
        if (batch.at(start).isSymbol(";")) {
            return start + 1;
        }
        String verb = batch.at(start).isSymbol("(") ? "SELECT" : batch.keyword(start);
        // An INSERT awaits its rows, an UPDATE its SET, and a GRANT those whom it is for.
        boolean awaiting = true;
        for (int index = batch.past(start); index < batch.size(); index = batch.past(index)) {
            String word = batch.keyword(index);
            if (verb.equals("WITH") && VERBS.contains(word)) {
                verb = word;
            } else if (awaiting && completes(verb, word)) {
                awaiting = false;
            } else if (batch.at(index).isSymbol(";")) {
                return index;
            } else if (!(awaiting && PERMISSIONS.contains(verb)) && begins(batch, index, verb)) {
                return index;
            } else if (!verb.equals("SELECT") && mayBeginQuery(batch, index)) {
                throw new Untraceable("it is not clear where its statements end");
            }
        }
        return batch.size();
    }

    private static boolean completes(String verb, String word) {
        return switch (verb) {
            case "UPDATE" -> word.equals("SET");
            case "INSERT" -> Set.of("VALUES", "SELECT", "EXEC", "EXECUTE").contains(word);
            case "BULK" -> word.equals("INSERT");
            default -> PERMISSIONS.contains(verb) && (word.equals("TO") || word.equals("FROM"));
        };
    }

    /** The clauses of a definition that look like a statement, each told by a word that could not follow one. */
    private static boolean continuesDefinition(TokenList batch, int index) {
        String next = batch.keyword(index + 1);
        return switch (batch.keyword(index)) {
            case "DELETE", "UPDATE" ->
                next.equals("CASCADE")
                        || next.equals("SET")
                        || (next.equals("NO") && batch.at(index + 2).is("ACTION"));
            case "SET" -> next.equals("NULL") || next.equals("DEFAULT");
            case "ALTER", "DROP" -> next.equals("COLUMN") || next.equals("CONSTRAINT");
            case "GRANT" -> next.equals("OPTION");
            case "IF" -> next.equals("EXISTS") && !batch.at(index + 2).isSymbol("(");
            default -> false;
        };
    }

    private static boolean begins(TokenList batch, int index, String verb) {
        String word = batch.keyword(index);
        String previous = batch.keyword(index - 1);
        String next = batch.keyword(index + 1);
        if (continuesDefinition(batch, index)) {
            return false;
        }
        return switch (word) {
            case "SELECT" ->
                !Set.of("UNION", "ALL", "EXCEPT", "INTERSECT", "FOR").contains(previous);
            case "INSERT", "UPDATE", "DELETE" -> !previous.equals("THEN") && !previous.equals("FOR");
            case "SET" -> !(verb.equals("MERGE") && previous.equals("UPDATE"));
            case "MERGE" -> !next.equals("JOIN");
            case "FETCH" -> !verb.equals("SELECT") || !previous.startsWith("ROW");
            case "WITH" ->
                batch.at(index + 1).isName()
                        && !next.equals("TIES")
                        && (batch.at(index + 2).is("AS") || batch.at(index + 2).isSymbol("("));
            default -> isOpening(word) && !UNRESERVED.contains(word);
        };
    }

    private static boolean isOpening(String word) {
        return VERBS.contains(word) || CONTROL.contains(word) || OTHERS.contains(word);
    }

    private static boolean mayBeginQuery(TokenList batch, int index) {
        int first = index;
        while (batch.at(first).isSymbol("(")) {
            first++;
        }
        Token previous = batch.at(index - 1);
        boolean operandIsDue = previous.kind() == Token.Kind.SYMBOL
                ? !previous.isSymbol(")") && !previous.isSymbol(":")
                : BEFORE_SUBQUERY.contains(previous.keyword());
        return first > index && batch.at(first).is("SELECT") && !operandIsDue;
    }
}
