package dev.berth.placement;

import static dev.berth.placement.Handmade.HARDWARE;
import static dev.berth.placement.Handmade.VIEW;
import static dev.berth.placement.Handmade.given;
import static dev.berth.placement.Handmade.holding;
import static dev.berth.placement.Handmade.on;
import static dev.berth.placement.Handmade.task;
import static dev.berth.placement.request.FeatureExpression.has;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The checker takes a placement that just meets a clause, and rejects one that just fails it. */
class CheckerTest {
    private static final Option EXCLUSIVE = new Option(Option.Kind.EXCLUSIVE);

    private final Handmade onTwoHosts =
            given(on("a", task(0, "0"), task(1, "1")), on("b", task(2, "0")));

    @ParameterizedTest
    @CsvSource({
        "TASKS, 3, 2",
        "TASKS, 3, 4",
        "TASKS_PER_HOST, 3, 2",
        "TASKS_PER_HOST, 3, 4",
        "TASKS_PER_SOCKET, 2, 1",
        "TASKS_PER_CORE, 2, 1",
        "TASKS_PER_GPU, 3, 1",
        "CPUS_PER_TASK, 2, 3",
        "CPUS_PER_GPU, 6, 7",
        "CPUS_PER_HOST, 6, 7",
        "SOCKETS_PER_HOST, 2, 3",
        "CORES_PER_SOCKET, 4, 5",
        "THREADS_PER_CORE, 2, 1",
        "MEMORY_PER_HOST, 1200, 1201",
        "MEMORY_PER_HOST, 1, 0",
        "MEMORY_PER_CPU, 400, 401",
        "MEMORY_PER_GPU, 1200, 1201",
        "DISK_PER_HOST, 100, 101",
        "GPU_MEMORY, 16384, 16385"
    })
    void eachNumberIsHeldToItsEdge(Quantity quantity, long met, long missed) {
        given(on("a", task(0, "0-1", "gpu0"), task(1, "2,8", "gpu0"), task(2, "4-5", "gpu0")))
                .meets(new Count(quantity, met))
                .fails(new Count(quantity, missed));
    }

    @Test
    void amountsGrowWithWhatTheyAreFor() {
        given(on("a", task(0, "0-1", "gpu0"), task(1, "2-3", "gpu1")))
                .meets(
                        new Count(Quantity.CPUS_PER_GPU, 2),
                        new Count(Quantity.MEMORY_PER_GPU, 600),
                        new Count(Quantity.TASKS_PER_GPU, 1))
                .meets(new Count(Quantity.MEMORY_PER_CPU, 300), Samples.cpus(2))
                .fails(new Count(Quantity.CPUS_PER_GPU, 3))
                .fails(new Count(Quantity.MEMORY_PER_GPU, 601))
                .fails(new Count(Quantity.MEMORY_PER_CPU, 301), Samples.cpus(2));
    }

    @Test
    void ofTwoClausesOnOneSubjectOnlyTheLaterCounts() {
        onTwoHosts.meets(Samples.cpus(9), Samples.cpus(1)).fails(Samples.cpus(9), Samples.cpus(1));
    }

    @Test
    void tasksPerHostIsOnlyAnUpperLimitOnceTasksAreCounted() {
        Count two = new Count(Quantity.TASKS_PER_HOST, 2);
        Count counted = new Count(Quantity.TASKS, 3);
        onTwoHosts
                .fails(two)
                .fails(two, Samples.gpus(0))
                .meets(two, counted)
                .meets(two, Devices.gpus(Devices.Scope.TASK, 0))
                .fails(new Count(Quantity.TASKS_PER_HOST, 1), counted);
    }

    @Test
    void hostsAreWithinTheirRangeUnlessThereAreFewerTasks() {
        onTwoHosts.meets(new HostCount(2, 2)).fails(new HostCount(1, 1)).fails(new HostCount(3, 3));
        given(on("a", task(0, "0"))).meets(new HostCount(2, 2), new Count(Quantity.TASKS, 1));
    }

    @Test
    void hostsArePickedByName() {
        onTwoHosts
                .meets(names(Names.Selector.REQUIRED_HOSTS, "b"))
                .meets(names(Names.Selector.REQUIRED_HOSTS, "a", "b", "c"))
                .fails(names(Names.Selector.REQUIRED_HOSTS, "a", "c"))
                .meets(names(Names.Selector.EXCLUDED_HOSTS, "c"))
                .fails(names(Names.Selector.EXCLUDED_HOSTS, "b"))
                .meets(names(Names.Selector.ALLOWED_HOSTS, "a", "b"))
                .fails(names(Names.Selector.ALLOWED_HOSTS, "a", "c"))
                .meets(names(Names.Selector.SITES, "east", "WEST"))
                .meets(names(Names.Selector.SITES))
                .fails(names(Names.Selector.SITES, "East"));
    }

    @Test
    void aJobStaysInAPartitionThatItNamed() {
        Names front = names(Names.Selector.PARTITIONS, "front");
        onTwoHosts.fails(front).inPartition("front").meets(front);
        assertThat(given(on("c", task(0, "0"))).inPartition("front").violations())
                .containsExactly("c is outside the partition");
    }

    @Test
    void featuresHoldOnEveryHostUnlessTheyAreCounted() {
        List<FeatureExpression> ages = List.of(has("old"), has("new"));
        onTwoHosts
                .meets(new Features(has("fast")))
                .fails(new Features(has("old")))
                .meets(new Features(FeatureExpression.any(ages)))
                .fails(new Features(FeatureExpression.same(ages)))
                .meets(new Features(FeatureExpression.same(List.of(has("old"), has("fast")))))
                .fails(new Features(FeatureExpression.all(List.of(has("fast"), has("old")))))
                .fails(new Features(FeatureExpression.not(has("new"))))
                .meets(new Features(FeatureExpression.atLeast(1, has("new"))))
                .fails(new Features(FeatureExpression.atLeast(2, has("new"))));
    }

    @Test
    void leafSwitchesAreCounted() {
        onTwoHosts.meets(new Count(Quantity.SWITCHES, 1));
        given(on("a", task(0, "0")), on("c", task(1, "0")))
                .meets(new Count(Quantity.SWITCHES, 2))
                .fails(new Count(Quantity.SWITCHES, 1));
    }

    @Test
    void anEvenSplitHasTheSameTasksAndDevicesOnEachHost() {
        Option even = new Option(Option.Kind.EVEN);
        onTwoHosts.fails(even);
        given(on("a", task(0, "0", "gpu0")), on("b", task(1, "0", "gpu3"))).meets(even);
        given(on("a", task(0, "0", "gpu0")), on("b", task(1, "0"))).fails(even);
    }

    @Test
    void anExclusiveJobHasAllOfAnIdleHost() {
        Resources all = VIEW.host("a").capacity();
        given(holding("a", all, task(0, "0")))
                .meets(EXCLUSIVE, new Count(Quantity.MEMORY_PER_HOST, 0));
        given(holding("a", all.minus(Samples.devices("nic1")), task(0, "0"))).fails(EXCLUSIVE);
        given(holding("a", all.minus(cpus("7,15")), task(0, "0"))).fails(EXCLUSIVE);
        Resources disk = new Resources(IdSet.EMPTY, Map.of(), 1, Set.of(), Map.of());
        given(holding("a", all.minus(disk), task(0, "0")))
                .meets(EXCLUSIVE)
                .in(VIEW.with(VIEW.host("a").take(disk)))
                .fails(EXCLUSIVE);
    }

    @Test
    void aSiteOrAPartitionMayGiveWholeHostsUnasked() {
        Handmade whole = given(holding("a", VIEW.host("a").capacity(), task(0, "0")));
        Defaults exclusive = Defaults.NONE.withAdded(Request.of(EXCLUSIVE));
        assertThat(whole.inPartition("front").violations())
                .containsExactly("a gives part of a core, or a core that no task uses");
        whole.in(VIEW.on(VIEW.cluster().withSettings(Settings.NONE.withDefaults(exclusive))))
                .meets();
        Partition partition =
                new Partition(
                        "whole", Set.of(), false, Optional.empty(), Optional.empty(), exclusive);
        whole.in(
                        VIEW.on(
                                new Cluster(
                                        VIEW.cluster().hosts(),
                                        List.of(partition),
                                        List.of(),
                                        Settings.NONE)))
                .inPartition("whole")
                .meets();
    }

    @Test
    void whatAHostLeavesUnsaidIsNotChecked() {
        given(
                        holding(
                                "a",
                                Resources.NONE,
                                new Task(0, IdSet.EMPTY, IdSet.EMPTY, List.of(), IdSet.EMPTY)))
                .in(
                        ClusterView.empty(
                                Cluster.of(List.of(Host.of("a", Hardware.builder().build())))))
                .meets(
                        Stream.of(
                                        Quantity.CPUS_PER_TASK,
                                        Quantity.CPUS_PER_GPU,
                                        Quantity.CPUS_PER_HOST,
                                        Quantity.SOCKETS_PER_HOST,
                                        Quantity.CORES_PER_SOCKET,
                                        Quantity.MEMORY_PER_HOST,
                                        Quantity.DISK_PER_HOST)
                                .map(quantity -> new Count(quantity, 99))
                                .toArray(Requirement[]::new));
    }

    @Test
    void aStepIsHeldOnlyToTheMemoryAndDiskThatItsJobBooked() {
        HostPlacement bare = holding("a", cpus("0,8"), task(0, "0"));
        Count memory = new Count(Quantity.MEMORY_PER_HOST, 1);
        Count disk = new Count(Quantity.DISK_PER_HOST, 1);
        given(bare)
                .in(VIEW.within(new Placement(List.of(bare), "")))
                .meets(memory, disk, names(Names.Selector.PARTITIONS, "front"))
                .in(VIEW.within(new Placement(List.of(on("a", task(0, "0"))), "")))
                .fails(memory)
                .fails(disk);
    }

    @Test
    void hostsAreKnownAndListedOnceAndRanksHaveNoGaps() {
        assertThat(given(on("z", task(0, "0"))).violations())
                .containsExactly("z is unknown or listed twice");
        assertThat(given(on("a", task(0, "0")), on("a", task(1, "1"))).violations())
                .containsExactly("a is unknown or listed twice");
        assertThat(given(on("a", task(0, "0")), on("b")).violations())
                .containsExactly("b has no task");
        assertThat(
                        List.of(
                                given(),
                                given(on("a", task(1, "0"))),
                                given(on("a", task(-1, "0"))),
                                given(on("a", task(0, "0"), task(0, "1")))))
                .allSatisfy(
                        wrong ->
                                assertThat(wrong.violations())
                                        .containsExactly(
                                                "the ranks do not run from 0 without gaps"));
    }

    @Test
    void eachTaskHasCpusOfItsOwnAndNothingOutsideTheJob() {
        assertThat(given(on("a", task(0, "0-1"), task(1, "1"))).violations())
                .containsExactly("a gives a CPU to two tasks");
        assertThat(
                        given(
                                        on(
                                                "a",
                                                new Task(
                                                        0,
                                                        IdSet.EMPTY,
                                                        IdSet.EMPTY,
                                                        List.of(),
                                                        IdSet.EMPTY)))
                                .violations())
                .containsExactly("a has a task without a CPU");
        assertThat(
                        List.of(
                                task(0, "0-1"),
                                task(0, "0", "gpu0"),
                                new Task(0, IdSet.of(0), HARDWARE.cpus(), List.of(), IdSet.EMPTY)))
                .allSatisfy(
                        task ->
                                assertThat(given(holding("a", cpus("0,8"), task)).violations())
                                        .contains("a gives a task what the job does not hold"));
        assertThat(given(holding("a", cpus("0"), task(0, "0"))).violations())
                .contains("a gives part of a core, or a core that no task uses");
    }

    private static Resources cpus(String cpus) {
        return new Resources(IdSet.parse(cpus), Map.of(), 0, Set.of(), Map.of());
    }

    private static Names names(Names.Selector selector, String... names) {
        return new Names(selector, List.of(names));
    }

    @Test
    void aLimitOfTasksToASocketKeepsEachTaskOnOne() {
        given(on("a", task(0, "0"), task(1, "4"), task(2, "1,5")))
                .meets(new Count(Quantity.TASKS_PER_SOCKET, 3))
                .fails(new Count(Quantity.TASKS_PER_SOCKET, 2));
    }
}
