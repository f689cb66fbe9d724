package dev.porthole.sqlguard.internal.catalog;

import dev.porthole.core.spi.catalog.NameFilter;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@link NameFilter} as a condition for the server. It may let more through than the filter does, since engines
 * disagree on the case of letters beyond ASCII; the reader drops the surplus.
 */
public record Where(CatalogQueries engine, NameFilter filter) {

    /** The condition on the expressions that give an object's schema and its name. */
    public Sql on(String schema, String name) {
        NameFilter.Match forSchemas =
                filter.match() == NameFilter.Match.EXACT ? filter.match() : NameFilter.Match.ANY_CASE;
        return Sql.of(
                "{} AND {}", any(name, filter.names(), filter.match()), any(schema, filter.schemas(), forSchemas));
    }

    /** That a statement may name one of the objects. Quoting changes how a name with a quote in it is written. */
    public Sql mayBeNamedIn(String statement) {
        boolean asWritten = filter.names().stream().flatMapToInt(String::chars).noneMatch(c -> "\"'`".indexOf(c) >= 0);
        return any(statement, asWritten ? filter.names() : List.of(), NameFilter.Match.CONTAINS);
    }

    /** The names, if it picks objects by their exact names; otherwise none. */
    public List<String> exactNames() {
        return filter.match() == NameFilter.Match.EXACT ? filter.names() : List.of();
    }

    public boolean picksAll() {
        return filter.picksAll();
    }

    /** Whether the server lets through just what the filter does, so that it can count and page. */
    boolean isPrecise() {
        return Stream.concat(filter.schemas().stream(), filter.names().stream())
                .allMatch(name -> name.chars().allMatch(Where::isAscii));
    }

    private Sql any(String expression, List<String> values, NameFilter.Match match) {
        if (values.isEmpty()) {
            return Sql.of("1 = 1");
        }
        if (match == NameFilter.Match.EXACT) {
            return Sql.of(expression + " IN ({})", Sql.joined(", ", values));
        }
        return engine.like(expression, patterns(values, match == NameFilter.Match.CONTAINS), false);
    }

    public static List<String> patterns(List<String> literals, boolean anywhere) {
        return literals.stream().map(literal -> pattern(literal, anywhere)).toList();
    }

    private static String pattern(String literal, boolean anywhere) {
        StringBuilder pattern = new StringBuilder(anywhere ? "%" : "");
        boolean wild = anywhere;
        for (int i = 0; i < literal.length(); i++) {
            char c = literal.charAt(i);
            if (isAscii(c)) {
                pattern.append("%_![".indexOf(c) >= 0 ? "!" : "").append(Character.toLowerCase(c));
            } else if (!wild) {
                pattern.append('%');
            }
            wild = !isAscii(c);
        }
        return pattern.append(anywhere && !wild ? "%" : "").toString();
    }

    private static boolean isAscii(int character) {
        return character < 0x80;
    }
}
