package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Locale;
import java.util.Set;

/**
 * Copies one expression's operators. Engines disagree on how comparisons chain, so between one {@code AND} or {@code OR} and
 * the next only the first is copied as a comparison, and the others as arithmetic on its operand.
 */
final class OperatorCopier {
    private static final Set<String> QUANTIFIERS = Set.of("ANY", "SOME", "ALL");
    private static final Set<String> TESTS =
            Set.of("< > <= >= !< !> ~ ~* !~ !~* ~~ ~~* !~~ !~~* ^@ @> ? ?? regexp rlike glob match".split(" ", -1));
    private static final Set<String> PROPERTIES = Set.of(
            ("TRUE FALSE UNKNOWN DOCUMENT NORMALIZED NFC NFD NFKC NFKD JSON VALUE SCALAR ARRAY OBJECT WITH WITHOUT UNIQUE"
                            + " KEYS")
                    .split(" ", -1));

    private final Copier copier;
    private final QueryCopier queries;
    private final TermCopier terms;
    private final OperandCopier operands;
    private final boolean endsAtIn;
    private boolean compared;
    private boolean closed;
    private int openBetweens;
    /** Whether the copy's {@code AND}s may group the expression otherwise than the engine does. */
    private boolean regrouped;

    OperatorCopier(Copier copier, QueryCopier queries, TermCopier terms, OperandCopier operands, boolean endsAtIn) {
        this.copier = copier;
        this.queries = queries;
        this.terms = terms;
        this.operands = operands;
        this.endsAtIn = endsAtIn;
    }

    void expression() {
        operands.operand();
        boolean more = true;
        while (more) {
            more = copier.peek(0).kind() == Token.Kind.SYMBOL ? symbol() : word(true);
        }
        if (regrouped) {
            // No part of it can then be taken to hold where the whole does.
            copier.write(" OR 0");
        }
    }

    private boolean symbol() {
        String symbol = copier.peek(0).value();
        return switch (symbol) {
            case ",", "(", ")", "[", "]", ":", ".", ";" -> false;
            case ":=", "{", "}" -> throw copier.unexpected();
            case "=", "==" -> copier.skip(1) && equality(true);
            case "<>", "!=" -> copier.skip(1) && equality(false);
            case "<=>" -> copier.skip(1) && (copier.on(Engine.MYSQL) ? equality(true) : arithmetic(symbol));
            case "&&" -> copier.skip(1) && (copier.on(Engine.MYSQL) ? logical(" AND ") : arithmetic(symbol));
            case "||" -> {
                // It is OR or a concatenation, as sql_mode has it.
                regrouped |= copier.on(Engine.MYSQL);
                yield copier.skip(1) && arithmetic(symbol);
            }
            default -> copier.skip(1) && (TESTS.contains(symbol) ? test(symbol) : arithmetic(symbol));
        };
    }

    private boolean word(boolean affirmed) {
        if (copier.pass("NOT", "NULL")) {
            return nullTest();
        }
        if (copier.pass("NOT")) {
            return word(false);
        }
        return switch (copier.keyword()) {
            case "AND" -> copier.skip(1) && and();
            case "OR" -> copier.skip(1) && logical(" OR ");
            case "XOR" -> copier.on(Engine.MYSQL) && copier.skip(1) && logical(" OR ");
            case "IS" -> copier.skip(1) && is();
            case "ISNULL", "NOTNULL" ->
                (copier.on(Engine.POSTGRES) || copier.on(Engine.SQLITE)) && copier.skip(1) && nullTest();
            case "IN" ->
                !endsAtIn
                        && (copier.peek(1).isSymbol("(") || copier.on(Engine.SQLITE))
                        && copier.skip(1)
                        && in(affirmed, false);
            case "LIKE" -> copier.skip(1) && test("like");
            case "ILIKE" -> copier.on(Engine.POSTGRES) && copier.skip(1) && test("like");
            case "BETWEEN" -> copier.skip(1) && between();
            default -> otherOperator();
        };
    }

    private boolean otherOperator() {
        if (Keywords.isOperator(copier, copier.peek(0))) {
            String word = copier.pass().keyword().toLowerCase(Locale.ROOT);
            return TESTS.contains(word) ? test(word) : arithmetic(word);
        }
        boolean passed = copier.pass("SIMILAR", "TO")
                || copier.pass("SOUNDS", "LIKE")
                || copier.pass("MEMBER", "OF")
                || copier.pass("AT", "TIME", "ZONE")
                || operands.passQualifiedOperator();
        return passed && arithmetic("");
    }

    private boolean and() {
        if (openBetweens == 0) {
            return logical(" AND ");
        }
        openBetweens--;
        return arithmetic("");
    }

    private boolean between() {
        if (copier.on(Engine.POSTGRES)) {
            copier.passAny(Set.of("SYMMETRIC", "ASYMMETRIC"));
        }
        openBetweens++;
        return arithmetic("");
    }

    private boolean is() {
        copier.pass("NOT");
        if (copier.pass("DISTINCT", "FROM") || copier.on(Engine.SQLITE)) {
            return comparison(" <> ");
        }
        if (copier.pass("NULL")) {
            return nullTest();
        }
        if (!PROPERTIES.contains(copier.keyword())) {
            throw copier.unexpected();
        }
        while (PROPERTIES.contains(copier.keyword()) && !copier.peek(1).is("ROLLUP")) {
            copier.pass();
        }
        plus("").write("0");
        return true;
    }

    private boolean equality(boolean affirmed) {
        // = ALL holds for an empty list, whatever the value.
        boolean all = copier.peek(0).is("ALL");
        boolean quantified = copier.peek(1).isSymbol("(") && copier.passAny(QUANTIFIERS);
        return quantified ? in(affirmed && !all, true) : comparison(affirmed ? " = " : " <> ");
    }

    private boolean nullTest() {
        if (compared) {
            plus("").write("0");
        } else {
            copier.write(" <> NULL");
            compared = true;
        }
        return true;
    }

    private boolean in(boolean affirmed, boolean quantified) {
        boolean first = !compared;
        (first ? copier.write(affirmed ? " IN " : " NOT IN ") : plus("").write(Marker.OTHER.opening())).write("(");
        if (copier.opensQuery(0)) {
            queries.subquery();
        } else if (quantified) {
            terms.call(Marker.ELEMENTS);
        } else if (!copier.passSymbol("(")) {
            queries.tableAsSubquery();
        } else if (copier.passSymbol(")")) {
            copier.write("NULL");
        } else {
            terms.distinctList();
            copier.expect(")");
        }
        copier.write(first ? ")" : "))");
        compared = true;
        closed = first;
        return true;
    }

    private boolean test(String operator) {
        if (compared) {
            return arithmetic("");
        }
        copier.write(" LIKE ").text().detail(operator);
        return comparison(" + ");
    }

    private boolean comparison(String operator) {
        if (compared) {
            return arithmetic("");
        }
        compared = true;
        copier.write(operator);
        operands.operand();
        return true;
    }

    private boolean logical(String operator) {
        if (openBetweens > 0) {
            throw copier.unexpected();
        }
        compared = false;
        closed = false;
        copier.write(operator);
        operands.operand();
        return true;
    }

    private boolean arithmetic(String operator) {
        plus(operator);
        operands.operand();
        return true;
    }

    /** The parser takes no operator after the list of an {@code IN}, whose outcome is all that one could work on. */
    private Copier plus(String operator) {
        regrouped |= closed;
        copier.write(closed ? " AND 0" : "");
        closed = false;
        return copier.operator(operator);
    }
}
