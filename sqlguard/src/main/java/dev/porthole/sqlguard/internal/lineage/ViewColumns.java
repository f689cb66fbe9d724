package dev.porthole.sqlguard.internal.lineage;

import static java.util.Objects.requireNonNull;

import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.relation.Relation;
import dev.porthole.sqlguard.internal.sql.Name;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the definition of a view or a function, to say what each of its columns takes from the tables behind it. */
final class ViewColumns {
    private final Sources sources;
    private final Set<Relation> unsampledBehind = new HashSet<>();

    ViewColumns(Sources sources) {
        this.sources = sources;
    }

    /** Whether a view that has been followed has contents which no table's sample covers. */
    boolean needsOwnSample(Relation view) {
        return view.kind() == Relation.Kind.VIEW && unsampledBehind.contains(view);
    }

    /**
     * A table's columns as a definition reads them. A login is often given a view and not the table, and then the view's
     * own sample stands in.
     */
    List<Column> readBy(@Nullable Relation owner, List<Column> columns) {
        if (owner == null || owner.kind() != Relation.Kind.VIEW) {
            return columns;
        }
        List<Column> read = new ArrayList<>();
        for (Column column : columns) {
            Taint taint = column.taint();
            boolean unknown = taint.origin() != null && taint.origin().isForbidden();
            if (unknown || column.shape() == Column.Shape.RUN) {
                unsampledBehind.add(owner);
            }
            read.add(
                    unknown && taint.form() == Taint.Form.TEXT ? column.with(Taint.CLEAR.typed(taint.type())) : column);
        }
        return read;
    }

    /**
     * A taint for each column; empty for what has no definition that can be read, which counts as a table.
     *
     * @param named the relation that the statement names, which is the only one that a note may speak of
     */
    Optional<List<Taint>> inherited(Relation relation, Relation named) {
        int width = relation.attributes().size();
        if (relation.kind() == Relation.Kind.INDEX) {
            List<Column> indexed =
                    sources.table(requireNonNull(relation.target()), null).columns();
            return Optional.of(Collections.nCopies(width, Column.computed(indexed)));
        }
        Optional<TokenList> tokens = sources.definitions().tokens(relation.definition());
        if (tokens.isEmpty()) {
            if (relation.kind() == Relation.Kind.VIEW && !relation.system()) {
                unsampledBehind.add(relation);
                sources.note(subject(relation, named)
                        + " cannot be traced, so only its columns' names and values decide the masks."
                        + " Its definition needs GRANT "
                        + sources.semantics().wording().viewPrivilege() + ".");
            }
            return Optional.empty();
        }
        try {
            List<Column> outputs =
                    new Trace(sources.definitions().query(tokens.get()), sources, relation, false).outputs();
            return Optional.of(
                    width == outputs.size() && !Column.hasRun(outputs)
                            ? Column.taints(outputs)
                            : unaligned(relation, outputs));
        } catch (Untraceable untraceable) {
            if (!new NameScan(tokens.get(), sources, relation).mayReadSensitive()) {
                unsampledBehind.add(relation);
                return Optional.empty();
            }
            // The reason may quote the definition, and with it a name that is hidden.
            String reason = sources.facts().call().policy().hidesObjects() ? "" : " (" + untraceable.getMessage() + ")";
            if (relation.kind() == Relation.Kind.VIEW) {
                sources.note(subject(relation, named) + " is masked whole: it cannot be traced" + reason
                        + ", and may read a sensitive column.");
            }
            Taint masked = Taint.derivedFrom("", "its view cannot be traced, and may read a sensitive column");
            return Optional.of(Collections.nCopies(width, sources.touch(masked)));
        }
    }

    private static String subject(Relation view, Relation named) {
        return (view.equals(named) ? "The view " : "A view behind ")
                + named.name().name();
    }

    /** SQL Server fixes the names of a view's {@code *} when it is made, and fills them by position ever after. */
    private List<Taint> unaligned(Relation view, List<Column> outputs) {
        if (Column.hasRun(outputs)) {
            return Collections.nCopies(view.attributes().size(), Column.computed(outputs));
        }
        List<Taint> taints = new ArrayList<>();
        for (Relation.Attribute attribute : view.attributes()) {
            Taint taint =
                    taints.size() < outputs.size() ? outputs.get(taints.size()).taint() : Taint.CLEAR;
            for (Column output : outputs) {
                taint = output.isNamed(Name.quoted(sources.grammar(), attribute.name()))
                        ? taint.or(output.taint())
                        : taint;
            }
            taints.add(taint);
        }
        return taints;
    }
}
