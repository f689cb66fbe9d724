package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.guard.GuardedDialect;
import dev.porthole.sqlguard.internal.sql.Grammar;

/** What reading SQL text needs from an engine. */
public interface ParseParts {
    GuardedDialect dialect();

    default Grammar grammar() {
        return dialect().grammar();
    }
}
