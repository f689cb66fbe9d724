package dev.porthole.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The test plays the other threads itself, by running what was started when it chooses to. */
class ReadingTurnTest {
    private static final Duration QUICK = Duration.ofMillis(20);

    private final Deque<Runnable> started = new ArrayDeque<>();
    private int otherReaders;
    private boolean heapIsFull;
    private final ReadingTurn turn = new ReadingTurn(this::start, () -> otherReaders++, QUICK);

    @Test
    void theFirstCallPassesTheTurnOn() {
        BooleanSupplier kept = turn.offer(false);
        started.remove().run();

        assertThat(otherReaders).isOne();
        assertThat(kept.getAsBoolean()).isFalse();
    }

    @Test
    void quickCallsKeepTheTurnAndShareOneWatch() {
        seeAQuickCall();

        for (int call = 0; call < 100; call++) {
            assertThat(turn.offer(false).getAsBoolean()).isTrue();
        }

        assertThat(started).hasSize(1);
        started.remove().run();
        assertThat(otherReaders).isZero();
    }

    @Test
    void aCallThatProvesSlowLosesTheTurnAndTheNextPassesItOnAtOnce() {
        seeAQuickCall();

        BooleanSupplier slow = turn.offer(false);
        started.remove().run();

        assertThat(otherReaders).isOne();
        assertThat(slow.getAsBoolean()).isFalse();
        assertThat(turn.offer(false).getAsBoolean()).isFalse();
    }

    @Test
    void aCallThatHasLostTheTurnCannotTakeItFromALaterOne() {
        seeAQuickCall();
        BooleanSupplier slow = turn.offer(false);
        started.remove().run();
        seeAQuickCall();

        BooleanSupplier later = turn.offer(false);

        assertThat(slow.getAsBoolean()).isFalse();
        assertThat(later.getAsBoolean()).isTrue();
    }

    @Test
    void inputThatIsAlreadyThereDoesNotWait() {
        seeAQuickCall();

        assertThat(turn.offer(true).getAsBoolean()).isFalse();
    }

    @Test
    void withAFullHeapTheThreadReadsOnAndTheNextCallIsWatchedAgain() {
        seeAQuickCall();
        heapIsFull = true;
        assertThat(turn.offer(true).getAsBoolean()).isTrue();
        heapIsFull = false;

        BooleanSupplier slow = turn.offer(false);
        started.remove().run();

        assertThat(slow.getAsBoolean()).isFalse();
    }

    /** On a busy machine even an empty call may be slow, so this makes them until one surely was not. */
    private void seeAQuickCall() {
        long began;
        do {
            began = System.nanoTime();
            assertThat(turn.offer(true).getAsBoolean()).isFalse();
        } while (System.nanoTime() - began >= QUICK.toNanos());
        started.clear();
    }

    private void start(Runnable work) {
        if (heapIsFull) {
            throw new OutOfMemoryError();
        }
        started.add(work);
    }
}
