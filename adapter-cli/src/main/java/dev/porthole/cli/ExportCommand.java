package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.Choices;
import dev.porthole.core.ExportRequest;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import dev.porthole.core.app.PortholeApp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a query's whole result, guarded and masked, as CSV or JSON Lines.")
final class ExportCommand extends Subcommand implements Runnable {

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment, such as demo.")
    private String env = "";

    @Inject
    @Mixin
    private SqlInput sql;

    @Option(
            names = {"-o", "--out"},
            required = true,
            paramLabel = "FILE",
            description = "The file to make, or - for stdout.")
    private Path target = Path.of("");

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv or jsonl; by the file's name unless told. json is jsonl with the report in JSON.")
    private @Nullable Choice format;

    @Option(names = "--force", description = "Replace the file if it exists.")
    private boolean force;

    @Option(names = "--database", paramLabel = "NAME", description = "Another database on the same server.")
    private @Nullable String database;

    enum Choice {
        CSV,
        JSONL,
        JSON;

        /** As completion offers it. */
        @Override
        public String toString() {
            return Choices.id(this);
        }
    }

    @Override
    public void run() {
        ExportRequest request = new ExportRequest(env, sql.read(), database, layout());
        if (target.toString().equals("-")) {
            printer.remarkOn(invocation.call(porthole -> porthole.export(request, terminal)));
            return;
        }
        Answer report = callWithProgress(porthole -> exportToFile(porthole, request));
        printer.print(
                Document.builder().put("path", target.toString()).putAll(report).build(),
                format == Choice.JSON ? Style.JSON : Style.TABLE);
    }

    private Answer exportToFile(PortholeApp porthole, ExportRequest request) {
        try (PendingFile file = PendingFile.toBecome(target, force)) {
            Answer report = porthole.export(request, file);
            file.publish();
            return report;
        } catch (IOException e) {
            throw FileFailures.writing(target, e);
        }
    }

    private ExportRequest.Layout layout() {
        String name = target.toString().toLowerCase(Locale.ROOT);
        boolean namedJson = name.endsWith(".jsonl") || name.endsWith(".ndjson") || name.endsWith(".json");
        boolean json = format == null
                ? namedJson
                : format == Choice.JSONL || (format == Choice.JSON && !name.endsWith(".csv"));
        return json ? ExportRequest.Layout.JSONL : ExportRequest.Layout.CSV;
    }
}
