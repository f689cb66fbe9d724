package dev.porthole.core.spi;

import static java.util.stream.Collectors.joining;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Environment;
import dev.porthole.core.names.PlainNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An environment as the config file has it. */
public record StoredEnvironment(String name, Map<String, Object> settings) {
    public static Optional<StoredEnvironment> find(String name, List<StoredEnvironment> stored) {
        return stored.stream()
                .filter(each -> Environment.sameName(each.name(), name))
                .findFirst();
    }

    /** The one of {@code stored} that has this name, or an error that lists them. */
    public static StoredEnvironment named(String name, List<StoredEnvironment> stored) {
        return find(name.strip(), stored).orElseThrow(() -> notAmong(stored, name));
    }

    public static PortholeException notAmong(List<StoredEnvironment> stored, String name) {
        String names = stored.isEmpty()
                ? "none"
                : stored.stream().map(StoredEnvironment::name).collect(joining(", "));
        return new PortholeException(
                ErrorCode.NOT_FOUND,
                (PlainNames.isName(name) ? "'" + name + "'" : "That") + " is not a stored environment.",
                "Stored: " + names + ". One that variables define goes when they are unset.");
    }
}
