package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query, split into the shape that many statements share and the literals that are its own. */
public record NormalizedQuery(QueryShape shape, Literals literals) {
    /** Throws {@link Untraceable} at syntax that it does not know. */
    public static NormalizedQuery of(Grammar grammar, TokenList tokens, List<@Nullable Object> parameters) {
        Normalizer normalizer = new Normalizer(grammar, tokens, parameters);
        try {
            new QueryNormalizer(normalizer).query();
        } catch (StackOverflowError tooDeep) {
            throw new Untraceable("it is nested too deeply");
        }
        return normalizer.finish();
    }
}
