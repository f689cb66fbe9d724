package dev.porthole.sqlguard.internal.script;

import dev.porthole.sqlguard.internal.lineage.LineageParts;

/** What running a script and masking its results need from an engine. */
public interface ScriptParts extends LineageParts {
    Writing writing();

    ScriptLookup scriptLookup();
}
