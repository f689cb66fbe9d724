package dev.porthole.sqlguard.internal.lineage;

import java.util.EnumSet;
import java.util.Set;

/**
 * What a built-in function does, as far as the masks care. This is the whole list of what may be applied to sensitive data;
 * each engine's {@link Semantics} says which of its functions are which.
 */
public enum Operation {
    CHANGE_CASE,
    /** Of white space, or of the characters in its other argument. */
    TRIM,
    /** {@code (text, from, to)}, of a whole string or character by character. */
    REPLACE,
    /** {@code (text, pattern, replacement[, flags])}. */
    REGEX_REPLACE,
    /** {@code (text, pattern)}, giving what matches. */
    REGEX_EXTRACT,
    LENGTH,
    BYTE_LENGTH,
    LEFT,
    RIGHT,
    /** {@code (text, start[, length])}, counting from 1. */
    SUBSTRING,
    /** As {@link #SUBSTRING} with numbers, and as {@link #REGEX_EXTRACT} with a text. */
    SUBSTRING_OR_REGEX,
    /** {@code (text, separator, number)}, giving that piece. */
    SPLIT_PART,
    /** {@code (text, separator, count)}, giving that many pieces, from the end if it is negative. */
    SUBSTRING_INDEX,
    /** {@code (text, start, length, replacement)}. */
    STUFF,
    /** {@code (sought, text)}. */
    POSITION,
    /** {@code (text, sought)}. */
    INSTR,
    /** {@code (text, prefix)}. */
    STARTS_WITH,
    /** {@code (text, pattern[, flags])}. */
    REGEX_TEST,
    /** Any other test of a text or a document against literals. */
    SEARCH,
    CONCAT,
    REVERSE,
    /** A hash or an encoding of one value, which cannot fail. */
    DIGEST,
    /** {@code (type, value)}. */
    CONVERT,
    COALESCE,
    /** As {@link #COALESCE}, but it converts the rest to the type of its first argument, which may cut them. */
    COALESCE_AS_FIRST,
    IS_NULL,
    NULLIF,
    /** {@code (test, then, else)}. */
    IF,
    /** {@code (document, path)}. */
    JSON_PATH,
    /** {@code (document, key, key, …)}. */
    JSON_KEY_PATH,
    JSON_UNQUOTE,
    /** The same document with other white space. */
    JSON_FORMAT,
    /** The type, size or validity of a document, or of what a path leads to. */
    JSON_MEASURE,
    JSON_KEYS,
    /** A row for each element of an array. */
    ELEMENTS,
    /** {@code (document[, path])}: a row for each member, whose first column is named {@code key}. */
    MEMBERS,
    /** {@code (document, path)}, giving rows whose columns the query defines from what is below the path. */
    JSON_TABLE,
    // From here on, they read more rows than one.
    COUNT,
    /** {@code min} or {@code max}. */
    EXTREME,
    /** An aggregate that puts its values into one text or array. */
    COLLECT,
    /** The value of another row, such as {@code lag} gives. */
    PICK;

    private static final Set<Operation> GIVE_TEXT = EnumSet.of(
            CHANGE_CASE, TRIM, REPLACE, REGEX_REPLACE, LEFT, RIGHT, SUBSTRING, SPLIT_PART, STUFF, CONCAT, REVERSE);

    boolean readsOtherRows() {
        return compareTo(COUNT) >= 0;
    }

    boolean givesText() {
        return GIVE_TEXT.contains(this);
    }
}
