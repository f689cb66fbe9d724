package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.Set;

/** Copies the clauses of a query. */
final class QueryCopier {
    private static final Set<String> MYSQL_MODIFIERS = Set.of(
            "HIGH_PRIORITY",
            "STRAIGHT_JOIN",
            "SQL_SMALL_RESULT",
            "SQL_BIG_RESULT",
            "SQL_BUFFER_RESULT",
            "SQL_CACHE",
            "SQL_NO_CACHE",
            "SQL_CALC_FOUND_ROWS");
    private static final Set<String> LIMIT_STARTS = Set.of("LIMIT", "OFFSET", "FETCH");
    private static final Set<String> LIMIT_FILLERS =
            Set.of("FIRST", "NEXT", "ROW", "ROWS", "ONLY", "WITH", "TIES", "ALL", "PERCENT", "EXAMINED");

    private final Copier copier;
    private final TermCopier terms;
    private final SourceCopier sources;

    QueryCopier(Copier copier) {
        this.copier = copier;
        this.terms = new TermCopier(copier, this);
        this.sources = new SourceCopier(copier, this, terms);
    }

    /** Copies up to the parenthesis that closes the query. */
    void query() {
        if (copier.pass("WITH")) {
            commonTables();
        }
        while (!copier.at(")")) {
            clause();
        }
    }

    void subquery() {
        copier.expect("(");
        copier.write("(");
        query();
        copier.expect(")");
        copier.write(")");
    }

    /** SQLite's {@code IN table}. */
    void tableAsSubquery() {
        copier.write("(SELECT * FROM ");
        sources.tableOrFunction();
        copier.write(")");
    }

    private void clause() {
        if (copier.at("(")) {
            subquery();
            return;
        }
        if (!Keywords.startsQuery(copier.peek(0)) && !Keywords.startsClause(copier, copier.peek(0))) {
            throw copier.unexpected();
        }
        switch (copier.keyword()) {
            case "SELECT" -> selectList();
            case "VALUES" -> values();
            case "TABLE", "FROM" -> {
                copier.write(copier.pass().is("TABLE") ? "SELECT * FROM " : " FROM ");
                sources.sources();
            }
            case "WHERE", "HAVING" -> {
                copier.write(" ").write(copier.pass().keyword()).write(" ");
                terms.expression();
            }
            case "GROUP", "ORDER" -> keys();
            case "WINDOW" -> windows();
            case "UNION", "INTERSECT", "EXCEPT" -> setOperator();
            case "LIMIT", "OFFSET", "FETCH", "FOR", "OPTION" -> ending();
            default -> throw copier.unexpected();
        }
    }

    private void commonTables() {
        if (copier.on(Engine.SQLSERVER) && copier.pass("XMLNAMESPACES")) {
            copier.omitGroup();
            if (!copier.passSymbol(",")) {
                return;
            }
        }
        boolean recursive = copier.peek(1).isName() && !copier.peek(1).is("AS") && copier.pass("RECURSIVE");
        copier.write(recursive ? "WITH RECURSIVE " : "WITH ");
        do {
            copier.name();
            sources.columnNames();
            copier.pass("AS");
            copier.pass("NOT");
            copier.pass("MATERIALIZED");
            copier.write(" AS ");
            subquery();
            copier.write(copier.at(",") ? ", " : " ");
        } while (copier.passSymbol(","));
    }

    private void selectList() {
        copier.pass();
        copier.write("SELECT ");
        modifiers();
        if (copier.on(Engine.SQLSERVER) && copier.pass("TOP")) {
            top();
        }
        if (copier.on(Engine.POSTGRES) && (copier.at(")") || Keywords.startsClause(copier, copier.peek(0)))) {
            copier.write("NULL");
            return;
        }
        do {
            item();
            copier.write(copier.at(",") ? ", " : "");
        } while (copier.passSymbol(","));
    }

    private void modifiers() {
        while (true) {
            if (copier.pass("DISTINCT", "ON")) {
                copier.write("DISTINCT ON (");
                copier.expect("(");
                terms.keys();
                copier.expect(")");
                copier.write(") ");
            } else if (copier.pass("DISTINCT") || (copier.on(Engine.MYSQL) && copier.pass("DISTINCTROW"))) {
                copier.write("DISTINCT ");
            } else if (!copier.pass("ALL") && !(copier.on(Engine.MYSQL) && copier.passAny(MYSQL_MODIFIERS))) {
                return;
            }
        }
    }

    private void top() {
        if (copier.at("(")) {
            terms.call(Marker.CONDITION);
            copier.write(", ");
        } else if (copier.peek(0).isName()) {
            throw copier.unexpected();
        } else {
            copier.pass();
        }
        copier.pass("PERCENT");
        copier.pass("WITH", "TIES");
    }

    private void item() {
        if (copier.on(Engine.SQLSERVER) && copier.peek(1).isSymbol("=") && canBeAlias()) {
            String alias = copier.standIn();
            copier.pass();
            terms.expression();
            copier.write(" AS ").write(alias);
            return;
        }
        terms.expression();
        if (copier.pass("AS") || canBeAlias()) {
            copier.write(" AS ").name();
        }
    }

    private boolean canBeAlias() {
        Token token = copier.peek(0);
        return token.kind() == Token.Kind.STRING
                || (token.isName() && !Keywords.startsClause(copier, token) && !Keywords.isReserved(token));
    }

    private void values() {
        copier.pass();
        copier.write("SELECT ").write(Marker.VALUES.opening());
        terms.distinctList();
        copier.write(")");
    }

    private void keys() {
        copier.write(" ").write(copier.pass().keyword()).write(" BY ");
        copier.pass("BY");
        copier.passAny(Set.of("ALL", "DISTINCT"));
        terms.keys();
    }

    /** Which function uses which window does not matter here, so they are all copied as one. */
    private void windows() {
        copier.pass();
        copier.write(" WINDOW w AS (ORDER BY ");
        do {
            copier.pass();
            if (!copier.pass("AS")) {
                throw copier.unexpected();
            }
            terms.window();
            copier.write(copier.at(",") ? ", " : ")");
        } while (copier.passSymbol(","));
    }

    private void setOperator() {
        copier.write(" ").write(copier.pass().keyword()).write(copier.pass("ALL") ? " ALL " : " ");
        copier.pass("DISTINCT");
    }

    /** All that may follow the ordering becomes one {@code LIMIT}. */
    private void ending() {
        copier.write(" LIMIT ").write(Marker.CONDITION.opening()).write("0");
        while (copier.passAny(LIMIT_STARTS) || copier.passSymbol(",")) {
            passLimitFillers();
            if (!copier.at(")") && !Keywords.startsClause(copier, copier.peek(0))) {
                copier.write(", ");
                terms.expression();
                passLimitFillers();
            }
        }
        if (copier.pass("FOR", "JSON") || copier.pass("FOR", "XML")) {
            copier.write(", ").write(Marker.DOCUMENT.opening()).write(")");
            omitOptions();
        } else if (copier.peek(0).is("FOR") && !copier.pass("FOR", "READ", "ONLY") && !copier.pass("FOR", "BROWSE")) {
            throw copier.unexpected();
        }
        if (copier.pass("OPTION")) {
            copier.omitGroup();
        }
        copier.write(")");
    }

    private void passLimitFillers() {
        while (LIMIT_FILLERS.contains(copier.keyword())) {
            copier.pass();
        }
    }

    private void omitOptions() {
        while (!copier.at(")") && !Keywords.startsClause(copier, copier.peek(0))) {
            if (!copier.omitGroup()) {
                copier.omit(1);
            }
        }
    }
}
