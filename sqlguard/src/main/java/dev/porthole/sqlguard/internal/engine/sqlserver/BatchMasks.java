package dev.porthole.sqlguard.internal.engine.sqlserver;

import dev.porthole.core.spi.Exposure;
import dev.porthole.sqlguard.internal.gate.TracedMasks;
import dev.porthole.sqlguard.internal.jdbc.ResultMasks;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.script.ReachableCode;
import dev.porthole.sqlguard.internal.script.ScriptRows;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The masks for the results of a batch. Conditions and loops hide which statement a result is from, so it gets the
 * strictest masks of all those that have columns like its own.
 */
record BatchMasks(List<TracedMasks> statements) implements ResultMasks {
    static ResultMasks of(ScriptRows rows, TokenList batch) {
        if (mayRunCodeWithRows(rows, batch)) {
            throw new Untraceable("a trigger, or a procedure that cannot be read, may return rows");
        }
        List<TokenList> statements = BatchStatements.statements(batch);
        boolean ownCursor = batch.has("CURSOR");
        boolean moved = false;
        for (TokenList statement : statements) {
            boolean opaque = ScriptRows.OPAQUE.contains(statement.keyword(0))
                    && (statement.at(0).is("FETCH") ? !ownCursor : BatchStatements.mayReturnRows(statement));
            if (opaque) {
                throw new Untraceable("its rows are not those of a query that it holds");
            }
            if (moved && !BatchStatements.isControl(statement)) {
                throw new Untraceable("it goes on after USE; put a GO there");
            }
            moved |= statement.at(0).is("USE");
        }
        if (statements.size() == 1) {
            return rows.ofStatement(statements.get(0));
        }
        if (!rows.mayReadSensitive(batch)) {
            return TracedMasks.unmasked(List.of());
        }
        List<TracedMasks> candidates = new ArrayList<>();
        for (TokenList statement : statements) {
            boolean traceable = BatchStatements.movesValues(statement);
            if (!BatchStatements.isControl(statement) && (!traceable || rows.mayCopySensitive(statement))) {
                throw new Untraceable("one of its statements can change what the next one shows");
            }
            if (BatchStatements.mayReturnRows(statement)) {
                candidates.add(rows.ofStatement(statement));
            }
        }
        return new BatchMasks(candidates);
    }

    private static boolean mayRunCodeWithRows(ScriptRows rows, TokenList batch) {
        if (!ReachableCode.writes(batch) && !batch.has("EXEC", "EXECUTE")) {
            return false;
        }
        ReachableCode code = rows.routinesAndTriggersOf(batch);
        return code.isPartlyUnreadable() || code.runByTriggers().anyMatch(BatchStatements::anyMayReturnRows);
    }

    @Override
    public List<Exposure> exposures(List<String> columnNames) {
        return statements.stream()
                .filter(statement -> statement.mayGive(columnNames))
                .map(statement -> statement.exposures(columnNames))
                .reduce(BatchMasks::strictest)
                .orElseGet(() -> Collections.nCopies(columnNames.size(), Exposure.DERIVED));
    }

    private static List<Exposure> strictest(List<Exposure> some, List<Exposure> others) {
        List<Exposure> strictest = new ArrayList<>();
        for (int index = 0; index < some.size(); index++) {
            Exposure one = some.get(index);
            Exposure other = others.get(index);
            strictest.add(one.equals(other) ? one : isShown(one) && isShown(other) ? Exposure.CLEAR : Exposure.DERIVED);
        }
        return strictest;
    }

    private static boolean isShown(Exposure exposure) {
        return exposure instanceof Exposure.Clear || exposure instanceof Exposure.Revealed;
    }

    @Override
    public List<String> tables() {
        return List.of();
    }

    @Override
    public List<String> notes() {
        return statements.stream()
                .flatMap(statement -> statement.notes().stream())
                .distinct()
                .toList();
    }

    @Override
    public boolean mayTouchSensitive() {
        return true;
    }

    @Override
    public List<Recheck> rechecks() {
        return List.of();
    }
}
