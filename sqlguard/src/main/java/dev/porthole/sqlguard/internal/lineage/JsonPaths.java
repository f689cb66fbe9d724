package dev.porthole.sqlguard.internal.lineage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the ways to write a path into a document, as its keys. Array indexes are left out. */
final class JsonPaths {
    /** SQLite splices a bare key into a path, so quotes and brackets in one would be syntax. */
    private static final Pattern KEY = Pattern.compile("[\\p{L}\\p{N}_ .:@$/-]+");

    private static final Pattern ROOT = Pattern.compile("\\s*(?:(?:lax|strict)\\s+)?\\$");
    private static final Pattern STEP =
            Pattern.compile("\\.([\\p{L}\\p{N}_]+)|\\.\"([^\"\\\\]*)\"|\\[(?:\\*|[0-9]+|last|#-[0-9]+)]");

    private JsonPaths() {}

    /** {@code $.a[0]."b c"}. Empty if it has a wildcard for keys, a filter or a method. */
    static Optional<List<String>> ofPath(String path) {
        Matcher root = ROOT.matcher(path);
        if (!root.lookingAt()) {
            return Optional.empty();
        }
        List<String> keys = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int next = root.end(); next < path.length(); next = step.end()) {
            if (!step.region(next, path.length()).lookingAt()) {
                return Optional.empty();
            }
            Stream.of(step.group(1), step.group(2)).filter(Objects::nonNull).forEach(keys::add);
        }
        return Optional.of(keys);
    }

    static Optional<List<String>> ofKey(String key) {
        if (!KEY.matcher(key).matches()) {
            return Optional.empty();
        }
        return Optional.of(key.strip().matches("-?[0-9]+") ? List.of() : List.of(key));
    }

    /** What follows an arrow, which is a key in PostgreSQL, a path in MySQL, and either in SQLite. */
    static Optional<List<String>> ofKeyOrPath(String text) {
        boolean isPath = text.equals("$") || text.startsWith("$.") || text.startsWith("$[") || text.startsWith("$*");
        return isPath ? ofPath(text) : ofKey(text);
    }

    /** PostgreSQL's {@code {a,0,b}}. */
    static Optional<List<String>> ofArray(String text) {
        if (!text.startsWith("{") || !text.endsWith("}")) {
            return Optional.empty();
        }
        String inside = text.substring(1, text.length() - 1);
        return joined(
                inside.isBlank()
                        ? Stream.empty()
                        : Arrays.stream(inside.split(",", -1)).map(key -> ofKey(key.strip())));
    }

    static Optional<List<String>> joined(Stream<Optional<List<String>>> steps) {
        List<Optional<List<String>>> all = steps.toList();
        return all.stream().allMatch(Optional::isPresent)
                ? Optional.of(all.stream()
                        .flatMap(step -> step.orElseThrow().stream())
                        .toList())
                : Optional.empty();
    }

    /** Whether one path may lead to the other's value, or into it. */
    static boolean leadsTo(List<String> outer, List<String> inner) {
        List<String> start = comparable(outer);
        List<String> whole = comparable(inner);
        return start.size() <= whole.size() && whole.subList(0, start.size()).equals(start);
    }

    /** The text may have had its case changed, and an engine may read what begins like a number as an index. */
    private static List<String> comparable(List<String> path) {
        return path.stream()
                .filter(key -> !key.isEmpty() && (Character.isLetter(key.charAt(0)) || key.charAt(0) == '_'))
                .map(key -> key.toLowerCase(Locale.ROOT))
                .toList();
    }
}
