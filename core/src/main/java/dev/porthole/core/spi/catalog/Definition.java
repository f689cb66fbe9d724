package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of a view, routine, trigger or check, or the target of a synonym.
 *
 * @param owner the object itself; for a trigger or check, its table
 * @param label the name of a trigger or check, or a routine's overload; otherwise empty
 * @param text null if the login cannot read it
 */
public record Definition(
        ObjectName owner, Kind kind, String label, @Nullable String text) {}
