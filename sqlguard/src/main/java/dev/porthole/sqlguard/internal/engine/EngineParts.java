package dev.porthole.sqlguard.internal.engine;

import dev.porthole.sqlguard.internal.backup.Dumper;
import dev.porthole.sqlguard.internal.catalog.CatalogQueries;
import dev.porthole.sqlguard.internal.diagnose.DiagnoseParts;
import dev.porthole.sqlguard.internal.jdbc.JdbcParts;
import dev.porthole.sqlguard.internal.query.Hints;
import dev.porthole.sqlguard.internal.script.ScriptParts;

/** One engine, as the ways in which it differs from the others. A part is made on demand, so no unused driver loads. */
public interface EngineParts extends JdbcParts, ScriptParts, DiagnoseParts {
    Hints hints();

    CatalogQueries catalog();

    Dumper dumper();
}
