package dev.porthole.sqlguard.internal.script;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.gate.Leave;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.jdbc.Clearance;
import dev.porthole.sqlguard.internal.lineage.Column;
import dev.porthole.sqlguard.internal.lineage.Label;
import dev.porthole.sqlguard.internal.lineage.Mentions;
import dev.porthole.sqlguard.internal.lineage.Report;
import dev.porthole.sqlguard.internal.lineage.Sources;
import dev.porthole.sqlguard.internal.lineage.Taint;
import dev.porthole.sqlguard.internal.lineage.Trace;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Works out the masks for the results of one step of a script. It refuses nothing: what is in doubt is masked. */
final class ScriptRows {
    /** These give what an earlier statement has read, or read past the names of columns. */
    private static final Set<String> OPAQUE = Set.of("FETCH", "HANDLER", "DBCC", "READTEXT", "RECEIVE");

    private static final Set<String> RENAMING = Set.of("USE", "CREATE", "ALTER", "RENAME");

    private final Sources sources;
    private final Engine engine;
    private final Supplier<Reach> reach;

    ScriptRows(Sources sources, Supplier<Reach> reach) {
        this.sources = sources;
        this.engine = sources.engine();
        this.reach = reach;
    }

    static Leave maskedWhole(String reason) {
        return Leave.maskedWhole(
                List.of(),
                List.of("All is masked, since the statement may read a sensitive column, and cannot be traced: "
                        + reason + "."),
                true);
    }

    Clearance of(TokenList step) {
        try {
            if (engine == Engine.SQLSERVER) {
                return ofBatch(step);
            }
            if (engine == Engine.MYSQL && isReport(step)) {
                return ofReport(step);
            }
            boolean several = step.hasSymbol(";");
            if (OPAQUE.contains(step.keyword(0)) || (several && step.has(RENAMING))) {
                throw new Untraceable("its rows are not those of a query that it holds");
            }
            if (step.has("CALL") && reach.get().mayReturnUnknownRows()) {
                throw new Untraceable("it calls a procedure that cannot be read");
            }
            return ofStatement(step);
        } catch (Untraceable reason) {
            return maskedWhole(String.valueOf(reason.getMessage()));
        }
    }

    /** Whether a statement may store a masked value where no mask is. */
    boolean mayCopySensitive(TokenList statement) {
        try {
            boolean assignsAnywhere =
                    statement.hasSymbol(":=") && !statement.at(0).is("SET");
            return assignsAnywhere
                    ? mayReadSensitive(statement)
                    : copiesSensitive(Restatement.of(sources.facts().parts().dialect(), statement));
        } catch (Untraceable reason) {
            return mayReadSensitive(statement);
        }
    }

    private static boolean isReport(TokenList step) {
        boolean describes = Set.of("DESCRIBE", "DESC").contains(step.keyword(0)) && step.size() <= 5;
        return (describes || step.at(0).is("SHOW")) && !step.hasSymbol(";");
    }

    private Leave ofReport(TokenList step) {
        CheckedSql report = new CheckedSql(sources.facts().parts().dialect(), "", step);
        if (sources.semantics().report(report.tokens()).topic() == Report.Topic.SESSIONS
                || Report.mayReadTables(report)) {
            throw new Untraceable("what it shows can quote one");
        }
        return Leave.unmasked(List.of());
    }

    private Clearance ofBatch(TokenList batch) {
        if (mayCall(batch) && reach.get().mayReturnUnknownRows()) {
            throw new Untraceable("a trigger, or a procedure that cannot be read, may return rows");
        }
        List<TokenList> statements = Batch.statements(batch);
        boolean ownCursor = batch.has("CURSOR");
        boolean moved = false;
        for (TokenList statement : statements) {
            boolean opaque = OPAQUE.contains(statement.keyword(0))
                    && (statement.at(0).is("FETCH") ? !ownCursor : Batch.mayReturnRows(statement));
            if (opaque) {
                throw new Untraceable("its rows are not those of a query that it holds");
            }
            if (moved && !Batch.isControl(statement)) {
                throw new Untraceable("it goes on after USE; put a GO there");
            }
            moved |= statement.at(0).is("USE");
        }
        if (statements.size() == 1) {
            return ofStatement(statements.get(0));
        }
        if (!mayReadSensitive(batch)) {
            return Leave.unmasked(List.of());
        }
        List<Leave> candidates = new ArrayList<>();
        for (TokenList statement : statements) {
            boolean traceable = Batch.movesValues(statement);
            if (!Batch.isControl(statement) && (!traceable || mayCopySensitive(statement))) {
                throw new Untraceable("one of its statements can change what the next one shows");
            }
            if (Batch.mayReturnRows(statement)) {
                candidates.add(ofStatement(statement));
            }
        }
        return new OneOfSeveral(candidates);
    }

    private static boolean mayCall(TokenList batch) {
        return Reach.writes(batch) || batch.has("EXEC", "EXECUTE");
    }

    private Leave ofStatement(TokenList statement) {
        try {
            Restatement restated = Restatement.of(sources.facts().parts().dialect(), statement);
            if (copiesSensitive(restated)) {
                throw new Untraceable("it copies one into a column that is not masked");
            }
            List<Column> outputs =
                    restated.rows().map(this::outputs).orElseGet(() -> List.of(Column.run(Taint.derived(Label.NONE))));
            return Leave.traced(List.of(), outputs, sources);
        } catch (Untraceable reason) {
            return mayReadSensitive(statement)
                    ? maskedWhole(String.valueOf(reason.getMessage()))
                    : Leave.unmasked(List.of());
        }
    }

    private boolean copiesSensitive(Restatement statement) {
        for (Restatement.Copy copy : statement.copies()) {
            List<Column> values = outputs(copy.values());
            if (!Taint.computed(Column.taints(values)).isSensitive()) {
                continue;
            }
            List<Column> targets = outputs(copy.targets());
            if (targets.size() != values.size() || Column.hasRun(targets) || Column.hasRun(values)) {
                return true;
            }
            for (int index = 0; index < values.size(); index++) {
                if (values.get(index).taint().isSensitive()
                        && !targets.get(index).taint().isSensitive()) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<Column> outputs(TokenList query) {
        try {
            return new Trace(NormalizedQuery.of(sources.grammar(), query, List.of()), sources, null, false).outputs();
        } catch (StackOverflowError tooDeep) {
            throw new Untraceable("it is nested too deeply");
        }
    }

    private boolean mayReadSensitive(TokenList statement) {
        return new Mentions(statement, sources, null).mayReadSensitive();
    }
}
