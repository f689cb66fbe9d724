package dev.porthole.core.internal.catalog;

import dev.porthole.core.names.NameWords;
import dev.porthole.core.names.NearMisses;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the real names that a wrong one was probably meant to be. */
public final class Suggestions {
    private static final int MOST = 5;
    private static final int SHORTEST_PART = 3;

    private Suggestions() {}

    /**
     * Slips of the hand first, then names that hold the typed one or are held in it. Case and underscores count for
     * nothing, so {@code OrderLines} finds {@code order_lines}.
     */
    public static <T> List<T> nearest(String typed, List<T> known, Function<T, String> nameOf) {
        String wanted = NameWords.squeezed(typed);
        Map<String, List<T>> byName = known.stream()
                .collect(Collectors.groupingBy(
                        each -> NameWords.squeezed(nameOf.apply(each)), LinkedHashMap::new, Collectors.toList()));
        Stream<String> overlapping = byName.keySet().stream()
                .filter(name -> holds(name, wanted) || holds(wanted, name))
                .sorted(Comparator.comparingInt(name -> Math.abs(name.length() - wanted.length())));
        List<String> slips = NearMisses.of(wanted, byName.keySet(), MOST);
        Stream<String> leastSlips = slips.stream()
                .filter(name -> NearMisses.distance(wanted, name) == NearMisses.distance(wanted, slips.get(0)));
        return Stream.concat(leastSlips, overlapping)
                .distinct()
                .flatMap(name -> byName.getOrDefault(name, List.of()).stream())
                .limit(MOST)
                .toList();
    }

    public static String didYouMean(List<String> names) {
        return "Did you mean " + String.join(" or ", names) + "?";
    }

    private static boolean holds(String whole, String part) {
        return part.length() >= SHORTEST_PART && whole.contains(part);
    }
}
