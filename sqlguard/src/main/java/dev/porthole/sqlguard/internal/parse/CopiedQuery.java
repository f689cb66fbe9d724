package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query, split into the copy that many statements share and the literals that are its own. */
public record CopiedQuery(ParserCopy copy, Literals literals) {
    /** Throws {@link Untraceable} at syntax that it does not know. */
    public static CopiedQuery of(Engine engine, List<Token> tokens, List<@Nullable Object> parameters) {
        Copier copier = new Copier(engine, tokens, parameters);
        try {
            new QueryCopier(copier).query();
        } catch (StackOverflowError tooDeep) {
            throw new Untraceable("it is nested too deeply");
        }
        return copier.finish();
    }
}
