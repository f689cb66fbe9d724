package dev.porthole.sqlguard.internal.query;

import static java.util.stream.Collectors.joining;

import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.sql.Token;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The tokens of a statement that are outside all parentheses, where its own clauses are. */
public final class TopLevel {
    private final CheckedSql sql;

    public TopLevel(CheckedSql sql) {
        this.sql = sql;
    }

    /** The index of the first of these keywords, or -1. A word after a dot is a name, not a keyword. */
    public int indexOf(String... keywords) {
        List<Token> tokens = sql.tokens();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.depth() == 0
                    && token.kind() == Token.Kind.WORD
                    && (i == 0 || !tokens.get(i - 1).isSymbol("."))) {
                for (String keyword : keywords) {
                    if (token.is(keyword)) {
                        return i;
                    }
                }
            }
        }
        return -1;
    }

    public boolean has(String... keywords) {
        return indexOf(keywords) >= 0;
    }

    /** Whether the token at {@code index} is this keyword or symbol. */
    public boolean isAt(int index, String text) {
        return index < sql.tokens().size()
                && (sql.tokens().get(index).is(text) || sql.tokens().get(index).isSymbol(text));
    }

    /** The statement with the whole number at {@code index} brought down to {@code most}; empty if there is none. */
    public Optional<String> withAtMost(int index, int most) {
        if (index >= sql.tokens().size()) {
            return Optional.empty();
        }
        Token number = sql.tokens().get(index);
        if (number.kind() != Token.Kind.NUMBER || !number.value().chars().allMatch(Character::isDigit)) {
            return Optional.empty();
        }
        boolean lower = new BigInteger(number.value()).compareTo(BigInteger.valueOf(most)) > 0;
        return Optional.of(lower ? upTo(number.start()) + most + from(number.end()) : sql.text());
    }

    /** The statement's text before a position. */
    public String upTo(int position) {
        return sql.source().substring(sql.start(), position);
    }

    /** The statement's text from a position on. */
    public String from(int position) {
        return sql.source().substring(position, sql.end());
    }

    /** {@code c1, c2, …}: names for the columns of a counted query, whose own may be missing or repeated. */
    public static String columnNames(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(number -> "c" + number).collect(joining(", "));
    }
}
