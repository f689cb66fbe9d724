package dev.porthole.sqlguard.internal.query;

import dev.porthole.core.names.NameWords;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what a failed query has borrowed from another engine's SQL. */
public final class Corrections {
    private static final Pattern CALL = Pattern.compile("\\b(\\w++)\\s*+\\(");
    private static final int MOST = 3;

    private Corrections() {}

    /** What to write instead. {@code sql} has no literals or comments, so that a word in it is code. */
    public static List<String> of(Hints hints, String sql, String error) {
        Stream<String> syntax = Stream.of(Hints.Idiom.values())
                .filter(idiom -> idiom.pattern.matcher(sql).find())
                .flatMap(idiom -> Stream.ofNullable(hints.correction(idiom)));
        // A function is blamed only when the engine complains of it, since users define their own.
        Stream<String> functions = CALL.matcher(sql)
                .results()
                .map(call -> call.group(1).toLowerCase(Locale.ROOT))
                .distinct()
                .flatMap(name -> Stream.of(Hints.Job.values())
                        .filter(job -> job.names.matcher(name).matches() && isBlamed(name, error))
                        .map(hints::call)
                        .filter(call -> !call.toLowerCase(Locale.ROOT).startsWith(name + "("))
                        .map(call -> call + ", not " + name + "()"));
        return Stream.concat(syntax, functions).limit(MOST).toList();
    }

    private static boolean isBlamed(String function, String error) {
        return NameWords.mentions(error, function) && NameWords.mentions(error, "function");
    }
}
