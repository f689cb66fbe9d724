package dev.porthole.sqlguard.internal.engine.sqlite;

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

/** The parts of SQLite. */
public final class SqliteEngine implements EngineParts {
    @Override
    public String driver() {
        return "org.xerial:sqlite-jdbc";
    }

    @Override
    public GuardedDialect dialect() {
        return new SqliteDialect();
    }

    @Override
    public Connector connector() {
        return new SqliteConnector();
    }

    @Override
    public Reading reading() {
        return new SqliteReading();
    }

    @Override
    public Values values() {
        return new SqliteValues();
    }

    @Override
    public Errors errors() {
        return new SqliteErrors();
    }

    @Override
    public RelationLookup relations() {
        return new SqliteRelations();
    }

    @Override
    public Semantics semantics() {
        return new SqliteSemantics();
    }

    @Override
    public Sampling sampling() {
        return new SqliteSampling();
    }

    @Override
    public Hints hints() {
        return new SqliteHints();
    }

    @Override
    public CatalogQueries catalog() {
        return new SqliteCatalog();
    }

    @Override
    public Inspector inspector() {
        return new SqliteInspector();
    }

    @Override
    public Writing writing() {
        return new SqliteWriting();
    }

    @Override
    public ScriptLookup scriptLookup() {
        return new SqliteScriptRelations();
    }

    @Override
    public Dumper dumper() {
        return new SqliteDumper();
    }
}
