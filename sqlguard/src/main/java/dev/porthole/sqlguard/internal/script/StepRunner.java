package dev.porthole.sqlguard.internal.script;

import dev.porthole.core.internal.mask.SensitiveColumns;
import dev.porthole.core.spi.Exposure;
import dev.porthole.core.spi.ObjectName;
import dev.porthole.core.spi.RowSink;
import dev.porthole.core.spi.Scripts;
import dev.porthole.core.spi.catalog.Column;
import dev.porthole.sqlguard.internal.guard.Token;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.Clearance;
import dev.porthole.sqlguard.internal.lineage.Gate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends one step, and reports its counts and its masked rows. */
final class StepRunner {
    private static final int FETCH_SIZE = 256;
    private static final ObjectName ANY_TABLE = new ObjectName("", "", "");
    private static final Set<String> READING_COMMANDS =
            Set.of("UPDATE", "DELETE", "MERGE", "ALTER TABLE", "CREATE INDEX", Step.BATCH);

    private final Session session;
    private final Writing writing;
    private final Gate gate;
    private final Scripts.Listener listener;
    private @Nullable Clearance clearance;

    StepRunner(Session session, Writing writing, Gate gate, Scripts.Listener listener) {
        this.session = session;
        this.writing = writing;
        this.gate = gate;
        this.listener = listener;
    }

    void run(Step step) throws SQLException {
        clearance = null;
        if (step.mayReturnRows()) {
            clearance = gate.traceGranted(session, step.sql());
        }
        long started = System.nanoTime();
        long rows = 0;
        for (int round = 0; round < step.times(); round++) {
            OptionalLong special = writing.runSpecially(session, step);
            rows += special.isPresent() ? special.getAsLong() : send(step);
        }
        listener.ran(step.line(), step.command(), rows, Duration.ofNanos(System.nanoTime() - started));
    }

    /** Whether an error of this step, which was the last to run, could quote a masked value. */
    boolean mayQuoteSensitive(Step step) {
        if (clearance != null) {
            return clearance.mayTouchSensitive();
        }
        // A write is not traced, so one that reads stored rows is judged by the names in it.
        Words words = Words.of(session.engine().dialect(), step.sql());
        boolean readsRows = READING_COMMANDS.contains(step.command()) || words.has("SELECT");
        SensitiveColumns sensitive = new SensitiveColumns(session.call().policy());
        return readsRows
                && words.tokens().stream()
                        .filter(Token::isName)
                        .map(Token::value)
                        .distinct()
                        .anyMatch(name ->
                                sensitive.kindOf(ANY_TABLE, name, "text").isPresent());
    }

    /** Of one statement's counts the last is its own, since those of its triggers come first. */
    private long send(Step step) throws SQLException {
        try (Statement statement = session.execute(step.sql(), List.of(), 0, FETCH_SIZE)) {
            long returned = 0;
            long changed = 0;
            ResultSet result = statement.getResultSet();
            while (true) {
                if (result != null) {
                    returned += read(result);
                } else {
                    long count = statement.getLargeUpdateCount();
                    if (count < 0) {
                        return returned + (writing.countsRows(step) ? changed : 0);
                    }
                    changed = step.command().equals(Step.BATCH) ? changed + count : count;
                }
                result = statement.getMoreResults() ? statement.getResultSet() : null;
            }
        }
    }

    /** Reads a result to its end, however little of it is shown: a write is not complete until then. */
    private long read(ResultSet result) throws SQLException {
        Counter counter = new Counter(listener.nextResult());
        session.pour(result, clearance == null ? new Untraced() : clearance, counter);
        return counter.count;
    }

    private static final class Counter implements RowSink {
        private final RowSink shown;
        private boolean wanted = true;
        private long count;

        Counter(RowSink shown) {
            this.shown = shown;
        }

        @Override
        public void begin(List<Column> columns) {
            shown.begin(columns);
        }

        @Override
        public boolean accept(@Nullable Object[] row) {
            count++;
            wanted = wanted && shown.accept(row);
            return true;
        }

        @Override
        public void note(String note) {
            shown.note(note);
        }
    }

    /** The terms for rows that nobody expected, such as a trigger's. Where they come from is unknown. */
    private static final class Untraced implements Clearance {
        @Override
        public List<String> tables() {
            return List.of();
        }

        @Override
        public List<Exposure> exposures(List<String> columnNames) {
            return Collections.nCopies(columnNames.size(), Exposure.DERIVED);
        }

        @Override
        public List<String> notes() {
            return List.of();
        }

        @Override
        public boolean mayTouchSensitive() {
            return true;
        }

        @Override
        public Optional<Recheck> recheck() {
            return Optional.empty();
        }
    }
}
