package dev.porthole.sqlguard.internal.lineage;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.sqlguard.internal.parse.Marker;
import dev.porthole.sqlguard.internal.parse.Query;
import dev.porthole.sqlguard.internal.parse.Term;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import java.util.List;
import java.util.function.Consumer;

/** Works out what an expression has to do with sensitive data. */
final class TermTracer {

    private final Trace trace;
    private final ReferenceTracer references;
    private final QueryTracer queries;
    private final MaskRule rule;
    private final CallTracer calls;
    private final ComparisonTracer comparisons;
    private final TextFunctions texts;
    private final JsonTracer json;

    TermTracer(Trace trace, QueryTracer queries) {
        this.trace = trace;
        this.queries = queries;
        this.references = new ReferenceTracer(trace, this);
        this.rule = trace.rule();
        this.calls = new CallTracer(trace, this);
        this.comparisons = new ComparisonTracer(trace, this);
        this.texts = new TextFunctions(rule, trace.constants(), trace.semantics());
        this.json = new JsonTracer(trace);
    }

    CallTracer calls() {
        return calls;
    }

    ComparisonTracer comparisons() {
        return comparisons;
    }

    TextFunctions texts() {
        return texts;
    }

    JsonTracer json() {
        return json;
    }

    Taint taint(Term term, Scope scope) {
        trace.sources().spend(1);
        if (term instanceof Term.Reference reference) {
            return trace.sources().touch(references.reference(reference.name(), scope));
        } else if (term instanceof Term.Literal literal) {
            return literal(literal);
        } else if (term instanceof Term.Star star) {
            return trace.sources().touch(Taint.computed(Column.taints(expand(star, scope))));
        } else if (term instanceof Term.Subquery subquery) {
            List<Column> columns = row(subquery, scope);
            return columns.size() == 1 && !Column.hasRun(columns)
                    ? columns.get(0).taint()
                    : Taint.oneOf(Column.taints(columns));
        } else if (term instanceof Term.Call call) {
            return calls.call(call, scope);
        } else if (term instanceof Term.Cast cast) {
            return texts.cast(cast, taint(cast.value(), scope));
        } else if (term instanceof Term.Suffixed suffixed) {
            return suffixed(suffixed, scope);
        } else if (term instanceof Term.Chain chain) {
            return chain(chain, scope);
        } else if (term instanceof Term.Choice choice) {
            return choice(choice, scope);
        } else if (term instanceof Term.Equality equality) {
            return comparisons.equality(equality, scope);
        } else if (term instanceof Term.Comparison comparison) {
            return comparisons.comparison(comparison.left(), comparison.operator(), comparison.right(), scope);
        } else if (term instanceof Term.Marked marked) {
            return marked(marked, scope);
        }
        return rule.unlisted(taints(term.parts(), scope), "as a truth value");
    }

    List<Taint> taints(List<Term> terms, Scope scope) {
        return terms.stream().map(term -> taint(term, scope)).toList();
    }

    /** One entry of a select list that is not a star. */
    Column output(Query.Item item, Scope scope) {
        Taint taint = item.alias() == null
                ? rule.lookups().inColumnName(() -> taint(item.term(), scope))
                : taint(item.term(), scope);
        taint = taint.form() == Taint.Form.LITERAL ? taint.indirect() : taint;
        if (expands(item.term())) {
            return Column.run(Taint.computed(List.of(taint)));
        }
        if (item.term() instanceof Term.Reference reference) {
            if (item.alias() != null
                    && !scope.meaning(reference.name(), trace.sources()).isFound()) {
                // It may be a keyword that is not known here, before a column that was taken for its alias.
                trace.noteUnresolved(item.alias());
            }
            return Column.named(
                    requireNonNullElse(item.alias(), reference.name().last()), taint);
        }
        return item.alias() == null
                ? new Column(Column.Shape.UNNAMED, ImplicitNames.of(item.term()), taint)
                : Column.named(item.alias(), taint);
    }

    /** The values of a row, of which a single value is one. */
    List<Column> row(Term term, Scope scope) {
        if (term instanceof Term.Subquery subquery) {
            return queries.columns(subquery.query(), scope).stream()
                    .map(column ->
                            column.with(column.taint().fromSubquery().unpaired().indirect()))
                    .toList();
        }
        List<Term> parts = term instanceof Term.Marked row && row.marker() == Marker.ROW ? row.parts() : List.of(term);
        return parts.stream()
                .map(part -> new Column(
                        part instanceof Term.Star || expands(part) ? Column.Shape.RUN : Column.Shape.UNNAMED,
                        ImplicitNames.of(part),
                        taint(part, scope)))
                .toList();
    }

    List<Column> expand(Term.Star star, Scope scope) {
        List<Scope.Table> tables = star.table().size() == 0 ? scope.tables() : scope.tablesCalled(star.table());
        if (tables.isEmpty() && star.table().size() > 0) {
            throw new Untraceable("it is not clear what '" + star.table() + "' refers to");
        }
        List<Column> columns = tables.stream()
                .flatMap(table -> table.visibleColumns().stream())
                .toList();
        return tables.size() == 1 ? columns : List.of(Column.run(Taint.oneOf(Column.taints(columns))));
    }

    private static Taint literal(Term.Literal literal) {
        if (literal.slot() == Term.Literal.NO_SLOT) {
            return literal.kind() == Term.Literal.Kind.NULL ? Taint.NULL : Taint.CLEAR;
        }
        return Taint.literal(
                literal.kind() == Term.Literal.Kind.TEXT ? ValueType.TEXT : ValueType.NUMBER, literal.slot());
    }

    private Taint chain(Term.Chain chain, Scope scope) {
        List<Term> parts = chain.parts();
        List<Taint> taints = taints(parts, scope);
        if (chain.operators().stream().allMatch(trace.semantics()::concatenates) && joinsOnlyText(taints)) {
            return texts.concatenated(parts, taints);
        }
        Taint result = taints.get(0);
        for (int index = 1; index < parts.size(); index++) {
            String operator = chain.operators().get(index - 1);
            List<Taint> both = List.of(result, taints.get(index));
            if (JsonTracer.isPathOperator(operator)) {
                result = json.step(result, operator, parts.get(index), taints.get(index));
            } else if (trace.semantics().concatenates(operator) && joinsOnlyText(both)) {
                result = Taint.computed(both).typed(ValueType.TEXT);
            } else {
                result = rule.unlisted(both, operator.isEmpty() ? "in this expression" : "with " + operator);
            }
        }
        return result;
    }

    /** Where a text is converted to the type of what it meets, the operator that joins texts may add numbers. */
    private boolean joinsOnlyText(List<Taint> parts) {
        return !trace.has(Trait.CONVERTS_TO_COMBINE) || parts.stream().allMatch(part -> part.type() == ValueType.TEXT);
    }

    /** A choice by clear tests only picks among its results. */
    private Taint choice(Term.Choice choice, Scope scope) {
        Taint tests = rule.unlisted(taints(choice.tests(), scope), "as the test of a CASE");
        Taint any = Taint.NULL;
        for (int index = 0; index < choice.results().size(); index++) {
            Term result = choice.results().get(index);
            Scope where =
                    index < choice.tests().size() ? given(choice.tests().get(index), List.of(result), scope) : scope;
            any = rule.either(any, taint(result, where));
        }
        return tests.isSensitive() ? tests : any.indirect();
    }

    /** The scope for terms that count only where a condition holds, which may fix the key of their row. */
    private Scope given(Term condition, List<Term> terms, Scope scope) {
        FixedKeys fixed = FixedKeys.where(condition, scope, trace);
        return !fixed.isEmpty() && terms.stream().allMatch(this::readsOneRow)
                ? scope.map(columns -> fixed.narrow(columns, trace.sources()))
                : scope;
    }

    private boolean readsOneRow(Term term) {
        trace.sources().spend(1);
        if (term instanceof Term.Call call) {
            Operation operation = calls.operationOf(call);
            if (operation == null || operation.readsOtherRows()) {
                return false;
            }
        }
        return !(term instanceof Term.Subquery) && term.parts().stream().allMatch(this::readsOneRow);
    }

    private Taint suffixed(Term.Suffixed suffixed, Scope scope) {
        Term value = suffixed.value();
        List<Term> inside = suffixed.suffix().parts();
        if (suffixed.has(Marker.SUBSCRIPT) && inside.size() == 1) {
            return json.step(taint(value, scope), "->", inside.get(0), taint(inside.get(0), scope));
        }
        int extremes = trace.bareColumns().mark();
        boolean filters = suffixed.has(Marker.CONDITION) && value instanceof Term.Call;
        Taint taint = taint(value, filters ? given(inside.get(0), value.parts(), scope) : scope);
        if (suffixed.has(Marker.KEYS)) {
            trace.bareColumns().excuseWindow(value, extremes);
        }
        Taint suffix = taint(suffixed.suffix(), scope);
        return suffixed.has(Marker.KEYS) || suffixed.has(Marker.ORDER) || suffixed.has(Marker.CONDITION)
                ? taint
                : rule.unlisted(List.of(taint, suffix), "in this expression");
    }

    private Taint marked(Term.Marked marked, Scope scope) {
        if (marked.marker() == Marker.KEYS || marked.marker() == Marker.ORDER) {
            // MySQL looks among the aliases first.
            keys(
                    marked.parts(),
                    scope.withAliases(scope.aliases(), true),
                    marked.marker() == Marker.ORDER ? rule::order : rule::group);
            return Taint.NULL;
        }
        List<Taint> parts = taints(marked.parts(), scope);
        if (marked.marker() == Marker.CONDITION) {
            parts.forEach(rule::condition);
            return Taint.NULL;
        }
        if (marked.marker() == Marker.ELEMENTS
                && parts.size() == 1
                && parts.get(0).isStored()) {
            return parts.get(0).unpaired();
        }
        return marked.marker() == Marker.EXISTS ? Taint.CLEAR : rule.unlisted(parts, "in this expression");
    }

    private void keys(List<Term> keys, Scope scope, Consumer<Taint> check) {
        for (Term key : keys) {
            if (key instanceof Term.Marked row && row.marker() == Marker.ROW) {
                keys(row.parts(), scope, check);
            } else {
                check.accept(taint(key, scope));
            }
        }
    }

    private static boolean expands(Term term) {
        return term instanceof Term.Suffixed suffixed && suffixed.has(Marker.EXPANSION);
    }
}
