package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies one operand, with what binds to it from either side. */
final class OperandCopier {

    private static final Set<String> CASE_WORDS = Set.of("WHEN", "THEN", "ELSE");

    private final Copier copier;
    private final QueryCopier queries;
    private final TermCopier terms;
    private final LiteralCopier literals;

    OperandCopier(Copier copier, QueryCopier queries, TermCopier terms, LiteralCopier literals) {
        this.literals = literals;
        this.copier = copier;
        this.queries = queries;
        this.terms = terms;
    }

    void operand() {
        prefixes();
        if (literals.literal()) {
            suffixes("");
        } else if (copier.passSymbol("*")) {
            copier.write("*");
        } else {
            suffixes(primary());
        }
    }

    /** PostgreSQL's {@code OPERATOR(schema.op)}. */
    boolean passQualifiedOperator() {
        return copier.on(Engine.POSTGRES)
                && copier.peek(1).isSymbol("(")
                && copier.pass("OPERATOR")
                && copier.omitGroup();
    }

    private void prefixes() {
        while (true) {
            if ((copier.at("-") || copier.at("+")) && copier.peek(1).kind() == Token.Kind.NUMBER) {
                return;
            } else if (copier.pass("NOT")) {
                copier.write("NOT ");
            } else if (copier.passSymbol("-")) {
                copier.write("0").operator("-");
            } else if (passPrefixOperator()) {
                copier.write("0").operator("");
            } else {
                return;
            }
        }
    }

    private boolean passPrefixOperator() {
        Token token = copier.peek(0);
        if (token.kind() == Token.Kind.SYMBOL) {
            return (token.value().length() > 1 || !"()[]{},.;:*?".contains(token.value())) && copier.skip(1);
        }
        return passQualifiedOperator()
                || (copier.on(Engine.MYSQL) && !copier.peek(1).isSymbol(")") && copier.pass("BINARY"));
    }

    /** Copies an operand that is no literal. If that is a call of a function with no qualifier, returns its name. */
    private String primary() {
        Token token = copier.peek(0);
        Marker marker = copier.peek(1).isSymbol("(") ? markerOf(token) : null;
        if (copier.opensQuery(0)) {
            queries.subquery();
        } else if (copier.at("(")) {
            terms.call(Marker.ROW);
        } else if (copier.at("[") || (copier.peek(1).isSymbol("[") && copier.pass("ARRAY"))) {
            brackets(Marker.ARRAY);
        } else if (copier.peek(1).isSymbol("(") && copier.pass("CAST")) {
            cast();
        } else if (copier.pass("CASE")) {
            caseExpression();
        } else if (copier.on(Engine.MYSQL) && copier.pass("INTERVAL")) {
            interval();
        } else if (marker != null || (copier.peek(1).is("SETS") && copier.pass("GROUPING"))) {
            copier.pass();
            terms.call(marker == null ? Marker.ROW : marker);
        } else if (token.kind() == Token.Kind.VARIABLE && !isPseudoColumn(token)) {
            copier.write(Marker.OTHER.opening()).write(")").pass();
        } else if (copier.passSymbol(":")) {
            copier.write(Marker.OTHER.opening()).write(")").pass();
        } else if (Keywords.isReserved(token)) {
            throw copier.unexpected();
        } else {
            return nameOrCall();
        }
        return "";
    }

    private boolean isPseudoColumn(Token variable) {
        return copier.on(Engine.SQLSERVER) && variable.value().startsWith("$");
    }

    private @Nullable Marker markerOf(Token word) {
        return switch (word.keyword()) {
            case "EXISTS" -> Marker.EXISTS;
            case "ROW" -> Marker.ROW;
            case "ROLLUP", "CUBE" -> literals.keepsOrdinals() ? Marker.ROW : null;
            case "ANY", "SOME", "ALL" -> Marker.ELEMENTS;
            case "ARRAY" -> Marker.OTHER;
            default -> null;
        };
    }

    private String nameOrCall() {
        String function = copier.peek(1).isSymbol("(") ? copier.keyword() : "";
        copier.qualifiedName();
        if (copier.passSymbol(".")) {
            copier.write(".*").pass();
        } else if (copier.at("(")) {
            copier.write("(");
            terms.arguments(function);
            copier.write(")");
        }
        return function;
    }

    private void cast() {
        copier.expect("(");
        copier.write(Marker.ROW.opening());
        terms.expression();
        copier.write(")");
        if (!copier.pass("AS")) {
            throw copier.unexpected();
        }
        int length = 0;
        while (!copier.peek(length).isSymbol(")")) {
            length = copier.peek(length).isSymbol("(") ? copier.pastGroup(length) : length + 1;
        }
        copier.cast(copier.omitType(length));
        copier.expect(")");
    }

    private void caseExpression() {
        copier.write("CASE ");
        if (!copier.peek(0).is("WHEN")) {
            terms.expression();
        }
        while (CASE_WORDS.contains(copier.keyword())) {
            copier.write(" ").write(copier.pass().keyword()).write(" ");
            terms.expression();
        }
        if (!copier.pass("END")) {
            throw copier.unexpected();
        }
        copier.write(" END");
    }

    private void interval() {
        copier.write(Marker.OTHER.opening());
        terms.expression();
        copier.write(")");
        if (Keywords.isTimeUnit(copier.peek(0))) {
            copier.pass();
        }
    }

    private void brackets(Marker marker) {
        copier.expect("[");
        copier.write(marker.opening());
        if (marker == Marker.ARRAY && !copier.at("]")) {
            terms.distinctList();
        }
        terms.looseList("", "]");
        copier.expect("]");
        copier.write(")");
    }

    private void suffixes(String function) {
        boolean more = true;
        while (more) {
            more = copier.peek(0).kind() == Token.Kind.SYMBOL ? symbolSuffix() : wordSuffix(function);
        }
    }

    private boolean symbolSuffix() {
        if (copier.on(Engine.POSTGRES) && copier.passSymbol("::")) {
            copier.cast(copier.omitType(Keywords.pastType(copier)));
        } else if (copier.at("[")) {
            copier.write(" * ");
            brackets(Marker.SUBSCRIPT);
        } else if (copier.passSymbol(".")) {
            member();
        } else {
            return false;
        }
        return true;
    }

    /** A field or a method. PostgreSQL also calls a function this way, so each is copied as a call. */
    private void member() {
        if (copier.passSymbol("*")) {
            copier.write(" * ").write(Marker.EXPANSION.opening()).write(")");
            return;
        }
        copier.write(" * ").name();
        copier.write("(");
        if (copier.at("(")) {
            terms.arguments("");
        }
        copier.write(")");
    }

    private boolean wordSuffix(String function) {
        boolean parentheses = copier.peek(1).isSymbol("(");
        if (copier.pass("COLLATE")) {
            copier.cast(Term.Cast.COLLATION);
            copier.omit(copier.peek(1).isSymbol(".") ? 3 : 1);
        } else if (parentheses && copier.pass("FILTER")) {
            copier.expect("(");
            copier.write(" * ").write(Marker.CONDITION.opening()).pass("WHERE");
            terms.expression();
            copier.write(")").expect(")");
        } else if (parentheses && copier.pass("OVER")) {
            copier.write(" * ");
            terms.window();
        } else if (copier.peek(1).isName() && !Keywords.startsClause(copier, copier.peek(1)) && copier.pass("OVER")) {
            copier.write(" * ").write(Marker.KEYS.opening()).write(")").omit(1);
        } else if (copier.pass("WITHIN", "GROUP")) {
            withinGroup(function);
        } else if (parentheses && copier.pass("AGAINST")) {
            copier.write(" * ");
            terms.call(Marker.OTHER);
        } else {
            return copier.pass("IGNORE", "NULLS") || copier.pass("RESPECT", "NULLS");
        }
        return true;
    }

    /** For a percentile or a hypothetical rank, what looks like an ordering is the value that is worked on. */
    private void withinGroup(String function) {
        copier.expect("(");
        if (!copier.pass("ORDER", "BY")) {
            throw copier.unexpected();
        }
        copier.write(" * ").write((function.equals("STRING_AGG") ? Marker.ORDER : Marker.OTHER).opening());
        terms.keys();
        copier.write(")").expect(")");
    }
}
