package dev.porthole.sqlguard.internal;

import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.Verdict;
import dev.porthole.core.spi.SqlChecker;
import dev.porthole.sqlguard.internal.gate.Gate;
import dev.porthole.sqlguard.internal.guard.Guard;
import dev.porthole.sqlguard.internal.guard.Redaction;
import dev.porthole.sqlguard.internal.sql.NamedParameters;

/** What can be said of SQL from its text alone. */
public final class TextChecker implements SqlChecker {
    @Override
    public Verdict check(Engine engine, String sql) {
        try {
            return new Verdict(
                    Gate.tablesOf(
                                    Engines.parts(engine),
                                    Guard.check(Engines.parts(engine).dialect(), sql))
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
    public Positional positional(Engine engine, String sql) {
        return NamedParameters.positional(Engines.parts(engine).dialect(), sql);
    }
}
