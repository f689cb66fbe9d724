package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a procedure or function.
 *
 * @param overload tells it from others of its name, as the label of its {@link Definition} does
 */
public record Routine(
        ObjectName name,
        Kind kind,
        String overload,
        List<Parameter> parameters,
        @Nullable String returns,
        @Nullable String comment) {
    /** A parameter, whose {@code mode} is {@code IN}, {@code OUT}, {@code INOUT} or {@code VARIADIC}. */
    public record Parameter(
            @Nullable String name,
            String type,
            String mode,
            @Nullable String defaultValue) {}
}
