package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.spi.Exposure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A clearance as it was decided.
 *
 * @param outputs the statement's columns as they were traced
 */
record Leave(
        List<String> tables,
        List<Column> outputs,
        List<String> notes,
        boolean mayTouchSensitive,
        Optional<Recheck> recheck)
        implements Clearance {
    private static final int LONGEST_UNALTERED_NAME = 63;

    static Leave unmasked(List<String> tables) {
        return new Leave(tables, List.of(Column.run(Taint.CLEAR)), List.of(), false, Optional.empty());
    }

    static Leave maskedWhole(List<String> tables, List<String> notes, boolean mayTouchSensitive) {
        return new Leave(
                tables, List.of(Column.run(Taint.derivedFrom(""))), notes, mayTouchSensitive, Optional.empty());
    }

    Leave withRecheck(Optional<Recheck> other) {
        return new Leave(tables, outputs, notes, mayTouchSensitive, other);
    }

    /** Whether a result with these columns could be this statement's. Engines may alter a long or an unusual name. */
    boolean mayGive(List<String> columnNames) {
        if (Column.hasRun(outputs) || outputs.size() != columnNames.size()) {
            return Column.hasRun(outputs);
        }
        for (int index = 0; index < outputs.size(); index++) {
            Column column = outputs.get(index);
            if (column.isNamed()
                    && column.name().isAscii()
                    && column.name().isWord()
                    && column.name().text().length() <= LONGEST_UNALTERED_NAME
                    && !column.name().text().equalsIgnoreCase(columnNames.get(index))
                    && !columnNames.get(index).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<Exposure> exposures(List<String> columnNames) {
        int firstRun = 0;
        while (firstRun < outputs.size() && outputs.get(firstRun).shape() != Column.Shape.RUN) {
            firstRun++;
        }
        int pastRuns = outputs.size();
        while (pastRuns > firstRun && outputs.get(pastRuns - 1).shape() != Column.Shape.RUN) {
            pastRuns--;
        }
        int between = columnNames.size() - firstRun - (outputs.size() - pastRuns);
        if (between < 0 || (between > 0 && firstRun == pastRuns)) {
            return Collections.nCopies(columnNames.size(), Exposure.DERIVED);
        }
        List<Column> columns = new ArrayList<>(outputs.subList(0, firstRun));
        if (between > 0) {
            Taint any = Taint.computed(Column.taints(outputs.subList(firstRun, pastRuns)));
            columns.addAll(Collections.nCopies(between, Column.run(any)));
        }
        columns.addAll(outputs.subList(pastRuns, outputs.size()));
        List<Exposure> exposures = new ArrayList<>(columns.size());
        for (Column column : columns) {
            if (mayTouchSensitive && isOutOfPlace(column, columnNames.get(exposures.size()))) {
                return Collections.nCopies(columnNames.size(), Exposure.DERIVED);
            }
            exposures.add(column.taint().exposure());
        }
        return exposures;
    }

    /** A star's columns come back under their own names, though SQLite adds a number to one that is repeated. */
    private static boolean isOutOfPlace(Column column, String actual) {
        String expected = column.shape() == Column.Shape.STORED ? column.name().text() : "";
        return !actual.regionMatches(true, 0, expected, 0, expected.length());
    }
}
