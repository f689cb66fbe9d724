package dev.porthole.sqlguard.internal.relation;

import dev.porthole.sqlguard.internal.parse.ParseParts;

/** What looking up relations, reading their definitions and sampling them need from an engine. */
public interface RelationParts extends ParseParts {
    RelationLookup relations();

    Sampling sampling();
}
