package dev.porthole.cli;

import com.google.inject.Inject;
import dev.porthole.core.QueryRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Show a query's estimated plan, without running it.")
final class ExplainCommand extends AnswerCommand implements Runnable {

    @Parameters(index = "0", paramLabel = "ENV", description = "The environment, such as demo.")
    private String env = "";

    @Inject
    @Mixin
    private SqlInput sql;

    @Option(names = "--database", paramLabel = "NAME", description = "Another database on the same server.")
    private @Nullable String database;

    @Override
    public void run() {
        QueryRequest request = QueryRequest.of(env, sql.read()).withDatabase(database);
        answer(porthole -> porthole.explain(request));
    }
}
