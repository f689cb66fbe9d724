package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.ExecuteRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Format;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "execute", description = "Run any statements, where the environment grants write.")
final class ExecuteCommand extends AnswerCommand implements Runnable {

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment.")
    private String env = "";

    @Inject
    @Mixin
    private SqlInput sql;

    @Option(names = "--dry-run", description = "Roll back, and report what would have changed.")
    private boolean dryRun;

    @Option(names = "--no-transaction", description = "Keep each statement as it runs, instead of all or nothing.")
    private boolean withoutTransaction;

    @Override
    public void run() {
        requireNoRowsNeeded();
        String file = sql.file().map(path -> path.toAbsolutePath().toString()).orElse(null);
        ExecuteRequest request = new ExecuteRequest(
                env, file == null ? sql.read() : null, file, dryRun, !withoutTransaction, Format.JSON);
        Answer report = invocation.call(porthole -> porthole.execute(request));
        print(style == Style.TABLE ? ScriptLayout.forPerson(report) : report);
    }
}
