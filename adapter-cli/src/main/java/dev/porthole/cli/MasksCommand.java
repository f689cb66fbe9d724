package dev.porthole.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "masks", description = "List the masked columns with the reasons, and then the doubtful ones.")
final class MasksCommand extends AnswerCommand implements Runnable {

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment, such as demo.")
    private String env = "";

    @Option(names = "--database", paramLabel = "NAME", description = "Another database on the same server.")
    private @Nullable String database;

    @Override
    public void run() {
        print(callWithProgress(porthole -> porthole.masks(env, database)));
    }
}
