package dev.porthole.core.names;

import dev.porthole.core.Engine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name as someone typed it: {@code [[database.]schema.]name}, each part bare or in any engine's quotes.
 *
 * @param text all of it, which may itself be a name that has a dot or a quote in it
 */
public record TypedName(
        String text, @Nullable String database, @Nullable String schema, String name) {
    public static TypedName of(String text, @Nullable String otherwiseSchema) {
        List<String> parts =
                QuotedNames.split(text, '.').stream().map(QuotedNames::unquoted).toList();
        int last = parts.size() - 1;
        if (last > 2 || parts.get(last).isEmpty()) {
            return new TypedName(text, null, otherwiseSchema, text);
        }
        return new TypedName(
                text,
                last < 2 || parts.get(0).isEmpty() ? null : parts.get(0),
                last < 1 || parts.get(last - 1).isEmpty() ? otherwiseSchema : parts.get(last - 1),
                parts.get(last));
    }

    public static List<TypedName> listOf(String commaSeparated, @Nullable String otherwiseSchema) {
        return QuotedNames.split(commaSeparated, ',').stream()
                .filter(text -> !text.isEmpty())
                .map(text -> of(text, otherwiseSchema))
                .toList();
    }

    /** The database that it names, if any. MySQL's schemas are its databases. */
    public @Nullable String databaseOn(Engine engine) {
        return engine.schemaIsDatabase() ? schema : database;
    }

    public boolean couldMean(ObjectName object) {
        return (name.equalsIgnoreCase(object.name()) && (schema == null || schema.equalsIgnoreCase(object.schema())))
                || (!text.equals(name) && text.equalsIgnoreCase(object.name()));
    }
}
