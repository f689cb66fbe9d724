package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Dialect;

/** What reading SQL text needs from an engine. */
public interface ParseParts {
    Dialect dialect();
}
