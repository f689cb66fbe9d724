package dev.porthole.sqlguard.internal.engine.postgres;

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

/** The parts of PostgreSQL. */
public final class PostgresEngine implements EngineParts {
    @Override
    public String driver() {
        return "org.postgresql:postgresql";
    }

    @Override
    public GuardedDialect dialect() {
        return new PostgresDialect();
    }

    @Override
    public Connector connector() {
        return new PostgresConnector();
    }

    @Override
    public Reading reading() {
        return new PostgresReading();
    }

    @Override
    public Values values() {
        return new PostgresValues();
    }

    @Override
    public Errors errors() {
        return new PostgresErrors();
    }

    @Override
    public RelationLookup relations() {
        return new PostgresRelations();
    }

    @Override
    public Semantics semantics() {
        return new PostgresSemantics();
    }

    @Override
    public Sampling sampling() {
        return new PostgresSampling();
    }

    @Override
    public Hints hints() {
        return new PostgresHints();
    }

    @Override
    public CatalogQueries catalog() {
        return new PostgresCatalog();
    }

    @Override
    public Inspector inspector() {
        return new PostgresInspector();
    }

    @Override
    public Writing writing() {
        return new PostgresWriting();
    }

    @Override
    public ScriptLookup scriptLookup() {
        return new PostgresScriptRelations();
    }

    @Override
    public Dumper dumper() {
        return new PostgresDumper();
    }
}
