package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.sqlguard.internal.backup.Dumper;
import dev.porthole.sqlguard.internal.catalog.CatalogQueries;
import dev.porthole.sqlguard.internal.diagnose.Inspector;
import dev.porthole.sqlguard.internal.engine.EngineParts;
import dev.porthole.sqlguard.internal.guard.GuardedDialect;
import dev.porthole.sqlguard.internal.jdbc.Connector;
import dev.porthole.sqlguard.internal.jdbc.Errors;
import dev.porthole.sqlguard.internal.jdbc.Reading;
import dev.porthole.sqlguard.internal.jdbc.Values;
import dev.porthole.sqlguard.internal.lineage.Semantics;
import dev.porthole.sqlguard.internal.query.Hints;
import dev.porthole.sqlguard.internal.relation.RelationLookup;
import dev.porthole.sqlguard.internal.relation.Sampling;
import dev.porthole.sqlguard.internal.script.ScriptLookup;
import dev.porthole.sqlguard.internal.script.Writing;

/** The parts of SQL Server. */
public final class SqlServerEngine implements EngineParts {
    @Override
    public String driver() {
        return "com.microsoft.sqlserver:mssql-jdbc";
    }

    @Override
    public GuardedDialect dialect() {
        return new SqlServerDialect();
    }

    @Override
    public Connector connector() {
        return new SqlServerConnector();
    }

    @Override
    public Reading reading() {
        return new SqlServerReading();
    }

    @Override
    public Values values() {
        return new SqlServerValues();
    }

    @Override
    public Errors errors() {
        return new SqlServerErrors();
    }

    @Override
    public RelationLookup relations() {
        return new SqlServerRelations();
    }

    @Override
    public Semantics semantics() {
        return new SqlServerSemantics();
    }

    @Override
    public Sampling sampling() {
        return new SqlServerSampling();
    }

    @Override
    public Hints hints() {
        return new SqlServerHints();
    }

    @Override
    public CatalogQueries catalog() {
        return new SqlServerCatalog();
    }

    @Override
    public Inspector inspector() {
        return new SqlServerInspector();
    }

    @Override
    public Writing writing() {
        return new SqlServerWriting();
    }

    @Override
    public ScriptLookup scriptLookup() {
        return new SqlServerScriptRelations();
    }

    @Override
    public Dumper dumper() {
        return new SqlServerDumper();
    }
}
