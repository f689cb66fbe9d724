package dev.porthole.sqlguard.internal.script;

import dev.porthole.core.spi.RowSink;
import dev.porthole.core.spi.Scripts;
import dev.porthole.core.spi.catalog.Column;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.Clearance;
import dev.porthole.sqlguard.internal.lineage.Gate;
import dev.porthole.sqlguard.internal.lineage.ScriptTracer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends one step, and reports its counts and its masked rows. */
final class StepRunner {
    private static final int FETCH_SIZE = 256;

    private final Session session;
    private final Writing writing;
    private final ScriptTracer tracer;
    private final Scripts.Listener listener;
    private Predicate<SQLException> mayQuoteSensitive = error -> false;
    private @Nullable SQLException lastError;

    StepRunner(Session session, Writing writing, Gate gate, Scripts.Listener listener) {
        this.session = session;
        this.writing = writing;
        this.tracer = gate.tracerFor(session);
        this.listener = listener;
    }

    void run(Step step) throws SQLException {
        ScriptTracer.Terms terms = tracer.next(step.sql(), step.command(), step.mayReturnRows());
        mayQuoteSensitive = terms.mayQuoteSensitive();
        long started = System.nanoTime();
        long rows = 0;
        try {
            for (int round = 0; round < step.times(); round++) {
                OptionalLong special = writing.runSpecially(session, step);
                rows += special.isPresent() ? special.getAsLong() : send(step, terms.rows());
            }
        } catch (SQLException error) {
            lastError = error;
            throw error;
        }
        listener.ran(step.line(), step.command(), rows, Duration.ofNanos(System.nanoTime() - started));
    }

    /** Commits the open transaction, which runs any deferred triggers. */
    void commit() throws SQLException {
        mayQuoteSensitive = tracer.next("COMMIT", "COMMIT", false).mayQuoteSensitive();
        try {
            writing.commit(session);
        } catch (SQLException error) {
            lastError = error;
            throw error;
        }
    }

    /** Whether an error could quote a masked value. One that did not come from here is about Porthole's own SQL. */
    boolean mayQuoteSensitive(SQLException error) {
        return error.equals(lastError) && mayQuoteSensitive.test(error);
    }

    /** Of one statement's counts the last is its own, since those of its triggers come first. */
    private long send(Step step, Clearance clearance) throws SQLException {
        try (Statement statement = session.execute(step.sql(), List.of(), 0, FETCH_SIZE)) {
            long returned = 0;
            long changed = 0;
            ResultSet result = statement.getResultSet();
            while (true) {
                if (result != null) {
                    returned += read(result, clearance);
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
    private long read(ResultSet result, Clearance clearance) throws SQLException {
        Counter counter = new Counter(listener.nextResult());
        session.pour(result, clearance, counter);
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
}
