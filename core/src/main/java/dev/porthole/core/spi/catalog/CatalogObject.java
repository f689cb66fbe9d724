package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;

/**
 * A table, view or routine.
 *
 * @param inDefaultSchema whether the login's queries find it without naming its schema
 */
public record CatalogObject(ObjectName name, Kind kind, boolean inDefaultSchema) {}
