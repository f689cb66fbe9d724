package dev.porthole.credentials.config;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.Policy;
import dev.porthole.core.settings.Settings;
import dev.porthole.core.spi.Environments;
import dev.porthole.core.spi.StoredEnvironment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The environments that the config file and the variables define right now. */
public final class Definitions implements Environments {
    private final ConfigFile file;
    private final Variables variables;
    private volatile @Nullable Worked worked;

    /** What has been worked out from one state of the file. */
    private record Worked(Config config, Map<String, Definition> byName) {}

    public Definitions(ConfigFile file, Variables variables) {
        this.file = file;
        this.variables = variables;
    }

    @Override
    public List<String> names() {
        Config config = file.current();
        List<String> all = new ArrayList<>(config.environments().keySet());
        all.addAll(variables.names());
        Map<String, String> names = new LinkedHashMap<>();
        for (String name : all) {
            names.putIfAbsent(Variables.key(name), name);
        }
        return List.copyOf(names.values());
    }

    @Override
    public Optional<Environment> find(String name) {
        Definition definition = definition(name);
        return definition == null ? Optional.empty() : Optional.of(definition.environment());
    }

    @SuppressWarnings("ReferenceEquality") // The file gives the same object for as long as its text is the same.
    public @Nullable Definition definition(String name) {
        Config config = file.current();
        Worked known = worked;
        if (known == null || known.config() != config) {
            known = new Worked(config, new ConcurrentHashMap<>());
            worked = known;
        }
        String key = Variables.key(name);
        Definition definition = known.byName().get(key);
        if (definition == null) {
            definition = define(config, key);
            if (definition != null) {
                known.byName().put(key, definition);
            }
        }
        return definition;
    }

    private @Nullable Definition define(Config config, String key) {
        StoredEnvironment stored;
        Endpoint endpoint;
        try {
            stored = config.stored(key).orElse(null);
            endpoint = stored == null
                    ? null
                    : Settings.toEnvironment(key, stored.settings(), file.folder())
                            .endpoint();
        } catch (PortholeException wrong) {
            throw wrong.withMessage(
                    "Environment '" + config.spellings(key).get(0) + "' in " + file.path() + ": " + wrong.getMessage());
        }
        boolean defined = stored != null || variables.names().contains(key);
        if (!defined && !key.equals(Environment.DEMO.name())) {
            return null;
        }
        String name = stored == null ? key : stored.name();
        Overrides overrides = variables.overrides(name, endpoint, Path.of("").toAbsolutePath());
        try {
            return defined
                    ? Overlay.apply(name, stored == null ? null : stored.settings(), overrides, file.folder())
                    : demo(overrides);
        } catch (PortholeException wrong) {
            String source = wrong.subject()
                    .map(subject -> overrides.sources().get(subject.name()))
                    .orElse("its variables");
            throw wrong.withMessage("Environment '" + name + "', from " + source + ": " + wrong.getMessage());
        }
    }

    /** Variables may set the demo's policy, which is a way to try one out. */
    private static Definition demo(Overrides overrides) {
        Environment demo = Environment.DEMO;
        Policy policy = Settings.toPolicy(overrides.settings());
        return new Definition(
                new Environment(demo.name(), demo.description(), demo.endpoint(), policy, demo.grants()),
                overrides.settings(),
                null,
                null,
                overrides.sources(),
                overrides.notes());
    }
}
