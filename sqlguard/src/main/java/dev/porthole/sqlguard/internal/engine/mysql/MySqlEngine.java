package dev.porthole.sqlguard.internal.engine.mysql;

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

/** The parts of MySQL and MariaDB. */
public final class MySqlEngine implements EngineParts {
    @Override
    public String driver() {
        return "org.mariadb.jdbc:mariadb-java-client";
    }

    @Override
    public GuardedDialect dialect() {
        return new MySqlDialect();
    }

    @Override
    public Connector connector() {
        return new MySqlConnector();
    }

    @Override
    public Reading reading() {
        return new MySqlReading();
    }

    @Override
    public Values values() {
        return new MySqlValues();
    }

    @Override
    public Errors errors() {
        return new MySqlErrors();
    }

    @Override
    public RelationLookup relations() {
        return new MySqlRelations();
    }

    @Override
    public Semantics semantics() {
        return new MySqlSemantics();
    }

    @Override
    public Sampling sampling() {
        return new MySqlSampling();
    }

    @Override
    public Hints hints() {
        return new MySqlHints();
    }

    @Override
    public CatalogQueries catalog() {
        return new MySqlCatalog();
    }

    @Override
    public Inspector inspector() {
        return new MySqlInspector();
    }

    @Override
    public Writing writing() {
        return new MySqlWriting();
    }

    @Override
    public ScriptLookup scriptLookup() {
        return new MySqlScriptRelations();
    }

    @Override
    public Dumper dumper() {
        return new MySqlDumper();
    }
}
