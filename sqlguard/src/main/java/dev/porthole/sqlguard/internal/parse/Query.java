package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. */
public sealed interface Query {
    /** One {@code SELECT}. Its {@code conditions} are {@code WHERE}, {@code HAVING} and the windows that it names. */
    record Select(
            List<Item> items,
            boolean distinct,
            List<Source> from,
            @Nullable Term where,
            List<Term> groupBy,
            List<Term> conditions,
            List<Term> orderBy)
            implements Query {}

    /** One entry of a select list. */
    record Item(Term term, @Nullable Name alias) {}

    /** Rows written out. */
    record Values(List<Term> rows) implements Query {}

    /** A set operation. The first operator stands between the first two branches, and so on. */
    record Combined(List<Query> branches, List<Operator> operators) implements Query {}

    /** How a branch is combined with those before it. */
    enum Operator {
        UNION_ALL,
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** An ordering that sees only the outputs of its query. */
    record Ordered(Query query, List<Term> orderBy) implements Query {}

    /** A query with limits on its rows, or with a {@link Marker#DOCUMENT} among them. */
    record Limited(Query query, List<Term> limits) implements Query {}

    /** A query with common table expressions. */
    record With(List<CommonTable> tables, Query query) implements Query {}

    /** A common table expression. Its {@code id} is unique in the statement. */
    record CommonTable(int id, List<Name> columns, Query query) {}
}
