package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import java.util.Set;

/**
 * What {@code deny} hides in one database: the tables that it names, their copies and the views over them.
 *
 * @param hasUntracedViews whether a view is among them only because what it reads could not be told
 */
public record Denied(String database, Set<ObjectName> objects, boolean hasUntracedViews) {
    public static final Denied NOTHING = new Denied("", Set.of(), false);

    /** For an object of this database, however the database's own name is spelt. */
    public boolean covers(ObjectName object) {
        return objects.contains(new ObjectName(database, object.schema(), object.name()));
    }
}
