package dev.porthole.core.policy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LookupBudgetTest {
    private final AtomicLong now = new AtomicLong();
    private final LookupBudget budget = new LookupBudget(now::get);

    @Test
    void aValueCountsOnceAndForAnHour() {
        budget.spend(Set.of("a", "b"), 3);
        now.set(TimeUnit.MINUTES.toNanos(30));
        budget.spend(Set.of("a", "c"), 3);
        assertThatThrownBy(() -> budget.spend(Set.of("d"), 3))
                .hasMessageContaining("1 new value, and 0 of this hour's 3");

        now.set(TimeUnit.MINUTES.toNanos(60));

        assertThatThrownBy(() -> budget.spend(Set.of("d", "e", "f"), 3)).hasMessageContaining("3 new values, and 2 of");
        budget.spend(Set.of("c", "d", "e"), 3);
    }
}
