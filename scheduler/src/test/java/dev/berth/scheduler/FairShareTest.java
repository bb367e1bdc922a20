package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.inProject;
import static dev.berth.scheduler.Specs.maintenance;
import static dev.berth.scheduler.Specs.shards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Project;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What use is charged, and the factor that follows from it. */
class FairShareTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void usingExactlyOnesShareGivesAHalf() {
        rig.submit(cpus(2));
        rig.submit(OTHER, batch(0, cpus(2)));
        rig.pass(Duration.ofSeconds(100));
        assertThat(standings())
                .containsExactly(
                        new FairShare.Standing(new Account("", "ana"), 200, 0.5),
                        new FairShare.Standing(new Account("", "ben"), 200, 0.5));
    }

    @Test
    void projectsShareByWeightAndTheirUsersEqually() {
        rig.define(
                new Project(
                        "large",
                        Set.of(),
                        Set.of(),
                        false,
                        Set.of(),
                        Project.Quota.NONE,
                        3,
                        Set.of()));
        rig.define(Project.open("small"));
        rig.define(Project.open("idle"));
        rig.submit(inProject("large", batch(0, cpus(3))));
        rig.submit(OTHER, inProject("large", batch(0, cpus(1))));
        rig.submit(inProject("small", batch(0, cpus(4))));
        rig.pass(Duration.ofSeconds(100));
        // Each has half of all use: P is 2/3 and 2. U is 3/2 and 1/2 in the large one.
        assertThat(standings().stream().mapToDouble(FairShare.Standing::factor).toArray())
                .containsExactly(
                        new double[] {Math.pow(2, -5.0 / 6), Math.pow(2, -0.5), 0.25},
                        offset(1e-9));
    }

    @Test
    void aProjectThatOnlyWaitsCountsAndHasTheWholeFactor() {
        rig.submit(inProject("busy", batch(0, cpus(8))));
        rig.submit(inProject("waiting", batch(0)));
        rig.pass(Duration.ofSeconds(10));
        assertThat(standings())
                .containsExactly(
                        new FairShare.Standing(new Account("busy", "ana"), 80, 0.25),
                        new FairShare.Standing(new Account("waiting", "ana"), 0, 1));
    }

    @Test
    void aGpuCountsAsTheSiteSaysAndPartOfACardAsThatPart() {
        rig = new Rig(with(Map.of("gpu_weight", "40"), host("a", 8, 2)));
        rig.submit(gpus(1), cpus(2));
        rig.submit(OTHER, batch(0, shards(1)));
        rig.pass(Duration.ofSeconds(10));
        assertThat(used()).containsExactly(420.0, 110.0);
    }

    @Test
    void useDecaysFromTheEndOfItsJobAndAddsUp() {
        long first = rig.submit();
        rig.pass(Duration.ofDays(7));
        assertThat(used()).containsExactly(604_800.0);
        rig.end(first);
        rig.pass(Duration.ofDays(14).minusSeconds(50));
        long second = rig.submit();
        rig.pass(Duration.ofSeconds(50));
        assertThat(used()).containsExactly(604_800.0 / 4 + 50);
        rig.end(second);
        assertThat(used()).containsExactly(604_800.0 / 4 + 50);
    }

    @Test
    void aHalfLifeOfZeroForgetsNothing() {
        rig = new Rig(with(Map.of("fair_share_half_life", "0"), host("a", 8, 2)));
        long job = rig.submit();
        rig.pass(Duration.ofSeconds(50));
        rig.end(job);
        rig.pass(Duration.ofDays(700));
        assertThat(used()).containsExactly(50.0);
    }

    @Test
    void aJobIsChargedUntilItEndedAndNotUntilThatWasHeard() {
        long job = rig.submit();
        Instant ended = rig.now.plusSeconds(20);
        rig.pass(Duration.ofHours(1));
        rig.report(rig.job(job).mainStep(), "a", Exit.SUCCESS, ended);
        assertThat(used()).containsExactly(20.0);
    }

    @Test
    void aLeaseIsChargedWholeToItsOwnerFromItsStartAndItsJobsAreNot() {
        rig.book(
                new LeaseSpec(
                        "ours",
                        List.of(LeasePart.of(Request.of(gpus(1), cpus(4)))),
                        rig.at(10, 60),
                        false,
                        false,
                        Set.of(OTHER.name()),
                        Map.of()));
        rig.pass(Duration.ofMinutes(10));
        long job = rig.submit(OTHER, inLease("ours"));
        rig.pass(Duration.ofSeconds(100));
        rig.end(job);
        rig.send(new Input.ReleaseLease(USER, "ours", false));
        assertThat(standings())
                .containsExactly(new FairShare.Standing(new Account("", "ana"), 2000, 0.5));
    }

    @Test
    void maintenanceIsChargedToNobody() {
        rig.book(maintenance("works", rig.at(0, 60), "a"));
        rig.pass(Duration.ofMinutes(10));
        assertThat(standings()).isEmpty();
    }

    @Test
    void aWeightOfZeroLeavesTheOrderOfArrival() {
        rig = new Rig(with(Map.of("fair_share_weight", "0"), host("a", 1, 0)));
        long running = rig.submit();
        long mine = rig.submit();
        rig.pass(Duration.ofHours(1));
        rig.submit(OTHER, batch(0));
        rig.end(running);
        assertThat(rig.running()).containsExactly(mine);
    }

    private List<FairShare.Standing> standings() {
        return new FairShare(rig.state, rig.now).standings();
    }

    private Stream<Double> used() {
        return standings().stream().map(FairShare.Standing::used);
    }
}
