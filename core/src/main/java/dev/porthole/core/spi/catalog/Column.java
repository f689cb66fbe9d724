package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param type in full, as the engine's own client prints it
 * @param typeDetail what a user-defined type stands for: an enum's labels, or the type beneath a domain or alias
 * @param generated how the engine fills it in: as an identity, or by an expression
 */
public record Column(
        ObjectName table,
        String name,
        String type,
        @Nullable String typeDetail,
        boolean nullable,
        @Nullable String defaultValue,
        @Nullable String generated,
        @Nullable String comment) {}
