package dev.berth.portal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

final class RefreshBudgetTest {
    @Test
    void refreshesGetAThirtiethOfTheTimeHoweverManyAsk() {
        AtomicLong clock = new AtomicLong();
        RefreshBudget budget = new RefreshBudget(clock::get);
        long cost = Duration.ofMillis(100).toNanos();
        int served = 0;
        while (clock.addAndGet(Duration.ofMillis(5).toNanos()) < Duration.ofMinutes(5).toNanos()) {
            served += budget.spendOn(() -> clock.addAndGet(cost)) ? 1 : 0;
        }
        // Ten seconds' worth, and the half second that it starts with.
        assertThat(served).isBetween(100, 107);
    }
}
