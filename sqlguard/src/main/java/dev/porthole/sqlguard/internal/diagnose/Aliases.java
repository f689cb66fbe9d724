package dev.porthole.sqlguard.internal.diagnose;

import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The tables behind a query's aliases, for the engines whose plans give only the alias. It decides no policy. */
public final class Aliases {
    private static final Set<String> ENDS_FROM =
            Set.of("SELECT", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "VALUES");

    private final Map<String, Set<String>> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Aliases(CheckedSql sql) {
        TokenList tokens = sql.tokens();
        BitSet inFrom = new BitSet();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("FROM") || ENDS_FROM.contains(token.keyword())) {
                inFrom.set(token.depth(), token.is("FROM"));
            } else if (token.isSymbol("(")) {
                inFrom.clear(token.depth() + 1);
            }
            if (token.is("FROM") || token.is("JOIN") || (token.isSymbol(",") && inFrom.get(token.depth()))) {
                readTable(tokens, i + 1);
            }
        }
    }

    /** The table that {@code alias} stands for; itself if that is none, or more than one. */
    public String table(String alias) {
        Set<String> named = tables.getOrDefault(alias, Set.of());
        return named.size() == 1 ? named.iterator().next() : alias;
    }

    private void readTable(TokenList tokens, int start) {
        int end = tokens.nameEnd(start, Token::isName);
        Token name = tokens.at(end - 1);
        Token alias = tokens.at(tokens.at(end).is("AS") ? end + 1 : end);
        if (name.isName() && alias.isName()) {
            tables.computeIfAbsent(alias.value(), key -> new HashSet<>()).add(name.value());
        }
    }
}
