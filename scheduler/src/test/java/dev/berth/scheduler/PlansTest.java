package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

class PlansTest {
    @Test
    void plansThatWereKeptAreThoseThatWouldBeMadeAfresh() {
        Rig rig = new Rig(host("a", 8, 4), host("b", 8, 4), host("c", 8, 2));
        Random random = new Random(1);
        for (int job = 0; job < 40; job++) {
            rig.submit(spec(SCRIPT, random.nextInt(30), gpus(1 + random.nextInt(4))));
            // Nothing ends, so in time the running jobs are overdue.
            rig.now = rig.now.plusSeconds(random.nextInt(90));
            SchedulerState afresh = rig.state.without(new Holder.OfJob(0));

            assertThat(rig.allocator.plans(rig.state, rig.now))
                    .isEqualTo(rig.allocator.plans(afresh, rig.now));
        }
        assertThat(rig.allocator.plans(rig.state, rig.now)).hasSize(Planner.MAX_PLANS);
    }

    @Test
    void whenEveryHostComesFreeAtOnceEachPlanStillGetsItsOwn() {
        Rig rig =
                new Rig(
                        IntStream.range(0, 200)
                                .mapToObj(number -> host("h" + number, 4, 2))
                                .toArray(Host[]::new));
        rig.submit(spec(SCRIPT, 60, hosts(200), tasks(200), gpus(400)));
        for (int job = 0; job < 20; job++) {
            rig.submit(spec(SCRIPT, 10 + job, gpus(2)));
        }

        List<Claim> plans = rig.allocator.plans(rig.state, rig.now);

        assertThat(plans).extracting(Claim::start).containsOnly(rig.in(60).plus(Claim.CLEARING));
        assertThat(plans)
                .extracting(plan -> plan.placement().hostNames())
                .hasSize(20)
                .doesNotHaveDuplicates();
    }

    @Test
    void keptPlansFollowChangesToTheQueueAndTheClock() {
        Rig rig = new Rig(host("a", 8, 4), host("b", 8, 2));
        rig.submit(spec(SCRIPT, 30, gpus(3)));
        rig.submit(spec(SCRIPT, 60, gpus(2)));
        long first = rig.submit(spec(SCRIPT, 40, gpus(4)));
        long second = rig.submit(spec(SCRIPT, 10, gpus(4)));
        rig.submit(spec(SCRIPT, 20, gpus(2)));
        Instant began = rig.now;
        List<Runnable> changes =
                List.of(
                        () -> rig.edit(first, Edits.timeLimit(5)),
                        () -> rig.cancel(first, Signals.TERMINATE),
                        () -> rig.edit(second, Edits.timeLimit(50)),
                        () -> rig.now = began.plusSeconds(31 * 60),
                        () -> rig.now = began.plusSeconds(32 * 60),
                        () -> rig.now = began);

        for (Runnable change : changes) {
            List<Claim> before = rig.allocator.plans(rig.state, rig.now);
            change.run();
            assertThat(rig.allocator.plans(rig.state, rig.now))
                    .isNotEqualTo(before)
                    .isEqualTo(
                            rig.allocator.plans(rig.state.without(new Holder.OfJob(0)), rig.now));
        }
    }
}
