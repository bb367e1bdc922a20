package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Test;

import java.time.Duration;

class BackfillTest {
    private final Rig rig = new Rig(host("a", 8, 2));

    @Test
    void onlyAJobThatEndsInTimeGoesFirst() {
        long running = rig.submit(spec(SCRIPT, 60, gpus(1)));
        long large = rig.submit(spec(SCRIPT, 60, gpus(2)));
        long slow = rig.submit(spec(SCRIPT, 61, gpus(1)));
        long quick = rig.submit(spec(SCRIPT, 60, gpus(1)));
        assertThat(rig.running()).containsExactly(running, quick);
        assertThat(rig.why(large).plan().orElseThrow().start())
                .isEqualTo(rig.in(60).plus(Claim.CLEARING));
        assertThat(rig.why(slow).plan().orElseThrow().start())
                .isEqualTo(rig.in(120).plus(Claim.CLEARING.multipliedBy(2)));
    }

    @Test
    void nothingDatedCountsOnAJobWithNoLimit() {
        long endless = rig.submit(gpus(1));
        long large = rig.submit(spec(SCRIPT, 10, gpus(2)));
        assertThat(rig.why(large).plan().orElseThrow().isDated()).isFalse();
        assertThat(rig.why(large).holders())
                .extracting(Claim::holder)
                .contains(new Holder.OfJob(endless));
        assertThat(rig.book(leaseSpec("both", rig.within(10, 100_000), false, Request.of(gpus(2)))))
                .isInstanceOf(Reply.Refused.class);
        rig.submit(gpus(1));
        long limited = rig.submit(spec(SCRIPT, 5, gpus(1)));
        assertThat(rig.running()).containsExactly(endless, limited);
    }

    @Test
    void aLeaseKeepsOffAPlan() {
        rig.submit(spec(SCRIPT, 60, gpus(1)));
        rig.submit(spec(SCRIPT, 60, gpus(2)));
        assertThat(rig.book("long", rig.within(90, 1000), gpus(1)).slot().orElseThrow().start())
                .isAfter(rig.in(120));
    }

    @Test
    void aJobInDoubtHoldsItsHardwareUntilItIsFreed() {
        long stuck = rig.submit(spec(SCRIPT, 10, gpus(2)));
        rig.pass(Duration.ofMinutes(11));
        LeaseSpec wanted = leaseSpec("next", rig.within(10, 1000), true, Request.of(gpus(1)));
        assertThat(
                        rig.allocator
                                .slots(rig.state, USER, wanted, rig.now, 1)
                                .obstacle()
                                .orElseThrow()
                                .holders())
                .extracting(Claim::holder)
                .containsExactly(new Holder.OfJob(stuck));
        rig.book(wanted);
        rig.send(new Input.Free(USER, stuck));
        assertThat(rig.job(stuck).state()).isEqualTo(State.TIMEOUT);
        assertThat(rig.lease("next").phase()).isEqualTo(Lease.Phase.ACTIVE);
    }
}
