package dev.porthole.mcp.stdio;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The turn to read the input, which one thread has at a time. The thread that reads a call also answers it, so that the
 * call waits for no thread to wake, and passes the turn on meanwhile. That costs some tens of microseconds, so in a
 * streak of quick calls, each close behind the last, the thread keeps its turn and loses it only to one that proves slow.
 */
final class ReadingTurn {
    /** For a call during which the turn is not on offer. */
    static final BooleanSupplier KEPT = () -> true;

    private final Executor threads;
    private final Runnable reader;
    private final Runnable watcher = this::watch;
    private final long quickNanos;
    private final LongSupplier clock;

    /** The call that the input waits for. Whoever clears it has the turn. */
    private final AtomicReference<@Nullable Call> inTheWay = new AtomicReference<>();

    private final AtomicBoolean watched = new AtomicBoolean();
    private volatile long lastBegan;

    /** Until when a new call joins a streak. Only a call that has ended moves this, so a slow one starts none. */
    private volatile long streakEnds;

    /** A thread that gets the turn runs {@code reader}. The input waits for a call no longer than {@code quick}. */
    ReadingTurn(Executor threads, Runnable reader, Duration quick, LongSupplier nanoClock) {
        this.threads = threads;
        this.reader = reader;
        this.quickNanos = quick.toNanos();
        this.clock = nanoClock;
        this.streakEnds = nanoClock.getAsLong();
    }

    /** For the thread that has the turn, before a call. After the call, the result says whether it still has it. */
    BooleanSupplier offer(boolean moreInput) {
        Call call;
        try {
            // Made before anything changes hands: an error after that would leave two readers, or no watch.
            call = new Call();
        } catch (OutOfMemoryError forNow) {
            return KEPT;
        }
        call.passedOn = (moreInput || call.began - streakEnds >= 0) && start(reader);
        if (!call.passedOn) {
            lastBegan = call.began;
            inTheWay.set(call);
            if (watched.compareAndSet(false, true) && !start(watcher)) {
                watched.set(false);
            }
        }
        return call;
    }

    /** Once it has ended, says whether its thread still has the turn. */
    private final class Call implements BooleanSupplier {
        private final long began = clock.getAsLong();
        private boolean passedOn;

        @Override
        public boolean getAsBoolean() {
            streakEnds = began + quickNanos;
            return !passedOn && inTheWay.compareAndSet(this, null);
        }
    }

    /** Sleeps until the calls pause or one is slow, and takes the turn from a slow one. */
    private void watch() {
        for (long left = quickNanos; left > 0; left = lastBegan + quickNanos - clock.getAsLong()) {
            LockSupport.parkNanos(left);
        }
        // In this order, a call that begins just now is either seen here or starts a watch of its own.
        watched.set(false);
        if (inTheWay.getAndSet(null) != null) {
            reader.run();
        }
    }

    /** No thread starts while a query fills the heap. The input then waits for the call in hand. */
    private boolean start(Runnable work) {
        try {
            threads.execute(work);
            return true;
        } catch (OutOfMemoryError forNow) {
            return false;
        }
    }
}
