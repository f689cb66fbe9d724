package dev.porthole.core.spi;

import dev.porthole.core.env.Secret;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An environment as someone typed it, not yet checked.
 *
 * @param settings keys and values as in the config file
 * @param password null to keep the stored one, if that is bound to the same engine, host, port and user
 * @param ignored what a connection string held that Porthole cannot honour, each in words
 */
public record Draft(
        String name, Map<String, Object> settings, @Nullable Secret password, List<String> ignored) {}
