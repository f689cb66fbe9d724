package dev.porthole.core.settings;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.Choices;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.SavedQuery;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks an environment's saved queries. */
public final class QuerySettings {
    public static final List<String> QUERY_KEYS = List.of("name", "description", "sql", "parameters");
    public static final List<String> PARAMETER_KEYS = List.of("name", "type", "description");

    private QuerySettings() {}

    static List<SavedQuery> read(Fields environment) {
        List<SavedQuery> queries = new ArrayList<>();
        String where = "queries";
        try {
            for (Map.Entry<String, Object> query :
                    byName(environment, "queries").entrySet()) {
                where = "queries." + query.getKey();
                queries.add(query(query.getKey(), query.getValue()));
            }
        } catch (PortholeException wrong) {
            throw PortholeException.badSetting("queries", "In " + where + ": " + wrong.getMessage(), wrong.hint());
        }
        return queries;
    }

    private static SavedQuery query(String name, Object definition) {
        requireName(name, "[A-Za-z][A-Za-z0-9_-]{0,63}");
        if (!(definition instanceof Map<?, ?> object)) {
            throw Fields.wrongType(name, "an object with description and sql");
        }
        Fields fields = new Fields(object, QUERY_KEYS);
        List<SavedQuery.Parameter> parameters = new ArrayList<>();
        byName(fields, "parameters").forEach((key, value) -> parameters.add(parameter(key, value)));
        return new SavedQuery(name, fields.requiredText("description"), fields.requiredText("sql"), parameters);
    }

    private static SavedQuery.Parameter parameter(String name, Object definition) {
        requireName(name, "[A-Za-z_][A-Za-z0-9_]{0,63}");
        Fields fields = new Fields(
                definition instanceof Map<?, ?> object ? object : Map.of("type", definition), PARAMETER_KEYS);
        return new SavedQuery.Parameter(
                name, Choices.named("type", fields.text("type"), SavedQuery.Type.values()), fields.text("description"));
    }

    /** The members of an object, or the items of a list under their {@code name}s. */
    private static Map<String, Object> byName(Fields fields, String key) {
        Map<String, Object> named = new LinkedHashMap<>();
        if (fields.value(key) instanceof List<?> items) {
            for (Object item : items) {
                if (!(item instanceof Map<?, ?> object && object.get("name") instanceof String name)) {
                    throw Fields.wrongType(key, "an object by name, or a list of objects that each have a name");
                }
                if (named.put(name, object) != null) {
                    throw PortholeException.invalid("'" + name + "' is defined twice.", "Rename or remove one.");
                }
            }
        } else {
            fields.object(key).forEach((name, value) -> named.put(name.toString(), requireNonNullElse(value, "")));
        }
        return named;
    }

    private static void requireName(String name, String form) {
        if (!name.matches(form)) {
            throw PortholeException.invalid(
                    "'" + name + "' cannot be a name.",
                    "Use up to 64 ASCII letters, digits and '_', with a letter first.");
        }
    }
}
