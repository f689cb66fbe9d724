package dev.porthole.core.internal.catalog;

import dev.porthole.core.Engine;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.SqlChecker;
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

/**
 * Finds the names of hidden objects in text. It matches words and does not parse, since a routine's body may be in any
 * language and may build SQL from strings; so it errs towards finding one.
 */
final class HiddenNames {
    private static final String PLACEHOLDER = "<hidden>";
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]++");

    private final SqlChecker checker;
    private final Engine engine;
    private final String database;
    private final Predicate<ObjectName> nameIsShown;
    private final Set<String> words = new HashSet<>();
    private final List<String> phrases = new ArrayList<>();
    private final Set<String> shownNames = new HashSet<>();
    private final Set<String> schemas = new HashSet<>();

    HiddenNames(
            SqlChecker checker,
            Engine engine,
            Catalog catalog,
            Predicate<CatalogObject> isShown,
            Predicate<ObjectName> nameIsShown) {
        this.checker = checker;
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
        String names = checker.withoutKeywords(engine, sql);
        return !removedFrom(names, Set.of()).equals(names)
                || (engine.namesReachOtherDatabases() && namesAnUnlistedOne(sql));
    }

    /**
     * Where SQL can reach other databases, and a catalog lists only what the login has a grant on, a hidden object need
     * not be in the list. So the names in the places of objects are checked against the policy itself.
     */
    private boolean namesAnUnlistedOne(String sql) {
        return !checker.unlistedObjects(engine, sql, new SqlChecker.Listed(database, schemas, shownNames)).stream()
                .allMatch(nameIsShown);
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
