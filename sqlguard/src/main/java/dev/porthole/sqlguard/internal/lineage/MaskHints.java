package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.mask.Kind;
import dev.porthole.core.spi.Exposure;
import dev.porthole.sqlguard.internal.contents.Finding;
import java.util.List;

/** The forms that would work for a masked column, in the engine's own SQL. */
public final class MaskHints {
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
            own = "its domain, as %s or %s LIKE '%%@gmail%%'; its form, as LIKE '%%_@_%%._%%'; "
                    .formatted(semantics.wording().mailDomain().formatted(column), column);
        } else if (label.is(Kind.PHONE)) {
            own = "its start as it is stored, as %s or %s LIKE '+44%%'; "
                    .formatted(semantics.wording().start().formatted(column, 3), column);
        }
        return "These work: " + own + whole + ", with a literal or a pseudonym; a join to another masked column;"
                + " GROUP BY; IS NULL; its length.";
    }

    /** Why an output is not shown as the engine gave it, where its column's name would not tell; or empty. */
    public static String note(Taint taint, Exposure exposure) {
        Label label = taint.label();
        if (taint.cutAt() < Taint.UNCUT && !(exposure instanceof Exposure.Derived)) {
            return "Where " + label.column()
                    + " may have been cut, its last word is masked: it could begin a sensitive value.";
        }
        if (taint.isWhole() && taint.form() != Taint.Form.PLAIN && !label.kind().isEmpty()) {
            return "Only " + label.column()
                    + " as it is stored gets a pseudonym. To follow a group up, select min(id) or the like.";
        }
        return exposure instanceof Exposure.Derived ? label.advice() : "";
    }

    /** For a text in which values have been found, or might be. */
    static String ofText(String column, Finding finding, ValueType type, Semantics semantics) {
        boolean isDocument = !finding.textPaths().contains(List.of());
        return ("Nothing computed from %1$s is shown, since %2$s. These work%3$s: %1$s whole, also through coalesce or lower;"
                        + " %4$s; its length; %1$s LIKE '%%word%%'%5$s.")
                .formatted(
                        column,
                        finding.reason(),
                        type == ValueType.TEXT ? "" : ", if need be after a cast to text",
                        semantics.wording().start().formatted(column, 200),
                        isDocument ? "; a JSON path with literal keys" : "");
    }

    static String ofKeyed(String column, String key) {
        return ("%1$s is judged by its row's %2$s, since some keys may be sensitive. Beside %2$s it can be selected, whole or"
                        + " cut at its end. For anything else, fix the key: WHERE %2$s = '…' or IN (…), or"
                        + " CASE WHEN %2$s = '…' THEN %1$s END.")
                .formatted(column, key);
    }
}
