package dev.porthole.sqlguard.internal.jdbc;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.Call;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Lets at most {@code maxConnections} calls of one environment run at a time, in the order that they came. */
final class ConnectionLimiter {
    static final int MOST_WAITING = 256;
    private static final long POLL_MILLIS = 50;

    private final Semaphore places;
    private final AtomicInteger waiting = new AtomicInteger();

    ConnectionLimiter(int maxConnections) {
        places = new Semaphore(maxConnections, true);
    }

    void acquire(Call call) {
        Thread thread = Thread.currentThread();
        try {
            if (!places.tryAcquire(0, TimeUnit.SECONDS)) {
                await(call);
            }
        } catch (InterruptedException e) {
            thread.interrupt();
            throw new PortholeException(
                    ErrorCode.TIMEOUT, "The call was interrupted.", "Send it again if you still need it.");
        }
    }

    private void await(Call call) throws InterruptedException {
        try {
            if (waiting.incrementAndGet() > MOST_WAITING) {
                throw new PortholeException(
                        ErrorCode.BUSY,
                        MOST_WAITING + " calls are already waiting for "
                                + call.environment().name() + ".",
                        "Send fewer calls at a time.");
            }
            while (!places.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                call.caller().cancellation().throwIfCancelled();
                if (System.nanoTime() - call.deadline() > 0) {
                    throw new PortholeException(
                            ErrorCode.TIMEOUT,
                            "No connection to " + call.environment().name() + " came free in "
                                    + call.policy().timeoutSeconds() + " s.",
                            "Other calls hold them all. Send fewer at a time.");
                }
            }
        } finally {
            waiting.decrementAndGet();
        }
    }

    void release() {
        places.release();
    }
}
