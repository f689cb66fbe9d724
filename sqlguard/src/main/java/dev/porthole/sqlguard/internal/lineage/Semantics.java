package dev.porthole.sqlguard.internal.lineage;

import java.util.OptionalInt;

/**
 * What an engine's SQL does to a value, which the masks must know. Nothing here has a default, so that a new engine has to
 * answer each question.
 */
public interface Semantics {
    Operations operations();

    /** Whether an operator joins texts and does nothing else to them. */
    boolean concatenates(String operator);

    /**
     * How many characters a cast to this type keeps: {@link Integer#MAX_VALUE} for all, and nothing if it is not known to
     * be text. The type is in lower case, as in {@code varchar(20)}.
     */
    OptionalInt lengthOfText(String type);

    /** Whether a cast to this type parses a JSON document, and keeps all of it. */
    boolean isDocument(String type);

    /** Whether a text that is compared with a number or a date is read as one, if only by its start. */
    boolean convertsToCompare();

    /** Whether the branches of a {@code CASE} or a {@code UNION} are converted to one type in a way that can fail. */
    boolean convertsToCombine();

    /** Whether the later rows of a recursive query are cut to fit the columns of its first ones. */
    boolean cutsRecursiveRows();

    /** Whether a column beside {@code min} or {@code max} is taken from the row that has the extreme value. */
    boolean picksRowOfExtreme();

    /** A string literal that the engine reads as exactly this text. */
    String literal(String text);

    /** How to get the domain of the email in a column, for a hint. */
    String mailDomainOf(String column);

    /** How to get the first characters of a column, for a hint. */
    String startOf(String column, int characters);

    /** The privilege that lets a login read a view's definition, for a hint. */
    String privilegeToReadViews();

    /** The size in a type such as {@code varchar(20)}, if it has one that is a number. */
    static OptionalInt sizeOf(String type) {
        int open = type.indexOf('(');
        String size = open < 0 ? "" : type.substring(open + 1, Math.max(open + 1, type.indexOf(')')));
        boolean isNumber = !size.isEmpty() && size.length() < 10 && size.chars().allMatch(c -> c >= '0' && c <= '9');
        return isNumber ? OptionalInt.of(Integer.parseInt(size)) : OptionalInt.empty();
    }
}
