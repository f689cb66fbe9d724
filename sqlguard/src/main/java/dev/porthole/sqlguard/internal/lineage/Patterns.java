package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.mask.Kind;
import java.util.Set;
import java.util.regex.Pattern;

/** Says what a literal pattern asks of a masked value. What is not recognised here could ask for a part of it. */
final class Patterns {
    static final int OPEN_PHONE_CHARACTERS = 3;

    private static final Set<String> AFTER_AT_SIGN = Set.of(
            "@(.*)",
            "@(.+)",
            "@([^@]*)",
            "@([^@]+)",
            "@.*",
            "@.+",
            "(?<=@).*",
            "(?<=@).+",
            "[^@]*$",
            "[^@]+$",
            "([^@]+)$");
    private static final Set<String> UP_TO_AT_SIGN = Set.of(".*@", ".+@", "[^@]*@", "[^@]+@");
    private static final Set<String> NOT_DIGITS =
            Set.of("\\D", "[^0-9]", "[^\\d]", "[^[:digit:]]", "[^0-9+]", "[^+0-9]", "[^\\d+]", "[^+\\d]");
    private static final Set<String> NOT_ALPHANUMERIC = Set.of(
            "\\s", "\\W", "[^a-zA-Z0-9]", "[^A-Za-z0-9]", "[^0-9A-Za-z]", "[^[:alnum:]]", "[[:space:]]", "[[:punct:]]");
    /** Letters, digits, dots and one list of alternatives, all after the at sign. */
    private static final Pattern DOMAIN_REGEX =
            Pattern.compile("(?:\\^?\\.[*+])?@[\\w.-]*(?:\\([\\w.|-]+\\)[\\w.-]*)?\\$?");

    private static final Pattern SUFFIX_REGEX = Pattern.compile("[.]?[a-zA-Z0-9]+\\$");
    private static final Pattern PHONE_REGEX = Pattern.compile("\\^(?:\\\\[+(]|[0-9 ]){1,3}");
    private static final int LONGEST_REGEX = 1_000;

    private Patterns() {}

    /** Whether a {@code LIKE} pattern can match only one value, as equality would. */
    static boolean isWholeValue(String like) {
        return like.replace("\\_", "").chars().noneMatch(Patterns::isSpecial);
    }

    /** Whether a {@code LIKE} pattern asks only for facts that are open for this value. */
    static boolean asksForOpenFacts(String like, Taint value) {
        int first = 0;
        int end = like.length();
        while (first < end && isWildcard(like.charAt(first))) {
            first++;
        }
        while (end > first && isWildcard(like.charAt(end - 1))) {
            end--;
        }
        if (first == end) {
            return like.equals("%") || like.equals("_%") || TextFunctions.hasOpenLength(value);
        }
        if (like.contains("\\")) {
            return false;
        }
        if (value.isIntact(Kind.EMAIL)) {
            // What ends a value and holds no at sign lies within its domain.
            boolean endsDomain = like.startsWith("%")
                    && like.chars().skip(1).noneMatch(character -> character == '@' || isSpecial(character));
            return like.charAt(first) == '@' || endsDomain;
        }
        return value.isIntact(Kind.PHONE)
                && end <= OPEN_PHONE_CHARACTERS
                && !like.substring(0, end).contains("%");
    }

    /** Whether a test against a regular expression asks only for facts that are open for this value. */
    static boolean regexAsksForOpenFacts(String regex, Taint value) {
        if (regex.length() > LONGEST_REGEX) {
            return false;
        }
        if (value.isIntact(Kind.EMAIL)) {
            return DOMAIN_REGEX.matcher(regex.replace("\\.", ".")).matches()
                    || (regex.startsWith("\\.")
                            && SUFFIX_REGEX.matcher(regex.substring(1)).matches());
        }
        return value.isIntact(Kind.PHONE) && PHONE_REGEX.matcher(regex).matches();
    }

    static boolean matchesDomain(String regex) {
        return AFTER_AT_SIGN.contains(regex)
                || (regex.endsWith("$") && AFTER_AT_SIGN.contains(regex.substring(0, regex.length() - 1)));
    }

    static boolean matchesMailbox(String regex) {
        return UP_TO_AT_SIGN.contains(regex.startsWith("^") ? regex.substring(1) : regex);
    }

    static boolean isPunctuation(String characters) {
        return characters.codePoints().noneMatch(character -> character > '~' || Character.isLetterOrDigit(character));
    }

    /** Whether a regular expression matches nothing but what is punctuation in such a value. */
    static boolean matchesOnlyPunctuation(String regex, Label label) {
        String once = regex.endsWith("+") || regex.endsWith("*") ? regex.substring(0, regex.length() - 1) : regex;
        if (NOT_ALPHANUMERIC.contains(once) || (label.isNumber() && NOT_DIGITS.contains(once))) {
            return true;
        }
        // All of these come before the digits, so no range between two of them holds one.
        boolean isClass = once.length() > 2 && once.startsWith("[") && once.endsWith("]");
        String members = isClass ? once.substring(1, once.length() - 1).replace("\\s", " ") : once;
        return isClass
                ? members.replaceAll("\\\\(?=[ -/])", "").chars().allMatch(member -> member >= ' ' && member <= '/')
                : members.equals("-") || members.equals(" ");
    }

    private static boolean isWildcard(int character) {
        return character == '%' || character == '_';
    }

    /** A bracket begins a set of characters in T-SQL. */
    private static boolean isSpecial(int character) {
        return isWildcard(character) || character == '[' || character == '\\';
    }
}
