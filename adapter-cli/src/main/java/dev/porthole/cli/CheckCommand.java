package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Say whether SQL only reads, and which tables. It needs no database.")
final class CheckCommand extends AnswerCommand implements Callable<Integer> {

    @Inject
    @Mixin
    private SqlInput sql;

    @Option(names = "--engine", paramLabel = "ENGINE", description = "sqlserver, postgres, mysql or sqlite.")
    private @Nullable String engine;

    @Option(
            names = "--jsonl",
            description = "Read {\"engine\",\"sql\"} lines from stdin, and print a verdict for each.")
    private boolean lines;

    @Override
    public Integer call() {
        Engine dialect = engine == null ? null : Converters.engine(engine);
        if (lines) {
            Path file = sql.isGiven() ? sql.file().orElse(null) : null;
            new CheckedLines(invocation, terminal, dialect).checkAll(file);
            return ExitStatus.DONE;
        }
        if (dialect == null) {
            throw new UsageException(
                    "--engine is missing: each engine reads SQL in its own way.", "Use " + Engine.ids() + ".");
        }
        String text = sql.read();
        Verdict verdict = invocation.call(porthole -> porthole.check(dialect, text));
        PortholeException refusal = verdict.refusal();
        if (style == Style.JSON) {
            print(verdict);
        } else if (refusal != null) {
            throw refusal;
        } else {
            terminal.printLine("ok: it only reads. Tables: " + tables(verdict.tables()));
        }
        return refusal == null ? ExitStatus.DONE : ExitStatus.of(refusal);
    }

    private static String tables(@Nullable List<String> names) {
        if (names == null) {
            return "could not be resolved";
        }
        return names.isEmpty() ? "none" : String.join(", ", names);
    }
}
