package dev.porthole.cli;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "test", description = "Connect, and show the version, latency, TLS and whether the login can write.")
final class TestCommand extends AnswerCommand implements Callable<Integer> {

    @Parameters(arity = "0..1", paramLabel = "ENV", description = "Only this environment.")
    private @Nullable String env;

    @Override
    public Integer call() {
        return ExitStatus.of(answer(porthole -> porthole.test(env)));
    }
}
