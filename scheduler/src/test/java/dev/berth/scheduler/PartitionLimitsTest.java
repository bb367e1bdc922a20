package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.tasks;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.memory;
import static dev.berth.scheduler.Specs.partitioned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

class PartitionLimitsTest {
    private static final Cluster CLUSTER =
            new Cluster(
                    List.of(host("a", 1, 0), host("b", 1, 0), host("c", 1, 0)),
                    List.of(
                            new Partition(
                                    "short",
                                    Set.of("a"),
                                    true,
                                    minutes(10),
                                    minutes(60),
                                    Defaults.NONE),
                            new Partition(
                                    "long",
                                    Set.of("b"),
                                    false,
                                    Optional.empty(),
                                    minutes(600),
                                    Defaults.NONE),
                            Partition.of("open", Set.of("c"), false)),
                    List.of(),
                    Settings.NONE);

    private final Rig rig = new Rig(CLUSTER);

    private static Optional<Duration> minutes(int count) {
        return Optional.of(Duration.ofMinutes(count));
    }

    private static Requirement in(String... partitions) {
        return new Requirement.Names(Requirement.Names.Selector.PARTITIONS, List.of(partitions));
    }

    private Optional<Duration> limitOf(long job) {
        return rig.job(job).spec().timeLimit();
    }

    @Test
    void aJobWithoutALimitGetsTheDefaultOrElseTheLongest() {
        assertThat(limitOf(rig.submit())).isEqualTo(minutes(10));
        assertThat(limitOf(rig.submit())).as("while it waits").isEqualTo(minutes(10));
        assertThat(limitOf(rig.submit(in("long")))).isEqualTo(minutes(600));
        assertThat(limitOf(rig.submit(in("open")))).isEmpty();
    }

    @Test
    void aLimitThatNoPartitionAllowsIsRefused() {
        assertThat(limitOf(rig.submit(spec(SCRIPT, 60)))).isEqualTo(minutes(60));
        assertThat(rig.send(new Input.Submit(USER, spec(SCRIPT, 61))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.TIME_LIMIT,
                                "partition short allows up to --time=01:00:00"));
        assertThat(rig.send(new Input.Submit(USER, spec(SCRIPT, 601, in("short", "long")))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.TIME_LIMIT, "partition long allows up to --time=10:00:00"));
        assertThat(rig.send(new Input.Submit(USER, spec(SCRIPT, 61, in("short", "lung")))))
                .isInstanceOf(Reply.Unplaceable.class);
    }

    @Test
    void aJobKeepsToThePartitionsThatAllowItsTime() {
        long first = rig.submit(spec(SCRIPT, 120, in("short", "long")));
        rig.submit(spec(SCRIPT, 120, in("short", "long")));
        assertThat(rig.running()).containsExactly(first);
        assertThat(rig.hostsOf(first)).containsExactly("b");
    }

    @Test
    void theDefaultIsThatOfThePartitionThatTheJobStartsIn() {
        assertThat(limitOf(rig.submit(in("open", "short")))).isEmpty();
        assertThat(limitOf(rig.submit(in("open", "short")))).isEqualTo(minutes(10));
        assertThat(rig.state.nextDeadline()).contains(rig.now.plusSeconds(600));
    }

    @Test
    void thePartitionThatTheSiteAddsCounts() {
        Rig site =
                new Rig(
                        CLUSTER.withSettings(
                                Settings.NONE.withDefaults(
                                        Defaults.NONE.withAdded(Request.of(in("long"))))));
        assertThat(site.hostsOf(site.submit(spec(SCRIPT, 120)))).containsExactly("b");
    }

    @Test
    void aClosedPartitionTakesNoJobs() {
        assertThat(limitedBy(new Partition.Limits(1, 3, 0, true)).refusal(batch(0)))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.PARTITION_CLOSED, "partition main takes no new jobs"));
    }

    @Test
    void aPartitionMayNeedSeveralHosts() {
        Rig wide = limitedBy(new Partition.Limits(2, 2, 0, false));
        assertThat(Stream.of(batch(0), batch(0, hosts(1), tasks(2))).map(wide::refusal))
                .containsOnly(
                        new Reply.Refused(
                                Refusal.HOST_COUNT, "partition main needs at least --nodes=2"));
        assertThat(
                        Stream.of(hosts(2), tasks(2))
                                .map(wanted -> wide.hostsOf(wide.submit(wanted)).size()))
                .containsOnly(2);
    }

    @Test
    void aPartitionsLimitOnMemoryAlsoForbidsAskingForAllOfIt() {
        Rig small = limitedBy(new Partition.Limits(1, 3, 512, false));
        assertThat(Stream.of(513, 0).map(mib -> small.refusal(batch(0, memory(mib)))))
                .containsOnly(
                        new Reply.Refused(
                                Refusal.MEMORY_LIMIT, "partition main allows up to --mem=512M"));
        List<Long> jobs = List.of(small.submit(memory(512)), small.submit());
        assertThat(small.running()).isEqualTo(jobs);
    }

    private static Rig limitedBy(Partition.Limits limits) {
        return new Rig(
                partitioned(
                        List.of(host("a", 4, 0), host("b", 4, 0)),
                        new Partition(
                                "main",
                                Set.of(),
                                true,
                                Optional.empty(),
                                Optional.empty(),
                                Defaults.NONE,
                                limits)));
    }

    @Test
    void narrowingAJobsPartitionsKeepsTheRestOfItsRequest() {
        long job = rig.submit(spec(SCRIPT, 90, in("short", "long"), Rig.cpus(1)));

        assertThat(rig.job(job).spec().request().clauses())
                .map(Clause::requirement)
                .containsExactly(Rig.cpus(1), in("long"));
    }

    @Test
    void aJobInALeaseLeavesItsPartitionBehind() {
        rig.book("mine", rig.at(0, 30), in("long"));
        long job = rig.submit(Specs.inLease("mine", in("short"), Rig.cpus(1)));

        assertThat(rig.job(job).spec().request()).isEqualTo(Request.of(Rig.cpus(1)));
        assertThat(rig.hostsOf(job)).containsExactly("b");
    }
}
