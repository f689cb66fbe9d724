package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.sqlguard.internal.contents.Finding;
import dev.porthole.sqlguard.internal.relation.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored column that a value is taken from.
 *
 * @param key its row's key, where a condition has fixed that of a key-value table; or empty
 * @param finding what the column's sample says of it
 * @param sample where a later find in the column is noted; null if it was not sampled
 * @param path the keys that lead from the column's document to the value, outermost first
 */
public record Origin(
        String column,
        String key,
        Finding finding,
        @Nullable Sample sample,
        List<String> path) {
    static Origin unsampled(String column) {
        return new Origin(column, "", Finding.NOTHING, null, List.of());
    }

    Origin at(List<String> keys) {
        return new Origin(
                column,
                key,
                finding,
                sample,
                Stream.concat(path.stream(), keys.stream()).toList());
    }

    /** Whether it could not be sampled, because the login may not read it. */
    boolean isForbidden() {
        return sample != null && sample.isForbidden(column);
    }
}
