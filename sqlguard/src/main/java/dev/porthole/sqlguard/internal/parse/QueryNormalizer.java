package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Grammar.Feature;
import dev.porthole.sqlguard.internal.sql.Grammar.Role;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Set;

/** Normalizes the clauses of a query. */
final class QueryNormalizer {
    private static final Set<String> LIMIT_STARTS = Set.of("LIMIT", "OFFSET", "FETCH");
    private static final Set<String> LIMIT_FILLERS =
            Set.of("FIRST", "NEXT", "ROW", "ROWS", "ONLY", "WITH", "TIES", "ALL", "PERCENT", "EXAMINED");

    private final Normalizer normalizer;
    private final TermNormalizer terms;
    private final SourceNormalizer sources;

    QueryNormalizer(Normalizer normalizer) {
        this.normalizer = normalizer;
        this.terms = new TermNormalizer(normalizer, this);
        this.sources = new SourceNormalizer(normalizer, this, terms);
    }

    /** Normalizes up to the parenthesis that closes the query. */
    void query() {
        if (normalizer.pass("WITH")) {
            commonTables();
        }
        while (!normalizer.at(")")) {
            clause();
        }
    }

    void subquery() {
        normalizer.expect("(");
        normalizer.write("(");
        query();
        normalizer.expect(")");
        normalizer.write(")");
    }

    /** SQLite's {@code IN table}. */
    void tableAsSubquery() {
        normalizer.write("(SELECT * FROM ");
        sources.tableOrFunction();
        normalizer.write(")");
    }

    private void clause() {
        if (normalizer.at("(")) {
            subquery();
            return;
        }
        if (!Keywords.startsQuery(normalizer.peek(0)) && !Keywords.startsClause(normalizer, normalizer.peek(0))) {
            throw normalizer.unexpected();
        }
        switch (normalizer.keyword()) {
            case "SELECT" -> selectList();
            case "VALUES" -> values();
            case "TABLE", "FROM" -> {
                normalizer.write(normalizer.pass().is("TABLE") ? "SELECT * FROM " : " FROM ");
                sources.sources();
            }
            case "WHERE", "HAVING" -> {
                normalizer.write(" ").write(normalizer.pass().keyword()).write(" ");
                terms.expression();
            }
            case "GROUP", "ORDER" -> keys();
            case "WINDOW" -> windows();
            case "UNION", "INTERSECT", "EXCEPT" -> setOperator();
            case "LIMIT", "OFFSET", "FETCH", "FOR", "OPTION" -> ending();
            default -> throw normalizer.unexpected();
        }
    }

    private void commonTables() {
        if (normalizer.passKeyword("XMLNAMESPACES")) {
            normalizer.omitGroup();
            if (!normalizer.passSymbol(",")) {
                return;
            }
        }
        boolean recursive = normalizer.peek(1).isName() && !normalizer.peek(1).is("AS") && normalizer.pass("RECURSIVE");
        normalizer.write(recursive ? "WITH RECURSIVE " : "WITH ");
        do {
            normalizer.name();
            sources.columnNames();
            normalizer.pass("AS");
            normalizer.pass("NOT");
            normalizer.pass("MATERIALIZED");
            normalizer.write(" AS ");
            subquery();
            normalizer.write(normalizer.at(",") ? ", " : " ");
        } while (normalizer.passSymbol(","));
    }

    private void selectList() {
        normalizer.pass();
        normalizer.write("SELECT ");
        modifiers();
        if (normalizer.passKeyword("TOP")) {
            top();
        }
        if (normalizer.has(Feature.EMPTY_SELECT_LIST)
                && (normalizer.at(")") || Keywords.startsClause(normalizer, normalizer.peek(0)))) {
            normalizer.write("NULL");
            return;
        }
        do {
            item();
            normalizer.write(normalizer.at(",") ? ", " : "");
        } while (normalizer.passSymbol(","));
    }

    private void modifiers() {
        while (true) {
            if (normalizer.pass("DISTINCT", "ON")) {
                normalizer.write("DISTINCT ON (");
                normalizer.expect("(");
                terms.keys();
                normalizer.expect(")");
                normalizer.write(") ");
            } else if (normalizer.pass("DISTINCT") || normalizer.passKeyword("DISTINCTROW")) {
                normalizer.write("DISTINCT ");
            } else if (!normalizer.pass("ALL") && !normalizer.passAny(Role.SELECT_MODIFIER)) {
                return;
            }
        }
    }

    private void top() {
        if (normalizer.at("(")) {
            terms.call(Marker.CONDITION);
            normalizer.write(", ");
        } else if (normalizer.peek(0).isName()) {
            throw normalizer.unexpected();
        } else {
            normalizer.pass();
        }
        normalizer.pass("PERCENT");
        normalizer.pass("WITH", "TIES");
    }

    private void item() {
        if (normalizer.has(Feature.ALIAS_BEFORE_VALUE) && normalizer.peek(1).isSymbol("=") && canBeAlias()) {
            String alias = normalizer.placeholder();
            normalizer.pass();
            terms.expression();
            normalizer.write(" AS ").write(alias);
            return;
        }
        terms.expression();
        if (normalizer.pass("AS") || canBeAlias()) {
            normalizer.write(" AS ").name();
        }
    }

    private boolean canBeAlias() {
        Token token = normalizer.peek(0);
        return token.kind() == Token.Kind.STRING
                || (token.isName() && !Keywords.startsClause(normalizer, token) && !Keywords.isReserved(token));
    }

    private void values() {
        normalizer.pass();
        normalizer.write("SELECT ").write(Marker.VALUES.opening());
        terms.distinctList();
        normalizer.write(")");
    }

    private void keys() {
        normalizer.write(" ").write(normalizer.pass().keyword()).write(" BY ");
        normalizer.pass("BY");
        normalizer.passAny(Set.of("ALL", "DISTINCT"));
        terms.keys();
    }

    /** Which function uses which window does not matter here, so they are all written as one. */
    private void windows() {
        normalizer.pass();
        normalizer.write(" WINDOW w AS (ORDER BY ");
        do {
            normalizer.pass();
            if (!normalizer.pass("AS")) {
                throw normalizer.unexpected();
            }
            terms.window();
            normalizer.write(normalizer.at(",") ? ", " : ")");
        } while (normalizer.passSymbol(","));
    }

    private void setOperator() {
        normalizer.write(" ").write(normalizer.pass().keyword()).write(normalizer.pass("ALL") ? " ALL " : " ");
        normalizer.pass("DISTINCT");
    }

    /** All that may follow the ordering becomes one {@code LIMIT}. */
    private void ending() {
        normalizer.write(" LIMIT ").write(Marker.CONDITION.opening()).write("0");
        while (normalizer.passAny(LIMIT_STARTS) || normalizer.passSymbol(",")) {
            passLimitFillers();
            if (!normalizer.at(")") && !Keywords.startsClause(normalizer, normalizer.peek(0))) {
                normalizer.write(", ");
                terms.expression();
                passLimitFillers();
            }
        }
        if (normalizer.pass("FOR", "JSON") || normalizer.pass("FOR", "XML")) {
            normalizer.write(", ").write(Marker.DOCUMENT.opening()).write(")");
            omitOptions();
        } else if (normalizer.peek(0).is("FOR")
                && !normalizer.pass("FOR", "READ", "ONLY")
                && !normalizer.pass("FOR", "BROWSE")) {
            throw normalizer.unexpected();
        }
        if (normalizer.pass("OPTION")) {
            normalizer.omitGroup();
        }
        normalizer.write(")");
    }

    private void passLimitFillers() {
        while (LIMIT_FILLERS.contains(normalizer.keyword())) {
            normalizer.pass();
        }
    }

    private void omitOptions() {
        while (!normalizer.at(")") && !Keywords.startsClause(normalizer, normalizer.peek(0))) {
            if (!normalizer.omitGroup()) {
                normalizer.omit(1);
            }
        }
    }
}
