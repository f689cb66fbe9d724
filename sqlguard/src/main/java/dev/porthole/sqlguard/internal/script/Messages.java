package dev.porthole.sqlguard.internal.script;

import static java.util.stream.Collectors.toSet;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds where an engine's own message could begin to quote a stored value: in quotes, in parentheses or as a number. */
final class Messages {
    /** Far more than a failure shows. */
    private static final int LONGEST = 4_000;

    private static final Pattern PART = Pattern.compile("(?s)['\"`(\\[].*?(?:['\"`)\\]](?![^\\s,.;?])|$)|\\S+");
    private static final Pattern PROSE = Pattern.compile("[\\p{L}_]+(?:['/-][\\p{L}_]+)?[,.;:?!]?");
    private static final Pattern WORD = Pattern.compile("[^\\s\\p{Punct}]+");

    private Messages() {}

    /** The message up to its first part that is neither prose nor made of the statement's own words, if it has one. */
    static Optional<String> beforeAnyValue(String message, String statement) {
        String start = message.substring(0, Math.min(message.length(), LONGEST));
        Set<String> used = words(start).collect(toSet());
        Set<String> known = words(statement).filter(used::contains).collect(toSet());
        return PART.matcher(start)
                .results()
                .filter(part -> !PROSE.matcher(part.group()).matches()
                        && !words(part.group()).allMatch(known::contains))
                .findFirst()
                .map(part -> start.substring(0, part.start()));
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).map(word -> word.toLowerCase(Locale.ROOT));
    }
}
