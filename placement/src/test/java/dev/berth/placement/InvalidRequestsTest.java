package dev.berth.placement;

import static dev.berth.placement.Samples.cpus;
import static dev.berth.placement.Samples.gpus;
import static dev.berth.placement.Samples.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.ClusterView;

import org.junit.jupiter.api.Test;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Requests at the limits, and those that flags cannot spell. The named cases have the rest. */
class InvalidRequestsTest {
    private static final ClusterView VIEW = view(1);

    private static Decision decide(Requirement... requirements) {
        return new Placer((_, _) -> new DevicePredicates.Accepted(_ -> true, false), 0)
                .place(VIEW, Request.of(requirements));
    }

    private static void valid(Requirement... requirements) {
        assertThat(decide(requirements)).isNotInstanceOf(Invalid.class);
    }

    /** All of the requirements are to blame. */
    private static void refused(Invalid.Reason reason, long limit, Requirement... requirements) {
        assertThat(decide(requirements))
                .isInstanceOfSatisfying(
                        Invalid.class,
                        invalid -> {
                            assertThat(invalid.reason()).isEqualTo(reason);
                            assertThat(invalid.limit()).isEqualTo(limit);
                            assertThat(invalid.clauses())
                                    .extracting(Clause::requirement)
                                    .containsExactlyInAnyOrder(requirements);
                        });
    }

    private static void ranges(long least, long most, LongFunction<Requirement> number) {
        valid(gpus(1), number.apply(least));
        valid(number.apply(most), gpus(1));
        refused(Invalid.Reason.TOO_SMALL, least, number.apply(least - 1));
        refused(Invalid.Reason.TOO_LARGE, most, number.apply(most + 1));
    }

    private static Requirement[] many(int count, IntFunction<Requirement> each) {
        return IntStream.range(0, count).mapToObj(each).toArray(Requirement[]::new);
    }

    @Test
    void eachNumberHasItsRange() {
        ranges(1, 1_000_000, value -> new Count(Quantity.CPUS_PER_TASK, value));
        ranges(1, 1_000_000, value -> new Count(Quantity.TASKS_PER_HOST, value));
        for (Quantity size :
                List.of(Quantity.MEMORY_PER_GPU, Quantity.DISK_PER_HOST, Quantity.GPU_MEMORY)) {
            ranges(0, Hardware.MAX_MIB, value -> new Count(size, value));
        }
        ranges(0, 1_000_000, value -> Devices.of(Devices.Scope.HOST, Device.NIC, "", value));
        ranges(
                1,
                1_000_000,
                value ->
                        new Distribution(
                                Distribution.Order.CYCLIC, (int) value, Distribution.Order.BLOCK));
        for (Pinning.Mode mode : List.of(Pinning.Mode.PER_TASK, Pinning.Mode.SINGLE)) {
            ranges(
                    1,
                    1_000_000,
                    value -> new Pinning(Pinning.Target.GPUS, mode, (int) value, List.of()));
        }
        valid(new Share(Share.Unit.MIB, Hardware.MAX_MIB, ""));
        refused(Invalid.Reason.TOO_SMALL, 1, new Share(Share.Unit.MIB, 0, ""));
        refused(
                Invalid.Reason.TOO_LARGE,
                1_000_000,
                new Share(Share.Unit.MILLIONTHS, 1_000_001, ""));
    }

    @Test
    void hostsAndTheTasksThatFollowHaveTheirRanges() {
        valid(new HostCount(100_000, 100_000), new Count(Quantity.TASKS_PER_HOST, 10));
        refused(
                Invalid.Reason.TOO_LARGE,
                1_000_000,
                new HostCount(100_000, 100_000),
                new Count(Quantity.TASKS_PER_HOST, 11));
        refused(Invalid.Reason.TOO_SMALL, 1, new HostCount(0, 1));
        refused(Invalid.Reason.TOO_LARGE, 100_000, new HostCount(100_001, 100_001));
        refused(Invalid.Reason.BACKWARD_RANGE, 0, new HostCount(2, 1));
        refused(
                Invalid.Reason.TOO_COMPLEX,
                100_000,
                new Names(Names.Selector.EXCLUDED_HOSTS, Collections.nCopies(100_001, "a")));
    }

    @Test
    void aRequestHasSoManyRequirementsTypesAndTerms() {
        valid(many(256, _ -> cpus(1)));
        assertThat(decide(many(257, _ -> cpus(1))))
                .isEqualTo(new Invalid(Invalid.Reason.TOO_COMPLEX, List.of(), "", 256));
        IntFunction<Requirement> kind = i -> Devices.of(Devices.Scope.HOST, "kind" + i, "", 1);
        valid(many(16, kind));
        refused(Invalid.Reason.TOO_COMPLEX, 16, many(17, kind));
        FeatureExpression fast = FeatureExpression.has("fast");
        valid(new Features(FeatureExpression.any(Collections.nCopies(255, fast))));
        refused(
                Invalid.Reason.TOO_COMPLEX,
                256,
                new Features(FeatureExpression.any(Collections.nCopies(256, fast))));
        refused(Invalid.Reason.TOO_COMPLEX, 256, selected(Device.GPU, 257));
    }

    @Test
    void aRequestHasSoManyCombinations() {
        valid(alternatives("one", 16), alternatives("other", 16));
        refused(
                Invalid.Reason.TOO_COMPLEX,
                256,
                alternatives("one", 16),
                alternatives("other", 17));
        refused(
                Invalid.Reason.TOO_COMPLEX,
                256,
                many(
                        9,
                        i ->
                                new Features(
                                        FeatureExpression.same(
                                                List.of(
                                                        FeatureExpression.has("a" + i),
                                                        FeatureExpression.has("b" + i))))));
        Decision inTwoPartitions =
                new Placer()
                        .place(
                                VIEW.on(
                                        new Cluster(
                                                VIEW.cluster().hosts(),
                                                List.of(
                                                        Partition.of("p", Set.of(), false),
                                                        Partition.of("q", Set.of(), false)),
                                                List.of(),
                                                Settings.NONE)),
                                Request.of(
                                        alternatives("one", 129),
                                        new Names(Names.Selector.PARTITIONS, List.of("p", "q"))));
        assertThat(inTwoPartitions).isInstanceOf(Invalid.class);
    }

    private static Devices alternatives(String kind, int count) {
        return new Devices(
                Devices.Scope.HOST,
                Collections.nCopies(count, new Devices.Alternative(kind, "", 1)));
    }

    private static Devices selected(String kind, int predicates) {
        return new Devices(
                Devices.Scope.HOST,
                List.of(
                        new Devices.Alternative(
                                kind,
                                "",
                                1,
                                Optional.of(
                                        new Devices.Selection(
                                                "name",
                                                "any",
                                                Collections.nCopies(predicates, ""))))));
    }

    @Test
    void someFormsMeanNothing() {
        FeatureExpression fast = FeatureExpression.has("fast");
        for (Requirement senseless :
                List.of(
                        Devices.of(Devices.Scope.SOCKET, Device.NIC, "", 1),
                        new Devices(
                                Devices.Scope.HOST,
                                List.of(
                                        new Devices.Alternative(Device.GPU, "", 1),
                                        new Devices.Alternative(Device.NIC, "", 1))),
                        new Features(FeatureExpression.not(FeatureExpression.atLeast(1, fast))),
                        new Features(
                                FeatureExpression.any(
                                        List.of(
                                                FeatureExpression.all(
                                                        List.of(
                                                                FeatureExpression.same(
                                                                        List.of(fast))))))),
                        Pinning.of(Pinning.Target.GPUS, Pinning.Mode.CORES),
                        Pinning.of(Pinning.Target.CPUS, Pinning.Mode.CLOSEST),
                        Pinning.of(Pinning.Target.MEMORY, Pinning.Mode.SINGLE),
                        Pinning.of(Pinning.Target.CPUS, Pinning.Mode.LISTED),
                        Pinning.of(Pinning.Target.CPUS, Pinning.Mode.LISTED_NUMA_NODES))) {
            refused(Invalid.Reason.UNSUPPORTED, 0, senseless);
        }
    }

    @Test
    void selectedGpusExcludeEveryOtherWayToAskForGpus() {
        Share share = new Share(Share.Unit.MIB, 1, "");
        refused(Invalid.Reason.MUTUALLY_EXCLUSIVE, 0, selected(Device.GPU, 1), share);
        refused(
                Invalid.Reason.MUTUALLY_EXCLUSIVE,
                0,
                selected(Device.GPU, 1),
                new Count(Quantity.TASKS_PER_GPU, 1));
        valid(selected(Device.NIC, 1), share);
        valid(selected(Device.NIC, 1), gpus(1));
    }

    @Test
    void aFilterThatCannotBeReadGivesItsReadersMessage() {
        Request request = Request.of(new DeviceFilter(Device.GPU, "runes", ""));
        assertThat(new Placer().place(VIEW, request))
                .isEqualTo(
                        new Invalid(
                                Invalid.Reason.BAD_PREDICATE,
                                request.clauses(),
                                "no reader for runes expressions",
                                0));
    }

    @Test
    void anAnswerHasThePartsOfItsVerdict() {
        for (Verdict verdict : List.of(Verdict.NOW, Verdict.INVALID)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () ->
                                    new Answer(
                                            verdict,
                                            Optional.empty(),
                                            List.of(),
                                            Optional.empty(),
                                            Optional.empty()));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Placer(DevicePredicates.NONE, -1));
    }
}
