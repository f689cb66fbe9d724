package dev.porthole.sqlguard.internal.parse;

/** The constructs that a query's shape spells as calls, so that no engine's own syntax reaches the parser. */
public enum Marker {
    /** Values in parentheses. */
    ROW,
    /** The elements of an array. */
    ARRAY,
    /** The rows of {@code VALUES}. */
    VALUES,
    /** The type that the value before it is cast to. */
    CAST,
    /** What stands in brackets after a value. */
    SUBSCRIPT,
    /** What {@code = ANY} looks in. */
    ELEMENTS,
    EXISTS,
    /** A window: what it is partitioned by, its {@link #ORDER} and its frame. */
    KEYS,
    /** What a window or an aggregate is ordered by. */
    ORDER,
    /** What decides which rows count, or how many: a {@code FILTER}, a frame, a {@code TOP} or a {@code LIMIT}. */
    CONDITION,
    /** {@code (value).*}, which stands for any number of columns. */
    EXPANSION,
    /** {@code FOR JSON} or {@code FOR XML}, which make one cell of a whole result. */
    DOCUMENT,
    /** The aggregate, the column that it is spread by, and the new columns. */
    PIVOT,
    /** The new column of values, the new column of names, and the columns that they replace. */
    UNPIVOT,
    /** Anything else that is worked out from its parts. */
    OTHER;

    static final String PREFIX = "x_";

    private final String opening = PREFIX + name() + "(";

    String opening() {
        return opening;
    }
}
