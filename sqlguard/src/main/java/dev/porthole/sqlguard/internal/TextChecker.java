package dev.porthole.sqlguard.internal;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.Verdict;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.SqlChecker;
import dev.porthole.core.spi.catalog.Kind;
import dev.porthole.sqlguard.internal.catalog.References;
import dev.porthole.sqlguard.internal.catalog.ReservedWords;
import dev.porthole.sqlguard.internal.engine.EngineParts;
import dev.porthole.sqlguard.internal.gate.QueriedTables;
import dev.porthole.sqlguard.internal.guard.Guard;
import dev.porthole.sqlguard.internal.guard.Redaction;
import dev.porthole.sqlguard.internal.query.Corrections;
import dev.porthole.sqlguard.internal.sql.NamedParameters;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What can be said of SQL from its text alone. */
public final class TextChecker implements SqlChecker {
    @Override
    public Verdict check(Engine engine, String sql) {
        try {
            return new Verdict(
                    QueriedTables.of(
                                    Engines.parts(engine),
                                    Guard.batch(Engines.parts(engine).dialect(), sql))
                            .orElse(null),
                    null);
        } catch (PortholeException refusal) {
            return new Verdict(null, refusal);
        }
    }

    @Override
    public String withoutLiterals(Engine engine, String sql) {
        return Redaction.of(Engines.parts(engine).dialect(), sql);
    }

    @Override
    public String startWithoutLiterals(Engine engine, String sql) {
        return Redaction.ofStart(Engines.parts(engine).dialect(), sql);
    }

    @Override
    public Positional positional(Engine engine, String sql) {
        EngineParts parts = Engines.parts(engine);
        return NamedParameters.positional(parts.dialect(), parts.grammar(), sql);
    }

    @Override
    public Object bindable(Engine engine, Object value, ZoneId zone) {
        return Engines.parts(engine).reading().bindable(value, zone);
    }

    @Override
    public Optional<List<Object>> retyped(Engine engine, List<Object> parameters, PortholeException failure) {
        return Engines.parts(engine).reading().retyped(parameters, failure);
    }

    @Override
    public List<String> corrections(Engine engine, String sql, PortholeException failure) {
        return Corrections.of(Engines.parts(engine).hints(), withoutLiterals(engine, sql), failure.getMessage());
    }

    @Override
    public String withoutKeywords(Engine engine, String definition) {
        EngineParts parts = Engines.parts(engine);
        return ReservedWords.blankedIn(parts.dialect(), parts.catalog(), definition);
    }

    @Override
    public List<ObjectName> unlistedObjects(Engine engine, String definition, Listed listed) {
        String schema = Engines.parts(engine).catalog().definitionSyntax().defaultSchema();
        return References.unlisted(engine, schema, definition, listed);
    }

    @Override
    public String whyUnreadable(Engine engine, Kind kind) {
        return Engines.parts(engine).hints().whyUnreadable(kind);
    }

    @Override
    public Optional<String> grantToTraceViews(Engine engine) {
        return Engines.parts(engine).hints().grantToTraceViews();
    }
}
