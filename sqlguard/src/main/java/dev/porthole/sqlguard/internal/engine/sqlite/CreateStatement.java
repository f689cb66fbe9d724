package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.catalog.Definition;
import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.sqlguard.internal.sql.Lexer;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from a stored {@code CREATE TABLE} or {@code CREATE INDEX} the expressions that no pragma gives. */
final class CreateStatement {
    private final String sql;
    private final TokenList tokens;

    CreateStatement(String sql) {
        this.sql = sql;
        this.tokens = Lexer.tokens(new SqliteDialect(), sql);
    }

    List<Definition> checks(ObjectName table) {
        List<Definition> checks = new ArrayList<>();
        for (int i = 2; i < tokens.size(); i++) {
            if (tokens.get(i).is("CHECK") && tokens.get(i).depth() == 1) {
                String name =
                        tokens.get(i - 2).is("CONSTRAINT") ? tokens.get(i - 1).value() : "";
                checks.add(new Definition(table, Kind.CHECK, name, inside(i + 1)));
            }
        }
        return checks;
    }

    /** What a generated column is computed by. */
    String expressionOf(String column) {
        String current = "";
        for (int i = 1; i < tokens.size(); i++) {
            if (startsItem(i)) {
                current = tokens.get(i).value();
            } else if (tokens.get(i).is("AS") && tokens.get(i).depth() == 1 && current.equals(column)) {
                return inside(i + 1);
            }
        }
        return "?";
    }

    /** The columns and expressions of an index, as written. */
    List<String> items() {
        List<String> items = new ArrayList<>();
        int first = 0;
        for (int i = 1; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (startsItem(i)) {
                first = i;
            } else if (token.isSymbol(",") && token.depth() == 1) {
                items.add(text(first, i));
            } else if (token.isSymbol(")") && token.depth() == 0) {
                items.add(text(first, i));
                break;
            }
        }
        return items;
    }

    /** The {@code WHERE} of a partial index. */
    @Nullable
    String condition() {
        int where = tokens.find(0, "WHERE");
        return where < tokens.size() ? text(where + 1, tokens.size()) : null;
    }

    private boolean startsItem(int index) {
        Token before = tokens.get(index - 1);
        return (before.isSymbol("(") && before.depth() == 0) || (before.isSymbol(",") && before.depth() == 1);
    }

    private String inside(int opening) {
        return text(opening + 1, tokens.partner(opening));
    }

    private String text(int from, int until) {
        return sql.substring(tokens.get(from).start(), tokens.get(until - 1).end());
    }
}
