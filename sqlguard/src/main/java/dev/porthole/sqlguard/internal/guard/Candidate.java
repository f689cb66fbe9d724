package dev.porthole.sqlguard.internal.guard;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.sql.Place;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.Token.Kind;
import java.util.BitSet;
import java.util.List;

/** A statement that the rules are looking at. Its parentheses are balanced. */
public final class Candidate {
    private static final Token NOTHING = new Token(Kind.SYMBOL, "", "", -1, -1, 0);
    private static final int LONGEST_QUOTATION = 64;

    private final CheckedSql sql;
    private final List<Token> tokens;
    private final int[] partners;
    private final BitSet cteNames = new BitSet();

    Candidate(CheckedSql sql) {
        this.sql = sql;
        this.tokens = sql.tokens();
        this.partners = new int[tokens.size()];
        pairParentheses();
    }

    public CheckedSql sql() {
        return sql;
    }

    public int size() {
        return tokens.size();
    }

    /** The token at this index; beyond either end, one that matches nothing. */
    public Token at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
    }

    /** The index of the other half of the parenthesis at this index. */
    public int partner(int index) {
        return partners[index];
    }

    /** Whether a dot touches this token from the left, which makes a name of any word. */
    public boolean isQualified(int index) {
        return at(index - 1).isSymbol(".") && at(index - 1).end() == at(index).start();
    }

    /** A parenthesis after the name of a CTE or a derived table holds its columns, not arguments. */
    public boolean isCall(int index) {
        return at(index).isName()
                && at(index + 1).isSymbol("(")
                && !cteNames.get(index)
                && !(at(index - 1).is("AS") && at(index - 2).isSymbol(")"));
    }

    void markCteName(int index) {
        cteNames.set(index);
    }

    /** The refusal of the token at this index. The reason is a predicate, such as "takes a lock". */
    public PortholeException refusal(int index, String reason, String hint) {
        return new PortholeException(ErrorCode.NOT_READ_ONLY, mention(index) + " " + reason + ".", hint);
    }

    public PortholeException refusal(int index, Hazard hazard) {
        return refusal(index, hazard.reason(), hazard.hint());
    }

    /** The refusal of something at this position of the text that is no token. */
    public PortholeException refusalAt(int position, String what, String reason, String hint) {
        return new PortholeException(
                ErrorCode.NOT_READ_ONLY, what + " at " + Place.of(sql.source(), position) + " " + reason + ".", hint);
    }

    /** A token and its place. A literal goes unquoted, since a refusal reaches the audit trail. */
    String mention(int index) {
        Token token = at(Math.min(index, size() - 1));
        String text = token.value();
        String name = switch (token.kind()) {
            case STRING, NUMBER -> "The literal";
            case SYMBOL -> "'" + text + "'";
            case WORD, QUOTED_NAME, VARIABLE ->
                text.length() > LONGEST_QUOTATION ? text.substring(0, LONGEST_QUOTATION) + "…" : text;
        };
        return name + " at " + Place.of(sql.source(), token.start());
    }

    private void pairParentheses() {
        // While a parenthesis is open, its slot points to the one around it.
        int open = -1;
        for (int index = 0; index < tokens.size(); index++) {
            if (at(index).isSymbol("(")) {
                partners[index] = open;
                open = index;
            } else if (at(index).isSymbol(")")) {
                if (open < 0) {
                    throw unbalanced(index, " closes nothing.");
                }
                int outer = partners[open];
                partners[open] = index;
                partners[index] = open;
                open = outer;
            }
        }
        if (open >= 0) {
            throw unbalanced(open, " is never closed.");
        }
    }

    private PortholeException unbalanced(int index, String fault) {
        return PortholeException.invalid(mention(index) + fault, "Balance the parentheses.");
    }
}
