package dev.porthole.sqlguard.internal.lineage;

import static java.util.Objects.requireNonNull;

import dev.porthole.sqlguard.internal.parse.Query;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Traces a common table expression when it is first used, and a recursive one until nothing more changes. */
final class CommonTableTracer {
    private final Trace trace;
    private final QueryTracer queries;
    private final Map<Integer, Binding> bindings = new HashMap<>();
    private final Deque<Binding> inProgress = new ArrayDeque<>();

    private static final class Binding {
        private final Query.CommonTable table;
        private final Scope scope;
        private @Nullable List<Column> columns;

        Binding(Query.CommonTable table, Scope scope) {
            this.table = table;
            this.scope = scope;
        }
    }

    /** Unwinds a first attempt, once the expression turns out to use itself. */
    private static final class Recursion extends RuntimeException {
        private static final long serialVersionUID = 1;

        Recursion() {
            super(null, null, false, false);
        }
    }

    CommonTableTracer(Trace trace, QueryTracer queries) {
        this.trace = trace;
        this.queries = queries;
    }

    void declare(List<Query.CommonTable> tables, Scope outer) {
        // With no scope here, outer names stay unresolved, and the trace checks those at its end.
        Scope scope = trace.has(Trait.COMMON_TABLES_RESOLVED_AT_USE) ? Scope.EMPTY : outer;
        tables.forEach(table -> bindings.put(table.id(), new Binding(table, scope)));
    }

    List<Column> columns(int id) {
        Binding binding = requireNonNull(bindings.get(id));
        if (inProgress.contains(binding) && !binding.equals(inProgress.peek())) {
            throw new Untraceable("its WITH queries use each other");
        }
        if (binding.columns != null) {
            return binding.columns;
        }
        if (inProgress.contains(binding)) {
            throw new Recursion();
        }
        inProgress.push(binding);
        try {
            binding.columns = traced(binding, binding.table.query());
        } catch (Recursion recursion) {
            binding.columns = fixedPoint(binding);
        }
        inProgress.pop();
        return binding.columns;
    }

    private List<Column> fixedPoint(Binding binding) {

        List<Column> columns;
        try {
            columns = traced(binding, anchor(binding.table.query()));
        } catch (Recursion recursion) {
            throw new Untraceable("a WITH query begins with itself");
        }
        List<Column> first = columns;
        while (!columns.equals(binding.columns)) {
            binding.columns = columns;
            columns = queries.stacked(columns, traced(binding, binding.table.query()));
        }
        return trace.has(Trait.CUTS_RECURSIVE_ROWS) ? cutToFit(first, columns) : columns;
    }

    /** A column whose later rows are not of the same kind as its first may be too narrow for them. */
    private List<Column> cutToFit(List<Column> first, List<Column> all) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < all.size(); index++) {
            Taint start = first.get(index).taint();
            Taint taint = all.get(index).taint();
            boolean fits = !taint.isSensitive()
                    || (start.form() == taint.form() && start.label().equals(taint.label()));
            String use = "in a recursive query's column that begins with something else";
            columns.add(fits ? all.get(index) : all.get(index).with(trace.rule().unlisted(List.of(taint), use)));
        }
        return columns;
    }

    private List<Column> traced(Binding binding, Query query) {
        return Column.renamed(queries.columns(query, binding.scope), binding.table.columns());
    }

    private static Query anchor(Query query) {
        if (query instanceof Query.Combined combined) {
            return anchor(combined.branches().get(0));
        } else if (query instanceof Query.Ordered ordered) {
            return anchor(ordered.query());
        } else if (query instanceof Query.Limited limited) {
            return anchor(limited.query());
        } else if (query instanceof Query.With with) {
            return new Query.With(with.tables(), anchor(with.query()));
        }
        return query;
    }
}
