package dev.porthole.sqlguard.internal.engine;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.backup.Dumper;
import dev.porthole.sqlguard.internal.catalog.CatalogQueries;
import dev.porthole.sqlguard.internal.diagnose.Inspector;
import dev.porthole.sqlguard.internal.engine.mysql.MySqlEngine;
import dev.porthole.sqlguard.internal.engine.postgres.PostgresEngine;
import dev.porthole.sqlguard.internal.engine.sqlite.SqliteEngine;
import dev.porthole.sqlguard.internal.engine.sqlserver.SqlServerEngine;
import dev.porthole.sqlguard.internal.jdbc.Connector;
import dev.porthole.sqlguard.internal.jdbc.Errors;
import dev.porthole.sqlguard.internal.jdbc.Reading;
import dev.porthole.sqlguard.internal.jdbc.Values;
import dev.porthole.sqlguard.internal.lineage.Semantics;
import dev.porthole.sqlguard.internal.relation.RelationLookup;
import dev.porthole.sqlguard.internal.relation.Sampling;
import dev.porthole.sqlguard.internal.script.Writing;
import dev.porthole.sqlguard.internal.sql.Dialect;

/** One engine, as the ways in which it differs from the others. A part is made on demand, so no unused driver loads. */
public interface EngineParts {
    /** The Maven coordinates of the driver, for a library user who has left it out. */
    String driver();

    Dialect dialect();

    Connector connector();

    Reading reading();

    Values values();

    Errors errors();

    RelationLookup relations();

    Semantics semantics();

    Sampling sampling();

    CatalogQueries catalog();

    Inspector inspector();

    Writing writing();

    Dumper dumper();

    static EngineParts of(Engine engine) {
        return switch (engine) {
            case SQLSERVER -> new SqlServerEngine();
            case POSTGRES -> new PostgresEngine();
            case MYSQL -> new MySqlEngine();
            case SQLITE -> new SqliteEngine();
        };
    }
}
