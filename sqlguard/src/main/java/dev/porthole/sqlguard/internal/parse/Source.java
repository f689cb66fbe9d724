package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Name;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.List;

/** Something in a {@code FROM} clause. */
public sealed interface Source {
    /** A table, a view or a synonym. */
    record Stored(QualifiedName name) implements Source {}

    /** A use of the {@link Query.CommonTable} with this id. */
    record Common(int id, Name name) implements Source {}

    /** A subquery, lateral or not. */
    record Derived(Query query) implements Source {}

    /** A function that gives rows. */
    record Generated(Term call) implements Source {}

    /** A source under another name, and perhaps with other names for its first columns. */
    record Aliased(Source source, Name alias, List<Name> columns) implements Source {}

    /** A join of any kind. An outer one keeps the rows of a side that its condition does not hold for. */
    record Joined(
            Source left,
            Source right,
            boolean keepsLeft,
            boolean keepsRight,
            boolean natural,
            List<Name> using,
            List<Term> on)
            implements Source {}

    /** A {@link Marker#PIVOT} or {@link Marker#UNPIVOT} of a source. */
    record Pivoted(Source source, Term.Marked pivot) implements Source {}
}
