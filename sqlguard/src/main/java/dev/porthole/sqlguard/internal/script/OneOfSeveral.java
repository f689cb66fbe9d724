package dev.porthole.sqlguard.internal.script;

import dev.porthole.core.spi.Exposure;
import dev.porthole.sqlguard.internal.gate.Leave;
import dev.porthole.sqlguard.internal.jdbc.Clearance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The masks for the results of a batch. Conditions and loops hide which statement a result is from, so it gets the
 * strictest masks of all those that have columns like its own.
 */
record OneOfSeveral(List<Leave> statements) implements Clearance {
    @Override
    public List<Exposure> exposures(List<String> columnNames) {
        return statements.stream()
                .filter(statement -> statement.mayGive(columnNames))
                .map(statement -> statement.exposures(columnNames))
                .reduce(OneOfSeveral::strictest)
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
