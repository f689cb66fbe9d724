package dev.porthole.sqlguard.internal.relation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.porthole.sqlguard.internal.jdbc.ResultMasks;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A recheck that selects the probes of some relations, and compares them with what they were. */
public record StampRecheck(String sql, List<String> expected) implements ResultMasks.Recheck {
    public StampRecheck(List<Relation> relations) {
        this(
                stamps(relations).map(Relation.Stamp::probe).collect(joining(", ", "SELECT ", "")),
                stamps(relations).flatMap(stamp -> stamp.expected().stream()).toList());
    }

    private static Stream<Relation.Stamp> stamps(List<Relation> relations) {
        return relations.stream().map(relation -> requireNonNull(relation.stamp()));
    }

    @Override
    public boolean holds(ResultSet result) throws SQLException {
        boolean same = result.next();
        for (int index = 0; same && index < expected.size(); index++) {
            same = expected.get(index).equals(result.getString(index + 1));
        }
        return same;
    }
}
