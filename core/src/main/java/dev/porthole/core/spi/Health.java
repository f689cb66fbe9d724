package dev.porthole.core.spi;

import dev.porthole.core.names.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of a server and of the call's database, as far as the login may see it. What could not be read is null.
 *
 * @param sessions other sessions that are working, or are inside a transaction
 * @param notes what is missing, and the grant that would show it
 */
public record Health(
        @Nullable String version,
        @Nullable Long sizeBytes,
        @Nullable Connections connections,
        @Nullable List<Activity> sessions,
        @Nullable List<TableSize> tables,
        @Nullable List<UnusedIndex> unusedIndexes,
        @Nullable List<MissingIndex> missingIndexes,
        List<String> notes) {
    /** How many connections the server has, and how many it takes. */
    public record Connections(long open, long limit) {}

    /**
     * What one session is doing.
     *
     * @param seconds the age of its transaction, or else of its statement
     * @param blockedBy the ids of the sessions that it waits for
     * @param sql its current or last statement, literals and all
     */
    public record Activity(
            long id,
            @Nullable String login,
            @Nullable String database,
            @Nullable String state,
            long seconds,
            List<Long> blockedBy,
            @Nullable String sql) {}

    /** A table's estimated rows, and its size with its indexes. */
    public record TableSize(ObjectName table, @Nullable Long rows, long bytes) {}

    /** An index that enforces nothing, and that no query has read since the server began counting. */
    public record UnusedIndex(
            ObjectName table, String index, @Nullable Long bytes) {}

    /** A table that an index would probably help, and the columns for it if they are known. */
    public record MissingIndex(ObjectName table, @Nullable String columns, String reason) {}
}
