package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.sqlguard.internal.contents.Finding;
import dev.porthole.sqlguard.internal.relation.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored column that a value is taken from.
 *
 * @param finding what the column's sample says of it
 * @param sample where a later find in the column is noted; null if it was not sampled
 * @param path the keys that lead from the column's document to the value, outermost first
 */
public record Origin(
        String column, Finding finding, @Nullable Sample sample, List<String> path) {
    static Origin unsampled(String column) {
        return new Origin(column, Finding.NOTHING, null, List.of());
    }

    Origin at(List<String> keys) {
        return new Origin(
                column,
                finding,
                sample,
                Stream.concat(path.stream(), keys.stream()).toList());
    }

    /** Whether its sample was wanted and could not be had. */
    boolean isUnknown() {
        return sample != null && sample.hasFailed(column);
    }
}
