package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.sqlguard.internal.parse.Term;
import dev.porthole.sqlguard.internal.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What an engine might name an expression after. */
final class ImplicitNames {
    private static final Set<String> SQLITE_HINTS = Set.of("LIKELY", "UNLIKELY", "LIKELIHOOD");

    private ImplicitNames() {}

    static List<Name> of(Term term) {
        List<Name> names = new ArrayList<>();
        List<Term> inner = List.of();
        if (term instanceof Term.Reference reference) {
            names.add(reference.name().last());
        } else if (term instanceof Term.Star star && star.table().size() > 0) {
            names.add(star.table().last());
        } else if (term instanceof Term.Call call) {
            names.add(call.function().last());
            inner = isPlannerHint(call) ? call.arguments() : inner;
        } else if (term instanceof Term.Choice choice) {
            inner = choice.otherwise();
        } else if (term instanceof Term.Cast || term instanceof Term.Suffixed) {
            inner = term.parts();
        }
        inner.forEach(part -> names.addAll(of(part)));
        return names;
    }

    /** SQLite looks straight through these. */
    static boolean isPlannerHint(Term.Call call) {
        return SQLITE_HINTS.contains(call.function().last().key());
    }
}
