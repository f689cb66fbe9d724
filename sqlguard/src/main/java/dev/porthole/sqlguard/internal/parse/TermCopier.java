package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Copies expressions. What binds to an operand from behind, such as a cast or a window, is attached with {@code *}. Every
 * operator that gives a value becomes {@code +}, with its own name beside it.
 */
final class TermCopier {
    private static final Set<String> SEPARATORS =
            Set.of("FROM", "FOR", "USING", "ON", "IN", "WITH", "BY", "DISTINCT", "ALL", "BOTH", "LEADING", "TRAILING");
    private static final Set<String> FRAME_UNITS = Set.of("ROWS", "RANGE", "GROUPS");
    private static final Set<String> FRAME_WORDS =
            Set.of("BETWEEN AND UNBOUNDED PRECEDING FOLLOWING CURRENT ROW EXCLUDE GROUP TIES NO OTHERS".split(" ", -1));
    private static final Set<String> DIRECTIONS = Set.of("ASC", "DESC");

    private final Copier copier;
    private final QueryCopier queries;
    private final LiteralCopier literals;
    private final OperandCopier operands;

    TermCopier(Copier copier, QueryCopier queries) {
        this.copier = copier;
        this.queries = queries;
        this.literals = new LiteralCopier(copier);
        this.operands = new OperandCopier(copier, queries, this, literals);
    }

    void expression() {
        new OperatorCopier(copier, queries, this, operands, false).expression();
    }

    /** Copies the parentheses that come next as the arguments of a marker. */
    void call(Marker marker) {
        copier.write(marker.opening());
        arguments("");
        copier.write(")");
    }

    /** Copies what is in the parentheses that come next, as a plain list. */
    void arguments(String function) {
        if (copier.opensQuery(0)) {
            queries.subquery();
            return;
        }
        copier.expect("(");
        looseList(function, ")");
        copier.expect(")");
    }

    /**
     * Functions have many words of their own between their arguments. Those that are not reserved are copied as if they
     * were columns, which can only make a trace more cautious.
     */
    void looseList(String function, String closing) {
        boolean inSeparates = function.equals("POSITION") || function.equals("PIVOT");
        String separator = "";
        int arguments = 0;
        while (!copier.at(closing)) {
            if (function.equals("SUBSTRING") && arguments == 1 && copier.peek(0).is("FOR")) {
                // With the length first, the next argument would be taken for the start.
                copier.write(", NULL");
            }
            if (copier.passSymbol(",") || copier.passSymbol(":") || copier.passAny(SEPARATORS)) {
                continue;
            }
            if (copier.pass("AS") || copier.pass("RETURNING")) {
                copier.omitType(Keywords.pastType(copier));
                // A conversion makes another function of it, which the extra argument shows.
                copier.write(separator).write("NULL");
                separator = ", ";
            } else if (copier.on(Engine.MYSQL) && copier.peek(1).isSymbol("(") && copier.pass("COLUMNS")) {
                copier.omitDefinitions();
            } else if (copier.pass("ORDER", "BY")) {
                copier.write(separator).write(Marker.ORDER.opening());
                keys();
                copier.write(")");
                separator = ", ";
            } else {
                copier.write(separator);
                new OperatorCopier(copier, queries, this, operands, inSeparates).expression();
                arguments++;
                separator = ", ";
            }
        }
    }

    /** Copies a list in which order and repetition do not matter, so that a long one of literals becomes short. */
    void distinctList() {
        CopyText text = copier.text();
        Map<String, CopyText.Mark> written = new HashMap<>();
        do {
            CopyText.Mark start = text.mark();
            copier.write(written.isEmpty() ? "" : ", ");
            CopyText.Mark item = text.mark();
            expression();
            // Each name has a stand-in of its own, so only entries without any are alike.
            CopyText.Mark twin = written.putIfAbsent(text.since(item), item);
            if (twin != null) {
                text.mergeInto(twin, start);
            }
        } while (copier.passSymbol(","));
    }

    /** Copies what something is grouped or ordered by. */
    void keys() {
        boolean outer = literals.keepOrdinals(true);
        do {
            expression();
            if (!copier.passAny(DIRECTIONS) && copier.on(Engine.POSTGRES) && copier.pass("USING")) {
                copier.pass();
                copier.omitGroup();
            }
            if (copier.pass("NULLS") || copier.pass("WITH")) {
                copier.omit(1);
            }
            copier.write(copier.at(",") ? ", " : "");
        } while (copier.passSymbol(","));
        literals.keepOrdinals(outer);
    }

    /** Copies the definition of a window, which comes next in parentheses. */
    void window() {
        int end = copier.pastGroup(0);
        boolean measuresDistance = false;
        boolean range = false;
        for (int offset = 1; offset < end; offset++) {
            range |= copier.peek(offset).is("RANGE");
            boolean bound =
                    copier.peek(offset).is("PRECEDING") || copier.peek(offset).is("FOLLOWING");
            measuresDistance |= range && bound && !copier.peek(offset - 1).is("UNBOUNDED");
        }
        copier.expect("(");
        boolean hasBase = !copier.at(")") && !copier.peek(1).is("BY") && !FRAME_UNITS.contains(copier.keyword());
        if (hasBase) {
            copier.omit(1);
        }
        copier.write(Marker.KEYS.opening()).write("NULL");
        if (copier.pass("PARTITION", "BY")) {
            copier.write(", ");
            keys();
        }
        if (copier.pass("ORDER", "BY")) {
            // A frame such as RANGE 10 PRECEDING does arithmetic on the key.
            copier.write(", ").write((measuresDistance ? Marker.OTHER : Marker.ORDER).opening());
            keys();
            copier.write(")");
        } else if (measuresDistance && hasBase) {
            throw copier.unexpected();
        }
        if (copier.passAny(FRAME_UNITS)) {
            frame();
        }
        copier.expect(")");
        copier.write(")");
    }

    private void frame() {
        while (!copier.at(")")) {
            if (!copier.passAny(FRAME_WORDS)) {
                copier.write(", ").write(Marker.CONDITION.opening());
                expression();
                copier.write(")");
            }
        }
    }
}
