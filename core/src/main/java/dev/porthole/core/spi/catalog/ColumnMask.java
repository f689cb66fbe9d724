package dev.porthole.core.spi.catalog;

/**
 * How queries treat one column of a table or a view.
 *
 * @param kind what it holds or may hold, such as {@code email}; empty if that is not one kind
 * @param reason a phrase that says why, and holds no value; empty if it is simply shown
 */
public record ColumnMask(String column, Level level, String kind, String reason) {
    /** How much of it is kept from a caller. */
    public enum Level {
        SHOWN,
        /** Shown, though something about it suggests that an owner should look. */
        DOUBTFUL,
        /** Shown but for the sensitive values in it, or for those of its rows whose key is sensitive. */
        PARTLY_MASKED,
        MASKED
    }
}
