package dev.porthole.sqlguard.internal.lineage;

import static java.util.Objects.requireNonNull;

import dev.porthole.core.names.ObjectName;
import dev.porthole.sqlguard.internal.sql.Name;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a name can mean at one level of a query. Where the engine's choice is not certain, a name is taken to mean all that
 * it might.
 *
 * @param aliases the outputs of the select list, which some engines let other clauses use
 * @param aliasesCompete whether an alias may win over a table's column, and not only stand in for a missing one
 * @param permeable whether the engine may see only some of these tables, and so look further out
 */
record Scope(
        @Nullable Scope outer, List<Table> tables, List<Column> aliases, boolean aliasesCompete, boolean permeable) {
    static final Scope EMPTY = new Scope(null, List.of(), List.of(), false, false);

    /** A source by the name that qualifies its columns. One that the catalog does not show is {@code unseen}. */
    record Table(
            @Nullable Name alias,
            List<Column> columns,
            @Nullable ObjectName unseen) {
        Table(@Nullable Name alias, List<Column> columns) {
            this(alias, columns, null);
        }

        Table with(List<Column> others) {
            return new Table(alias, others, unseen);
        }

        List<Column> visibleColumns() {
            return columns.stream()
                    .filter(column -> column.shape() != Column.Shape.HIDDEN)
                    .toList();
        }

        boolean isCalled(Name name) {
            return alias != null && alias.mayBe(name);
        }
    }

    /** What a name may be, and how well it is known to be that. */
    static final class Meaning {
        private Taint taint = Taint.NULL;
        private boolean found;
        private boolean named;
        private boolean certain;

        Taint taint() {
            return found ? taint : Taint.CLEAR;
        }

        /** Whether there is a column that it could be. */
        boolean isFound() {
            return found;
        }

        /** Whether there is a column that is known to have this name. */
        boolean isNamed() {
            return named;
        }

        boolean isCertain() {
            return certain;
        }

        private void add(Taint possible) {
            taint = taint.or(possible);
            found = true;
        }
    }

    Scope inner(List<Table> innerTables) {
        return new Scope(this, innerTables, List.of(), false, false);
    }

    Scope withAliases(List<Column> outputs, boolean compete) {
        return new Scope(outer, tables, outputs, compete, permeable);
    }

    Scope asPermeable() {
        return new Scope(outer, tables, aliases, aliasesCompete, true);
    }

    /** The same, with each list of columns changed, at every level. */
    Scope map(UnaryOperator<List<Column>> change) {
        return new Scope(
                outer == null ? null : outer.map(change),
                tables.stream()
                        .map(table -> table.with(change.apply(table.columns())))
                        .toList(),
                change.apply(aliases),
                aliasesCompete,
                permeable);
    }

    Meaning meaning(QualifiedName reference, Sources sources) {
        Meaning meaning = new Meaning();
        for (Scope level = this; level != null && !meaning.certain; level = level.outer) {
            level.look(reference, sources, meaning);
        }
        return meaning;
    }

    /** The tables that a qualifier may mean, innermost first. */
    List<Table> tablesCalled(QualifiedName qualifier) {
        List<Table> found = new ArrayList<>();
        boolean certain = false;
        for (Scope level = this; level != null && !certain; level = level.outer) {
            for (Table table : level.tables) {
                if (table.isCalled(qualifier.last())) {
                    found.add(table);
                    certain |= !level.permeable && isSurely(table, qualifier);
                }
            }
        }
        return found;
    }

    /** With a schema before it, a name passes over an alias, and which of the two a table has is not kept. */
    private static boolean isSurely(Table table, QualifiedName qualifier) {
        return qualifier.size() == 1 && requireNonNull(table.alias()).is(qualifier.last());
    }

    private void look(QualifiedName reference, Sources sources, Meaning meaning) {
        Name name = reference.last();
        boolean qualified = reference.size() > 1;
        List<Table> candidates = qualified
                ? tables.stream()
                        .filter(table -> table.isCalled(reference.parent().last()))
                        .toList()
                : tables;
        boolean named = false;
        for (Table table : candidates) {
            for (Column column : table.columns()) {
                if (column.isNamed(name)) {
                    named = true;
                    meaning.certain |=
                            !permeable && column.name().is(name) && (!qualified || isSurely(table, reference.parent()));
                }
                if (column.isNamed(name) || column.mayBeCalled(name)) {
                    meaning.add(column.taint());
                }
            }
        }
        meaning.named |= named;
        if (!named) {
            candidates.forEach(table -> guess(table, name, sources, meaning));
        }
        if (!qualified && (!named || aliasesCompete)) {
            for (Column alias : aliases) {
                if (alias.isNamed(name) || alias.mayBeCalled(name)) {
                    meaning.add(alias.taint());
                    meaning.named |= alias.isNamed();
                }
            }
        }
    }

    private static void guess(Table table, Name name, Sources sources, Meaning meaning) {
        if (table.unseen() != null) {
            meaning.add(sources.stored().byName(table.unseen(), name.text(), ""));
            meaning.named = true;
            return;
        }
        for (Column column : table.columns()) {
            if (!column.isNamed()) {
                meaning.add(column.taint());
            }
        }
    }
}
