package dev.porthole.setup;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Secret;
import dev.porthole.core.names.NamePattern;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page posted. The keys listed here are all that it can see or set, and no command is among them. */
final class Form {
    private static final List<String> TEXTS = List.of(
            "engine",
            "description",
            "host",
            "instance",
            "database",
            "user",
            "path",
            "tls",
            "caFile",
            "auth",
            "ssh",
            "mask",
            "plans",
            "isolation",
            "timeZone",
            "scriptDir",
            "backupDir");
    private static final List<String> NUMBERS =
            List.of("port", "maxRows", "timeoutSeconds", "maxBytes", "maxConnections", "lookupsPerHour");
    private static final List<String> SWITCHES = List.of("readIntent", "multiSubnetFailover", "write");
    private static final List<String> LISTS = List.of("allow", "deny", "databases", "maskColumns", "revealColumns");
    private static final List<String> KEYS =
            Stream.of(TEXTS, NUMBERS, SWITCHES, LISTS).flatMap(List::stream).toList();

    private final Map<String, List<String>> fields;

    Form(Map<String, List<String>> fields) {
        this.fields = fields;
    }

    /** The part of {@code settings} that the page shows. */
    static Map<String, Object> shown(Map<String, Object> settings) {
        Map<String, Object> shown = new LinkedHashMap<>(settings);
        shown.keySet().retainAll(KEYS);
        shown.values().removeIf(Objects::isNull);
        shown.computeIfPresent("engine", (key, name) -> engineId(name.toString()));
        return shown;
    }

    /** The page knows each engine by one name. A name that is none is left for the person to see and correct. */
    private static String engineId(String name) {
        try {
            return Engine.named(name).id();
        } catch (PortholeException unknown) {
            return name;
        }
    }

    /** {@code stored} with each posted setting put in, or taken out if it is blank. All its other keys stay. */
    Map<String, Object> applyTo(Map<String, Object> stored) {
        Map<String, Object> settings = new LinkedHashMap<>(stored);
        for (String key : KEYS) {
            if (!text(key).isEmpty()) {
                settings.put(key, value(key));
            } else if (fields.containsKey(key)) {
                settings.remove(key);
            }
        }
        return settings;
    }

    private Object value(String key) {
        if (NUMBERS.contains(key)) {
            try {
                return Integer.valueOf(text(key));
            } catch (NumberFormatException e) {
                throw PortholeException.badSetting(
                        key, "'" + text(key) + "' is not a whole number in range.", "Use digits only.");
            }
        }
        if (LISTS.contains(key)) {
            return NamePattern.entriesOf(text(key));
        }
        return SWITCHES.contains(key) ? text(key).equals("true") : text(key);
    }

    String text(String name) {
        return exact(name).strip();
    }

    List<String> all(String name) {
        return fields.getOrDefault(name, List.of());
    }

    /** Null when it was left empty. Its spaces count. */
    @Nullable
    Secret password() {
        return exact("password").isEmpty() ? null : new Secret(exact("password"));
    }

    private String exact(String name) {
        return all(name).stream().findFirst().orElse("");
    }
}
