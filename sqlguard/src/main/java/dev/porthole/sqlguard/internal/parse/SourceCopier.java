package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Set;

/** Copies a {@code FROM} clause, without its hints. */
final class SourceCopier {
    private static final Set<String> OUTER_JOINS = Set.of("LEFT", "RIGHT", "FULL");
    private static final Set<String> JOIN_HINTS = Set.of("LOOP", "HASH", "MERGE", "REMOTE");
    private static final Set<String> INDEX_HINTS = Set.of("USE", "FORCE", "IGNORE");
    private static final Set<String> BARE_TABLE_HINTS = Set.of(
            "NOLOCK", "READUNCOMMITTED", "READCOMMITTED", "READPAST", "NOWAIT", "NOEXPAND", "ROWLOCK", "SNAPSHOT");
    /** SQL Server's functions that take a table where an expression would be. */
    private static final Set<String> TAKE_TABLES = Set.of(
            "CONTAINSTABLE",
            "FREETEXTTABLE",
            "CHANGETABLE",
            "PREDICT",
            "VECTOR_SEARCH",
            "SEMANTICKEYPHRASETABLE",
            "SEMANTICSIMILARITYTABLE",
            "SEMANTICSIMILARITYDETAILSTABLE");

    private static final Set<String> PERIOD_WORDS =
            Set.of("AS", "OF", "FROM", "TO", "BETWEEN", "AND", "CONTAINED", "IN", "ALL", "TIMESTAMP", "TRANSACTION");

    private final Copier copier;
    private final QueryCopier queries;
    private final TermCopier terms;

    SourceCopier(Copier copier, QueryCopier queries, TermCopier terms) {
        this.copier = copier;
        this.queries = queries;
        this.terms = terms;
    }

    void sources() {
        do {
            source();
            boolean more = true;
            while (more) {
                more = joinCondition() || pivot();
            }
        } while (joiner());
    }

    void tableOrFunction() {
        if (copier.on(Engine.SQLSERVER)
                && TAKE_TABLES.contains(copier.keyword())
                && copier.peek(1).isSymbol("(")) {
            throw copier.unexpected();
        }
        copier.qualifiedName();
        if (copier.at("(") && !atBareHint()) {
            copier.write("(");
            terms.arguments("");
            copier.write(")");
        }
    }

    /** Copies the list of columns that may follow an alias, without their types. */
    void columnNames() {
        copier.noteColumnTypes();
        if (!copier.passSymbol("(")) {
            return;
        }
        copier.write("(");
        do {
            copier.name();
            while (!copier.at(",") && !copier.at(")")) {
                if (!copier.omitGroup()) {
                    copier.omit(1);
                }
            }
            copier.write(copier.at(",") ? ", " : ")");
        } while (copier.passSymbol(","));
        copier.expect(")");
    }

    private void source() {
        if (copier.on(Engine.POSTGRES) || copier.on(Engine.MYSQL)) {
            copier.pass("LATERAL");
        }
        if (copier.on(Engine.POSTGRES)) {
            copier.pass("ONLY");
        }
        if (copier.opensQuery(0)) {
            queries.subquery();
        } else if (copier.passSymbol("(")) {
            copier.write("(");
            sources();
            copier.expect(")");
            copier.write(")");
        } else if (copier.pass("ROWS", "FROM")) {
            terms.call(Marker.OTHER);
        } else if (copier.on(Engine.MYSQL) && copier.pass("DUAL")) {
            copier.write("(SELECT NULL)");
        } else if (Keywords.isReserved(copier.peek(0)) || copier.peek(0).kind() == Token.Kind.VARIABLE) {
            throw copier.unexpected();
        } else {
            tableOrFunction();
        }
        omitHints();
        alias();
        omitHints();
    }

    private void alias() {
        boolean announced = copier.pass("AS");
        if (announced && copier.at("(")) {
            copier.omitDefinitions();
        } else if (announced || canBeAlias(copier.peek(0))) {
            copier.write(" AS ").name();
            if (!atBareHint()) {
                columnNames();
            }
        }
    }

    private boolean canBeAlias(Token token) {
        boolean syntax = switch (token.keyword()) {
            case "NATURAL", "USING" -> !copier.on(Engine.SQLSERVER);
            case "PIVOT", "UNPIVOT" -> copier.on(Engine.SQLSERVER);
            case "STRAIGHT_JOIN" -> copier.on(Engine.MYSQL);
            case "WITH" -> true;
            default -> Keywords.JOIN_KINDS.contains(token.keyword());
        };
        return token.kind() == Token.Kind.STRING
                || (token.isName() && !syntax && !Keywords.isReserved(token) && !Keywords.startsClause(copier, token));
    }

    private boolean atBareHint() {
        return copier.on(Engine.SQLSERVER)
                && copier.at("(")
                && BARE_TABLE_HINTS.contains(copier.peek(1).keyword());
    }

    private void omitHints() {
        boolean more = true;
        while (more) {
            more = omitSample() || omitPeriod() || omitHint();
        }
    }

    private boolean omitHint() {
        if (copier.on(Engine.SQLSERVER)) {
            if (copier.peek(1).isSymbol("(") && copier.pass("WITH")) {
                copier.omitDefinitions();
                return true;
            }
            return atBareHint() && copier.omitGroup();
        }
        if (copier.on(Engine.MYSQL)) {
            if (!copier.passAny(INDEX_HINTS) && !copier.pass("PARTITION")) {
                return false;
            }
            while (copier.peek(0).kind() == Token.Kind.WORD) {
                copier.omit(1);
            }
            return copier.omitGroup();
        }
        if (copier.on(Engine.SQLITE)) {
            return copier.pass("NOT", "INDEXED") || (copier.pass("INDEXED", "BY") && copier.omit(1));
        }
        return copier.pass("WITH", "ORDINALITY") || copier.passSymbol("*");
    }

    private boolean omitSample() {
        if (copier.on(Engine.SQLITE) || copier.on(Engine.MYSQL) || !copier.pass("TABLESAMPLE")) {
            return false;
        }
        do {
            if (copier.peek(0).isName()) {
                copier.pass();
            }
            copier.expect("(");
            omitConstant();
            copier.passAny(Set.of("PERCENT", "ROWS"));
            copier.expect(")");
        } while (copier.peek(0).is("REPEATABLE"));
        return true;
    }

    private boolean omitPeriod() {
        if (copier.on(Engine.SQLITE) || !copier.pass("FOR", "SYSTEM_TIME")) {
            return false;
        }
        // After the last bound, AS brings in the alias.
        while (!(copier.peek(0).is("AS") && !copier.peek(1).is("OF")) && copier.passAny(PERIOD_WORDS)) {
            if (copier.passSymbol("(")) {
                do {
                    omitConstant();
                } while (copier.passSymbol(","));
                copier.expect(")");
            } else if (!copier.peek(0).isName() && !copier.at(")") && !copier.at(",")) {
                omitConstant();
            }
        }
        return true;
    }

    private void omitConstant() {
        if (copier.peek(0).isName() || (copier.peek(0).kind() == Token.Kind.SYMBOL && !copier.at("?"))) {
            throw copier.unexpected();
        }
        copier.pass();
    }

    private boolean joinCondition() {
        if (copier.pass("ON")) {
            copier.write(" ON ");
            terms.expression();
            return true;
        }
        if (copier.pass("USING")) {
            copier.write(" USING ");
            columnNames();
            return true;
        }
        return false;
    }

    private boolean pivot() {
        boolean unpivot = copier.peek(0).is("UNPIVOT");
        if (!copier.pass("PIVOT") && !copier.pass("UNPIVOT")) {
            return false;
        }
        copier.write(" JOIN ").write((unpivot ? Marker.UNPIVOT : Marker.PIVOT).opening());
        terms.arguments("PIVOT");
        copier.write(")");
        alias();
        return true;
    }

    private boolean joiner() {
        if (copier.passSymbol(",")) {
            copier.write(", ");
            return true;
        }
        boolean natural = false;
        String outer = "";
        boolean begun = false;
        while (Keywords.JOIN_KINDS.contains(copier.keyword())
                || copier.peek(0).is("NATURAL")
                || (begun && JOIN_HINTS.contains(copier.keyword()))) {
            Token word = copier.pass();
            natural |= word.is("NATURAL");
            outer = OUTER_JOINS.contains(word.keyword()) ? " " + word.keyword() : outer;
            begun = true;
        }
        if (copier.pass("JOIN") || copier.pass("STRAIGHT_JOIN") || (begun && copier.pass("APPLY"))) {
            copier.write(natural ? " NATURAL" : "").write(outer).write(" JOIN ");
            return true;
        }
        if (begun) {
            throw copier.unexpected();
        }
        return false;
    }
}
