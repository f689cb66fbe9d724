package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.guard.Lexer;
import dev.porthole.sqlguard.internal.guard.Token;
import dev.porthole.sqlguard.internal.guard.Token.Kind;
import dev.porthole.sqlguard.internal.script.Effect;
import dev.porthole.sqlguard.internal.script.ScriptText;
import dev.porthole.sqlguard.internal.script.Step;
import dev.porthole.sqlguard.internal.script.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a script into batches at {@code GO}, as SSMS does. A batch with no variables and no control flow is cut again at
 * its semicolons, so that each statement has its own count and a failure its own line.
 */
final class SqlServerSplitter {
    private static final int MOST_REPEATS = 1_000_000;

    private final SqlServerDialect dialect = new SqlServerDialect();
    private final ScriptText script;
    private final List<Step> steps = new ArrayList<>();

    SqlServerSplitter(String text) {
        this.script = new ScriptText(dialect, text);
    }

    List<Step> split() {
        String text = script.text();
        List<Token> batch = new ArrayList<>();
        int start = text.startsWith("\uFEFF") ? 1 : 0;
        for (Token token = script.next(); token != null; token = script.next()) {
            if (dialect.separatesBatches(text, token)) {
                int nextLine = script.nextLine(token.end());
                addBatch(batch, start, token.start(), repeats(token, nextLine));
                batch = new ArrayList<>();
                start = nextLine;
                script.continueAt(nextLine);
            } else if (token.isSymbol(":") && (batch.isEmpty() || text.charAt(token.start() - 1) == '\n')) {
                throw script.clientCommand(token, "sqlcmd");
            } else if (!(token.isSymbol(";") && batch.isEmpty())) {
                batch.add(token);
            }
        }
        addBatch(batch, start, text.length(), 1);
        return steps;
    }

    private int repeats(Token go, int nextLine) {
        Token count = new Lexer(dialect, script.text().substring(go.end(), nextLine)).next();
        if (count == null || count.kind() != Kind.NUMBER) {
            return 1;
        }
        if (count.value().length() > 9 || Integer.parseInt(count.value()) > MOST_REPEATS) {
            throw PortholeException.invalid(
                    "GO at line " + script.lineOf(go.start()) + " repeats its batch over a million times.",
                    "Lower the count.");
        }
        return Integer.parseInt(count.value());
    }

    private void addBatch(List<Token> tokens, int start, int end, int times) {
        if (tokens.isEmpty()) {
            return;
        }
        Words words = new Words(tokens);
        if (Batches.isModule(words)) {
            // The comments around a module are part of the definition that the server stores.
            add(start, end, words, words.command(), Effect.UNDOABLE, times);
        } else if (times != 1 || Batches.isProgram(words)) {
            addStatements(tokens, times);
        } else {
            int from = 0;
            for (int index = 0; index < tokens.size(); index++) {
                Token token = tokens.get(index);
                if ((token.isSymbol(";") && token.depth() == 0) || index == tokens.size() - 1) {
                    // The semicolon stays, since MERGE needs it.
                    if (index > from || !token.isSymbol(";")) {
                        addStatements(tokens.subList(from, index + 1), 1);
                    }
                    from = index + 1;
                }
            }
        }
    }

    private void addStatements(List<Token> tokens, int times) {
        Words words = new Words(tokens);
        boolean several = Batches.isProgram(words) || Batches.holdsSecondStatement(words);
        add(
                tokens.get(0).start(),
                tokens.get(tokens.size() - 1).end(),
                words,
                several ? Step.BATCH : words.command(),
                Batches.effect(words, several),
                times);
    }

    private void add(int start, int end, Words words, String command, Effect effect, int times) {
        String text = script.text();
        int line = script.lineOf(words.tokens().get(0).start());
        if (LimitEscapes.find(text, start, end, words.tokens()) >= 0) {
            throw PortholeException.invalid(
                    "The statement at line " + line + " holds {limit, which the driver would rewrite. Nothing was run.",
                    "Use TOP. In a string, write '{' + 'limit'.");
        }
        boolean module = Batches.isModule(words);
        boolean rows = !module && (words.mayReturnRows() || words.has("SELECT", "OUTPUT", "EXEC", "EXECUTE"));
        String sql = module ? text.substring(start, end) : NoCount.keptOff(text, words);
        steps.add(new Step(sql, line, command, effect, rows, times, null));
    }
}
