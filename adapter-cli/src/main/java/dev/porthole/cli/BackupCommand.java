package dev.porthole.cli;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.Choices;
import dev.porthole.core.answer.Answer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Make a backup in the environment's backupDir.")
final class BackupCommand extends Subcommand implements Runnable {

    @Parameters(paramLabel = "ENV", description = "The environment.")
    private String env = "";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "plain (the default), custom, tar or directory. Add --format json for the report in JSON.")
    private List<Choice> formats = new ArrayList<>();

    @Option(
            names = {"--tables", "--table"},
            paramLabel = "NAME",
            split = ",",
            description = "Only these tables.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = {"--schemas", "--schema"},
            paramLabel = "NAME",
            split = ",",
            description = "Only these schemas.")
    private List<String> schemas = new ArrayList<>();

    @Option(names = "--data-only", description = "Rows without definitions.")
    private boolean dataOnly;

    @Option(names = "--schema-only", description = "Definitions without rows.")
    private boolean schemaOnly;

    @Option(names = "--compress", description = "Compress the backup.")
    private boolean compress;

    @Option(
            names = {"--output-path", "--out"},
            paramLabel = "PATH",
            description = "A path inside backupDir.")
    private @Nullable String outputPath;

    /** The tool's {@code format} is the backup's layout, while every command takes {@code --format json}. */
    enum Choice {
        PLAIN,
        CUSTOM,
        TAR,
        DIRECTORY,
        JSON;

        /** As completion offers it. */
        @Override
        public String toString() {
            return Choices.id(this);
        }
    }

    @Override
    public void run() {
        BackupRequest request =
                new BackupRequest(env, layout(), tables, schemas, dataOnly, schemaOnly, compress, outputPath);
        Answer report = callWithProgress(porthole -> porthole.backup(request));
        printer.print(report, formats.contains(Choice.JSON) ? Style.JSON : Style.TABLE);
    }

    private BackupRequest.Layout layout() {
        List<Choice> layouts = formats.stream()
                .filter(choice -> choice != Choice.JSON)
                .distinct()
                .toList();
        if (layouts.size() > 1) {
            throw new UsageException("A backup has one format.", "Choose plain, custom, tar or directory.");
        }
        return layouts.isEmpty()
                ? BackupRequest.Layout.PLAIN
                : BackupRequest.Layout.valueOf(layouts.get(0).name());
    }
}
