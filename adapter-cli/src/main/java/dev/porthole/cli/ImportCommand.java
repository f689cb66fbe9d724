package dev.porthole.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Store the connections in an appsettings.json or .env file.")
final class ImportCommand extends AnswerCommand implements Callable<Integer> {

    @Parameters(paramLabel = "FILE", description = "The file to read.")
    private Path file = Path.of("");

    @Option(names = "--replace", description = "Replace environments that have the same names.")
    private boolean replace;

    @Override
    public Integer call() {
        requireNoRowsNeeded();
        return ExitStatus.of(answer(porthole -> porthole.admin().importFile(file.toAbsolutePath(), replace)));
    }
}
