package dev.porthole.mcp.tools;

import dev.porthole.core.app.PortholeApp;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.SavedQuery;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query that a person saved, as a tool of its own. */
final class SavedQueryTool extends Tool {
    /** The longest tool name that every model's API takes. */
    private static final int LONGEST_NAME = 64;

    private final String env;
    private final String query;

    private SavedQueryTool(String name, String env, SavedQuery query) {
        super(
                name,
                Effect.NONE,
                query.description(),
                query.parameters().stream().map(SavedQueryTool::parameter).toList());
        this.env = env;
        this.query = query.name();
    }

    /** The saved queries of these environments, each under a name of its own. */
    static List<Tool> of(List<Environment> environments) {
        List<Tool> tools = new ArrayList<>();
        // A numbered name must not be one that another query has by right.
        Set<String> rightful = new HashSet<>();
        for (Environment environment : environments) {
            for (SavedQuery query : environment.grants().queries()) {
                rightful.add(fitted(wanted(environment, query), ""));
            }
        }
        Set<String> taken = new HashSet<>(rightful);
        for (Environment environment : environments) {
            for (SavedQuery query : environment.grants().queries()) {
                String wanted = wanted(environment, query);
                String name = fitted(wanted, "");
                boolean free = rightful.remove(name);
                for (int number = 2; !free; number++) {
                    name = fitted(wanted, "_" + number);
                    free = taken.add(name);
                }
                tools.add(new SavedQueryTool(name, environment.name(), query));
            }
        }
        return tools;
    }

    @Override
    String run(PortholeApp porthole, Arguments arguments) {
        return porthole.savedQuery(env, query, arguments.asSent()).toJson();
    }

    private static String wanted(Environment environment, SavedQuery query) {
        return (environment.name() + "_" + query.name()).replaceAll("[^A-Za-z0-9_-]", "_");
    }

    private static String fitted(String name, String suffix) {
        return name.substring(0, Math.min(name.length(), LONGEST_NAME - suffix.length())) + suffix;
    }

    private static Parameter parameter(SavedQuery.Parameter saved) {
        String name = saved.name();
        String description = saved.description();
        Parameter parameter = switch (saved.type()) {
            case STRING -> Parameter.text(name, description);
            case INTEGER -> Parameter.integer(name, description);
            case NUMBER -> Parameter.of(name, "number", description);
            case BOOLEAN -> Parameter.flag(name, description);
            case DATE -> Parameter.text(name, withForm(description, "YYYY-MM-DD"));
            case TIMESTAMP -> Parameter.text(name, withForm(description, "YYYY-MM-DDThh:mm:ss"));
        };
        return parameter.required();
    }

    private static String withForm(@Nullable String description, String form) {
        return description == null ? form : description + " (" + form + ")";
    }
}
