package dev.porthole.core.spi;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call. The trail adds the time and the user of the operating system.
 *
 * @param token the name of the bearer token, on the team server
 * @param sql without its literals and comments
 * @param tables null if they could not be resolved
 * @param verdict {@code ok} or an error code
 */
public record AuditEntry(
        String client,
        @Nullable String token,
        @Nullable String env,
        @Nullable String database,
        @Nullable String login,
        String action,
        @Nullable String sql,
        @Nullable List<String> tables,
        String verdict,
        @Nullable Long rows,
        Duration duration) {}
