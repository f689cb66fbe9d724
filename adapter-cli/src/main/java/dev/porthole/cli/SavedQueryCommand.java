package dev.porthole.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run one of an environment's saved queries.")
final class SavedQueryCommand extends AnswerCommand implements Runnable {

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment.")
    private String env = "";

    @Parameters(index = "1", paramLabel = "QUERY", description = "The saved query's name.")
    private String name = "";

    @Parameters(index = "2..*", paramLabel = "NAME=VALUE", description = "Its parameters.")
    private List<String> assignments = new ArrayList<>();

    @Override
    public void run() {
        Map<String, @Nullable Object> arguments = new LinkedHashMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2 || arguments.put(parts[0], parts[1]) != null) {
                throw new UsageException(
                        "'" + parts[0] + (parts.length < 2 ? "' has no value." : "' is given twice."),
                        "Write each parameter once, as NAME=VALUE.");
            }
        }
        answer(porthole -> porthole.savedQuery(env, name, arguments));
    }
}
