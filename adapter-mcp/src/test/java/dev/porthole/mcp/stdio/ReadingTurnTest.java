package dev.porthole.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** The test keeps the clock, and plays the other threads by running what was started when it chooses to. */
class ReadingTurnTest {
    private static final Duration QUICK = Duration.ofMillis(1);

    private final Deque<Runnable> started = new ArrayDeque<>();
    private int otherReaders;
    private boolean heapIsFull;
    private long now;
    private final ReadingTurn turn = new ReadingTurn(this::start, () -> otherReaders++, QUICK, () -> now);

    @Test
    void theFirstCallPassesTheTurnOn() {
        BooleanSupplier kept = turn.offer(false);
        runOtherThreadLater();

        assertThat(otherReaders).isOne();
        assertThat(kept.getAsBoolean()).isFalse();
    }

    @Test
    void quickCallsKeepTheTurnAndShareOneWatch() {
        seeAQuickCall();

        for (int call = 0; call < 100; call++) {
            now += QUICK.toNanos() / 2;
            assertThat(turn.offer(false).getAsBoolean()).isTrue();
        }

        assertThat(started).hasSize(1);
        runOtherThreadLater();
        assertThat(otherReaders).isZero();
    }

    @Test
    void aCallThatProvesSlowLosesTheTurnAndTheNextPassesItOnAtOnce() {
        seeAQuickCall();

        BooleanSupplier slow = turn.offer(false);
        runOtherThreadLater();

        assertThat(otherReaders).isOne();
        assertThat(slow.getAsBoolean()).isFalse();
        assertThat(turn.offer(false).getAsBoolean()).isFalse();
    }

    @Test
    void aCallThatHasLostTheTurnCannotTakeItFromALaterOne() {
        seeAQuickCall();
        BooleanSupplier slow = turn.offer(false);
        runOtherThreadLater();
        seeAQuickCall();

        BooleanSupplier later = turn.offer(false);

        assertThat(slow.getAsBoolean()).isFalse();
        assertThat(later.getAsBoolean()).isTrue();
    }

    @Test
    void callsThatComeTogetherAfterAPauseAllPassTheTurnOn() {
        seeAQuickCall();
        now += QUICK.toNanos();

        List<BooleanSupplier> calls = List.of(turn.offer(false), turn.offer(false), turn.offer(false));

        assertThat(started).hasSize(3);
        assertThat(calls).noneMatch(BooleanSupplier::getAsBoolean);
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
        runOtherThreadLater();

        assertThat(slow.getAsBoolean()).isFalse();
    }

    private void seeAQuickCall() {
        assertThat(turn.offer(true).getAsBoolean()).isFalse();
        started.clear();
    }

    private void runOtherThreadLater() {
        now += QUICK.toNanos();
        started.remove().run();
    }

    private void start(Runnable work) {
        if (heapIsFull) {
            throw new OutOfMemoryError();
        }
        started.add(work);
    }
}
