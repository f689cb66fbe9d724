package dev.porthole.sqlguard.internal.gate;

import dev.porthole.sqlguard.internal.guard.CheckedBatch;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.guard.CheckedStatement;
import dev.porthole.sqlguard.internal.lineage.Definitions;
import dev.porthole.sqlguard.internal.lineage.LineageParts;
import dev.porthole.sqlguard.internal.lineage.Report;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.ParsedQuery;
import dev.porthole.sqlguard.internal.parse.QueryShape;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The tables that a query names, told from its text alone. */
public final class QueriedTables {
    private QueriedTables() {}

    /** The tables that a batch reads, as written; empty when they cannot be proven. */
    public static Optional<List<String>> of(LineageParts engine, CheckedBatch batch) {
        Set<String> tables = new LinkedHashSet<>();
        for (CheckedStatement statement : batch.statements()) {
            Optional<List<String>> own = of(engine, statement.traced());
            if (own.isEmpty()) {
                return own;
            }
            tables.addAll(own.get());
        }
        return Optional.of(List.copyOf(tables));
    }

    /** The tables that a statement reads, as written; empty when they cannot be proven. */
    public static Optional<List<String>> of(LineageParts engine, CheckedSql sql) {
        if (!sql.isQuery()) {
            QualifiedName table =
                    engine.semantics().report().apply(sql.tokens()).table();
            return Report.mayReadTables(sql.tokens())
                    ? Optional.empty()
                    : Optional.of(table == null ? List.of() : List.of(table.toString()));
        }
        try {
            QueryShape shape =
                    NormalizedQuery.of(sql.grammar(), sql.tokens(), List.of()).shape();
            return Optional.of(shape.namesNothing() ? List.of() : of(Definitions.parse(shape)));
        } catch (Untraceable untraceable) {
            return Optional.empty();
        }
    }

    static List<String> of(ParsedQuery parsed) {
        return parsed.tables().stream().map(QualifiedName::toString).toList();
    }
}
