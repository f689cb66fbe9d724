package dev.porthole.core.spi.catalog;

import dev.porthole.core.names.ObjectName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks objects by name. An empty list picks any.
 *
 * @param schemas matched exactly with {@link Match#EXACT}, and otherwise in any case
 */
public record NameFilter(List<String> schemas, List<String> names, Match match) {
    public static final NameFilter ALL = new NameFilter(List.of(), List.of(), Match.EXACT);

    /** How an object's name is matched with {@code names}. */
    public enum Match {
        EXACT,
        ANY_CASE,
        /** It has one of them in it, in any case. */
        CONTAINS
    }

    /** These objects, and any other that pairs the schema of one with the name of another. */
    public static NameFilter of(List<CatalogObject> objects) {
        Set<String> schemas = new LinkedHashSet<>();
        Set<String> names = new LinkedHashSet<>();
        for (CatalogObject object : objects) {
            schemas.add(object.name().schema());
            names.add(object.name().name());
        }
        return new NameFilter(List.copyOf(schemas), List.copyOf(names), Match.EXACT);
    }

    public static NameFilter containing(@Nullable String schema, @Nullable String text) {
        return new NameFilter(
                schema == null ? List.of() : List.of(schema), text == null ? List.of() : List.of(text), Match.CONTAINS);
    }

    public boolean picksAll() {
        return schemas.isEmpty() && names.isEmpty();
    }

    public boolean picks(ObjectName object) {
        return anyMatches(schemas, object.schema(), match == Match.EXACT ? Match.EXACT : Match.ANY_CASE)
                && anyMatches(names, object.name(), match);
    }

    private static boolean anyMatches(List<String> wanted, String name, Match match) {
        for (String each : wanted) {
            boolean matches = switch (match) {
                case EXACT -> name.equals(each);
                case ANY_CASE -> name.equalsIgnoreCase(each);
                case CONTAINS -> name.toLowerCase(Locale.ROOT).contains(each.toLowerCase(Locale.ROOT));
            };
            if (matches) {
                return true;
            }
        }
        return wanted.isEmpty();
    }
}
