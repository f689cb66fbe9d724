package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import org.jspecify.annotations.Nullable;

/** An object, or with {@code column} and its {@code type} one of its columns, that may match a search. */
public record Hit(
        ObjectName object,
        Kind kind,
        @Nullable String column,
        @Nullable String type,
        @Nullable String comment) {}
