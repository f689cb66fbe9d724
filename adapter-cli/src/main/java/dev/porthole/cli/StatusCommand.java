package dev.porthole.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show the environments, and where each setting comes from.")
final class StatusCommand extends AnswerCommand implements Runnable {

    @Parameters(arity = "0..1", paramLabel = "ENV", description = "Only this environment.")
    private @Nullable String env;

    @Override
    public void run() {
        answer(porthole -> porthole.status(env));
    }
}
