package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.mask.Kind;

/** The forms that would work for a masked column, in the engine's own SQL. */
final class MaskHints {
    private MaskHints() {}

    static String of(Label label, Semantics semantics) {
        String column = label.column();
        if (!label.advice().isEmpty()) {
            return label.advice();
        }
        if (label.kind().isEmpty()) {
            return "Select it as it is, or use the masked columns behind it one by one, each as a whole value.";
        }
        if (label.guessable()) {
            return "It may be selected, counted, grouped, and tested with " + column + " IS NULL or " + column
                    + " = ''. Find the row by another column.";
        }
        String whole = "%1$s = '…' or IN (…), also through lower, trim or replace(%1$s, '-', '')".formatted(column);
        String own = "";
        if (label.is(Kind.EMAIL)) {
            whole = "lower(" + column + ") = '…' or IN (…)";
            own = "its domain, as %s or %s LIKE '%%@example.com'; "
                    .formatted(semantics.wording().mailDomain().formatted(column), column);
        } else if (label.is(Kind.PHONE)) {
            own = "its start, as %s or %s LIKE '+44%%'; "
                    .formatted(semantics.wording().start().formatted(column, 3), column);
        }
        return "These work: " + own + whole + ", with a literal or a pseudonym; a join to another masked column;"
                + " GROUP BY; IS NULL; its length.";
    }

    /** For a text in which values have been found, or might be. */
    static String ofText(String column, String reason, Semantics semantics) {
        return ("Nothing computed from %1$s is shown, since %2$s. These work: %1$s whole, also through coalesce or lower;"
                        + " %3$s; its length; %1$s LIKE '%%word%%'; a JSON path with literal keys.")
                .formatted(column, reason, semantics.wording().start().formatted(column, 200));
    }

    static String ofKeyed(String column, String key) {
        return ("%1$s is judged by its row's %2$s, since some keys may be sensitive. Select %2$s beside it, or fix the key:"
                        + " WHERE %2$s = '…', or CASE WHEN %2$s = '…' THEN %1$s END.")
                .formatted(column, key);
    }
}
