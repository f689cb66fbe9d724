package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.answer.Answer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "masks", description = "List the masked columns with the reasons, and then the doubtful ones.")
final class MasksCommand implements Runnable {
    private final Invocation invocation;
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment, such as demo.")
    private String env = "";

    @Option(names = "--database", paramLabel = "NAME", description = "Another database on the same server.")
    private @Nullable String database;

    @Mixin
    private final Output output;

    @Inject
    MasksCommand(Invocation invocation, Terminal terminal, Output output) {
        this.invocation = invocation;
        this.terminal = terminal;
        this.output = output;
    }

    @Override
    public void run() {
        Answer review;
        try (ProgressLine progress = new ProgressLine(terminal)) {
            review = invocation.call(progress, porthole -> porthole.masks(env, database));
        }
        output.print(review);
    }
}
