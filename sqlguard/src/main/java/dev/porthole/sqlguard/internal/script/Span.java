package dev.porthole.sqlguard.internal.script;

import dev.porthole.sqlguard.internal.sql.Token;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Some of a statement's tokens, to be taken apart at the clauses that are their own and put together as a query. */
public final class Span {
    public static final Span EMPTY = new Span(List.of());

    private static final Token NOTHING = new Token(Token.Kind.SYMBOL, "", "", 0, 0, 0);

    private final List<Token> tokens;

    /** The tokens that stand outside all parentheses, brackets and {@code CASE}s. An opening one counts as outside. */
    private final BitSet outermost = new BitSet();

    public Span(List<Token> tokens) {
        this.tokens = tokens;
        int depth = 0;
        int cases = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            outermost.set(index, depth == 0 && cases == 0);
            if (token.isSymbol("(") || token.isSymbol("[")) {
                depth++;
            } else if (token.isSymbol(")") || token.isSymbol("]")) {
                depth--;
            } else if (depth == 0 && !at(index - 1).isSymbol(".")) {
                cases += token.is("CASE") ? 1 : token.is("END") && cases > 0 ? -1 : 0;
            }
        }
    }

    /** Joins spans, tokens, and words or symbols given as text. */
    static Span of(Object... parts) {
        List<Token> joined = new ArrayList<>();
        for (Object part : parts) {
            if (part instanceof Span span) {
                joined.addAll(span.tokens);
            } else {
                joined.add(part instanceof Token token ? token : token((String) part));
            }
        }
        return new Span(joined);
    }

    static Token token(String text) {
        boolean word = Character.isLetter(text.charAt(0));
        return new Token(word ? Token.Kind.WORD : Token.Kind.SYMBOL, text, word ? text : "", 0, 0, 0);
    }

    /** Those that are not empty, with commas between them. */
    static Span list(List<Span> items) {
        List<Token> joined = new ArrayList<>();
        for (Span item : items) {
            if (!joined.isEmpty() && item.size() > 0) {
                joined.add(token(","));
            }
            joined.addAll(item.tokens);
        }
        return new Span(joined);
    }

    public List<Token> tokens() {
        return tokens;
    }

    public int size() {
        return tokens.size();
    }

    public Token at(int index) {
        return index >= 0 && index < size() ? tokens.get(index) : NOTHING;
    }

    /** The keyword at an index; empty if there is none, or if a dot before it makes it a name. */
    public String keyword(int index) {
        return at(index - 1).isSymbol(".") ? "" : at(index).keyword();
    }

    /** Whether one of these keywords stands anywhere, at any depth. */
    public boolean has(Set<String> keywords) {
        return tokens.stream().anyMatch(token -> keywords.contains(token.keyword()));
    }

    public boolean hasSymbol(String symbol) {
        return tokens.stream().anyMatch(token -> token.isSymbol(symbol));
    }

    public boolean hasOutermost(Set<String> keywords) {
        return find(0, keywords) < size();
    }

    Span part(int from, int to) {
        return from >= Math.min(to, size()) ? EMPTY : new Span(tokens.subList(from, Math.min(to, size())));
    }

    public Span from(int index) {
        return part(index, size());
    }

    /** The first outermost token from here on that is one of these keywords; the size if there is none. */
    public int find(int from, Set<String> keywords) {
        return find(from, index -> keywords.contains(keyword(index)) && !continuesOperator(index));
    }

    public int find(int from, IntPredicate test) {
        int index = outermost.nextSetBit(from);
        while (index >= 0 && !test.test(index)) {
            index = outermost.nextSetBit(index + 1);
        }
        return index < 0 ? size() : index;
    }

    /** Just past the token at an index, or past the parentheses that it opens. */
    int past(int index) {
        return find(index + 1, next -> true);
    }

    /** What the parentheses that open at an index hold. */
    Span inside(int index) {
        return part(index + 1, past(index) - 1);
    }

    /** The items between the outermost commas. */
    List<Span> items() {
        List<Span> items = new ArrayList<>();
        for (int start = 0; start < size(); ) {
            int comma = find(start, index -> at(index).isSymbol(","));
            items.add(part(start, comma));
            start = comma + 1;
        }
        return items;
    }

    private boolean continuesOperator(int index) {
        return at(index).is("FROM") && at(index - 1).is("DISTINCT");
    }
}
