package dev.berth.scheduler.ledger;

import static dev.berth.scheduler.ledger.Claims.at;
import static dev.berth.scheduler.ledger.Claims.claim;
import static dev.berth.scheduler.ledger.Claims.devices;
import static dev.berth.scheduler.ledger.Claims.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Resources;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Set;

class LedgerTest {
    private static final Holder JOB = new Holder.OfJob(1);

    private final Cluster cluster = Cluster.of(List.of(host("a", "T4", "T4"), host("b", "T4")));
    private final Ledger empty = Ledger.on(ClusterView.empty(cluster));

    private static Set<String> taken(Ledger ledger) {
        return ledger.view().host("a").taken().devices();
    }

    @Test
    void claimsThatEndTogetherAreAllKeptAndGoByNumber() {
        List<Holder> holders =
                List.of(
                        new Holder.OfJob(9),
                        new Holder.OfJob(10),
                        new Holder.OfLease("demo"),
                        new Holder.OfPlan(9),
                        new Holder.OfPlan(10));
        Ledger ledger = empty;
        for (Holder holder : holders.reversed()) {
            ledger = ledger.book(claim(holder, "a", 0, 10));
        }

        assertThat(ledger.claimsByEnd()).map(Claim::holder).isEqualTo(holders);
        assertThat(ledger.minus(holders.get(2)).claimsByEnd()).hasSize(4);
    }

    @Test
    void aClaimHasEndedAtItsEnd() {
        Ledger ledger = empty.plus(claim(JOB, "a", 0, 10, "gpu0"));

        assertThat(ledger.hasEndBy(at(9))).isFalse();
        assertThat(ledger.hasEndBy(at(10))).isTrue();
        assertThat(empty.hasEndBy(at(10))).isFalse();
    }

    @Test
    void whatWasTakenBeforeAnyClaimStaysSo() {
        ClusterView view = empty.view();
        Ledger ledger = Ledger.on(view.with(view.host("a").minus(devices("gpu1"))));

        assertThat(ledger.background("a")).isEqualTo(devices("gpu1"));
        assertThat(ledger.background("b")).isEqualTo(Resources.NONE);
    }

    @Test
    void aLateJobAndALeaseEachKeepWhatTheyBothHold() {
        Holder lease = new Holder.OfLease("demo");
        Ledger both =
                empty.plus(claim(JOB, "a", -10, 0, "gpu0"))
                        .plus(claim(lease, "a", 0, 10, "gpu0", "gpu1"));

        assertThat(taken(both.minus(JOB))).containsExactlyInAnyOrder("gpu0", "gpu1");
        assertThat(taken(both.minus(lease))).containsExactly("gpu0");
    }

    @Test
    void aHostThatReturnsHasItsHeldClaimsTakenAgain() {
        Ledger ledger =
                empty.plus(claim(JOB, "a", 0, 10, "gpu0"))
                        .book(claim(new Holder.OfPlan(2), "a", 10, 20, "gpu1"));

        assertThat(
                        taken(
                                ledger.withCluster(Cluster.of(List.of(host("b", "T4"))))
                                        .withCluster(cluster)))
                .containsExactly("gpu0");
    }
}
