package dev.porthole.mcp.tools;

import dev.porthole.core.BackupRequest;
import dev.porthole.core.BackupRequest.Layout;
import dev.porthole.core.app.PortholeApp;
import java.util.List;

/** Makes a backup where a person has granted that. */
final class BackupTool extends Tool {
    static final String NAME = "backup";

    BackupTool(List<String> grantedOn) {
        super(
                NAME,
                Effect.ADDITIVE,
                "Back up a database, or part of it, to a new file in the env's backupDir. Returns its path and size.",
                List.of(
                        Parameter.text("env", "Granted on: " + String.join(", ", grantedOn))
                                .required(),
                        Parameter.choice("format", Layout.values(), "All but plain are PostgreSQL's")
                                .byDefault("plain"),
                        Parameter.texts("tables", null),
                        Parameter.texts("schemas", null),
                        Parameter.flag("dataOnly", null),
                        Parameter.flag("schemaOnly", null),
                        Parameter.flag("compress", null),
                        Parameter.text("outputPath", "Inside backupDir; by default named for the env and the time")));
    }

    @Override
    String run(PortholeApp porthole, Arguments arguments) {
        BackupRequest request = new BackupRequest(
                arguments.text("env"),
                arguments.choice("format", Layout.values(), Layout.PLAIN),
                arguments.texts("tables"),
                arguments.texts("schemas"),
                arguments.flag("dataOnly", false),
                arguments.flag("schemaOnly", false),
                arguments.flag("compress", false),
                arguments.text("outputPath"));
        return porthole.backup(request).toJson();
    }
}
