package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.guard.GuardedDialect;
import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Quoting;

/** What reading SQL text needs from an engine. */
public interface ParseParts {
    GuardedDialect dialect();

    Quoting quoting();

    default Grammar grammar() {
        return dialect().grammar();
    }
}
