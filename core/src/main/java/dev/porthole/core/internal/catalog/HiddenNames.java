package dev.porthole.core.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.Engine;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.names.TypedName;
import dev.porthole.core.spi.catalog.Catalog;
import dev.porthole.core.spi.catalog.CatalogObject;
import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.core.spi.catalog.NameFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the names of hidden objects in text. It goes by words and not by grammar, since a routine's body may be in any
 * language and may build SQL from strings; so it errs towards finding one.
 */
final class HiddenNames {
    private static final String PLACEHOLDER = "<hidden>";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]++");

    private final Engine engine;
    private final String database;
    private final Predicate<ObjectName> nameIsShown;
    private final Set<String> words = new HashSet<>();
    private final List<String> phrases = new ArrayList<>();
    private final Set<String> shownNames = new HashSet<>(Set.of("inserted", "deleted"));
    private final Set<String> schemas = new HashSet<>();

    HiddenNames(Engine engine, Catalog catalog, Predicate<CatalogObject> isShown, Predicate<ObjectName> nameIsShown) {
        this.engine = engine;
        this.database = catalog.database();
        this.nameIsShown = nameIsShown;
        for (Set<Kind> kinds : List.of(Kind.RELATIONS, Kind.ROUTINES)) {
            for (CatalogObject object : catalog.objects(kinds, NameFilter.ALL)) {
                String name = lower(object.name().name());
                schemas.add(lower(object.name().schema()));
                (isShown.test(object) ? shownNames : WORD.matcher(name).matches() ? words : phrases).add(name);
            }
        }
    }

    boolean mayAppearIn(String sql) {
        String names = ReservedWords.blankedIn(engine, sql);
        return !removedFrom(names, Set.of()).equals(names)
                || switch (engine) {
                    case SQLSERVER, MYSQL -> namesAnUnlistedOne(sql);
                    case POSTGRES, SQLITE -> false;
                };
    }

    /**
     * Where SQL can reach other databases, and a catalog lists only what the login has a grant on, a hidden object need
     * not be in the list. So the names that stand where an object is due are held against the policy itself.
     */
    private boolean namesAnUnlistedOne(String sql) {
        Set<String> commonTables =
                References.commonTables(sql).map(HiddenNames::lower).collect(Collectors.toSet());
        Stream<TypedName> due = References.whereAnObjectIsDue(sql)
                .filter(name -> name.schema() != null
                        || name.database() != null
                        || !(shownNames.contains(lower(name.name())) || commonTables.contains(lower(name.name()))));
        Stream<TypedName> elsewhere = References.ofThreeParts(sql)
                .filter(name ->
                        engine == Engine.SQLSERVER && !schemas.contains(lower(String.valueOf(name.database()))));
        return Stream.concat(due, elsewhere).anyMatch(name -> {
            String itsDatabase = requireNonNullElse(name.databaseOn(engine), database);
            String schema = engine == Engine.MYSQL ? itsDatabase : requireNonNullElse(name.schema(), "dbo");
            return !nameIsShown.test(new ObjectName(itsDatabase, schema, name.name()));
        });
    }

    String removedFrom(String text, Set<String> ownNames) {
        String remaining = text;
        String lowered = lower(text);
        for (String phrase : phrases) {
            if (lowered.contains(phrase) && !ownNames.contains(phrase)) {
                remaining = Pattern.compile(phrase, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                        .matcher(remaining)
                        .replaceAll(PLACEHOLDER);
            }
        }
        return WORD.matcher(remaining).replaceAll(found -> {
            String word = lower(found.group());
            return words.contains(word) && !ownNames.contains(word) ? PLACEHOLDER : "$0";
        });
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
