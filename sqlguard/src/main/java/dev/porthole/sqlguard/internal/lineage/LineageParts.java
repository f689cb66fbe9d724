package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.sqlguard.internal.relation.RelationParts;

/** What tracing a statement needs from an engine. */
public interface LineageParts extends RelationParts {
    Semantics semantics();
}
