package dev.berth.placement;

import static dev.berth.placement.Handmade.HARDWARE;
import static dev.berth.placement.Handmade.VIEW;
import static dev.berth.placement.Handmade.given;
import static dev.berth.placement.Handmade.holding;
import static dev.berth.placement.Handmade.on;
import static dev.berth.placement.Handmade.task;
import static dev.berth.placement.request.Requirement.Devices.Scope.HOST;
import static dev.berth.placement.request.Requirement.Devices.Scope.JOB;
import static dev.berth.placement.request.Requirement.Devices.Scope.SOCKET;
import static dev.berth.placement.request.Requirement.Devices.Scope.TASK;
import static dev.berth.placement.request.Requirement.Devices.gpus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the checker makes of devices: their counts, types, shares and wiring. */
class DeviceCheckerTest {
    private static final Option BOUND = new Option(Option.Kind.ENFORCE_BINDING);
    private static final Option EXCLUSIVE = new Option(Option.Kind.EXCLUSIVE);
    private static final Pinning STEERED = Pinning.of(Pinning.Target.GPUS, Pinning.Mode.NONE);

    /** Passes the devices whose names start with the text. */
    private static final DevicePredicates BY_NAME =
            (language, text) ->
                    language.equals("name")
                            ? new DevicePredicates.Accepted(
                                    device -> device.name().startsWith(text), false)
                            : new DevicePredicates.Rejected("unknown");

    @Test
    void devicesAreNeitherTooFewNorTooManyInAnyScope() {
        Handmade four =
                given(
                        on("a", task(0, "0", "gpu0", "gpu1")),
                        on("b", task(1, "0", "gpu0"), task(2, "1", "gpu1")));
        four.meets(gpus(JOB, 4), gpus(HOST, 2), gpus(SOCKET, 2))
                .fails(gpus(JOB, 3))
                .fails(gpus(JOB, 5))
                .fails(gpus(HOST, 1))
                .fails(gpus(HOST, 3))
                .fails(gpus(SOCKET, 1))
                .fails(gpus(TASK, 1));
        given(on("a", task(0, "0", "gpu0", "gpu1", "gpu2")), on("b", task(1, "0", "gpu0")))
                .meets(gpus(JOB, 4))
                .fails(gpus(HOST, 2))
                .fails(gpus(TASK, 2))
                .fails(gpus(SOCKET, 2));
    }

    @Test
    void eachTaskHasItsOwnUnlessTheRequestSteersThem() {
        Handmade lopsided = given(on("a", task(0, "0", "gpu0", "gpu1"), task(1, "1")));
        lopsided.fails(gpus(TASK, 1))
                .meets(gpus(TASK, 1), STEERED)
                .fails(gpus(TASK, 1), Pinning.of(Pinning.Target.CPUS, Pinning.Mode.NONE));
        lopsided.in(
                        VIEW.on(
                                VIEW.cluster()
                                        .withSettings(
                                                Settings.NONE.withDefaults(
                                                        Defaults.NONE.withAdded(
                                                                Request.of(STEERED))))))
                .meets(gpus(TASK, 1));
        given(
                        on("a", task(0, "0", "gpu0"), task(1, "1", "gpu0")),
                        on("b", task(2, "0", "gpu0", "gpu1")))
                .fails(gpus(TASK, 1));
    }

    @Test
    void gpusForEachSocketSitOnThatManySockets() {
        Count two = new Count(Quantity.SOCKETS_PER_HOST, 2);
        holds("gpu0", "gpu2").meets(gpus(SOCKET, 1), two).fails(gpus(SOCKET, 2));
        holds("gpu0", "gpu1").fails(gpus(SOCKET, 1), two);
        holds("gpu2", "gpu3").meets(gpus(SOCKET, 2));
    }

    @Test
    void typesAddUpAndNoCardServesTwoOfThem() {
        holds("gpu0", "gpu2")
                .meets(typed(HOST, "T4"), typed(HOST, "A100"))
                .meets(typed(JOB, "T4"), gpus(JOB, 1))
                .fails(typed(JOB, "T4"))
                .fails(typed(HOST, "T4"), typed(HOST, "Tesla"));
        holds("gpu0", "gpu1")
                .meets(typed(HOST, "T4"), typed(HOST, "Tesla"))
                .fails(typed(JOB, "A100"), typed(JOB, "T4"));
        holds("gpu0", "slice")
                .meets(gpus(HOST, 1), typed(HOST, "1g.5gb"))
                .fails(gpus(HOST, 1), typed(HOST, "T4"), typed(JOB, "1g.5gb"));
    }

    @Test
    void anyOneAlternativeWillDo() {
        Devices either =
                new Devices(
                        JOB,
                        List.of(
                                new Devices.Alternative(Device.GPU, "A100", 1),
                                new Devices.Alternative(Device.GPU, "T4", 2)));
        holds("gpu2").meets(either);
        holds("gpu0", "gpu1").meets(either);
        holds("gpu0").fails(either);
    }

    @Test
    void aSliceIsAGpuOnlyToARequestThatNamesIt() {
        Count onePerGpu = new Count(Quantity.TASKS_PER_GPU, 1);
        holds("slice")
                .fails(gpus(JOB, 1))
                .fails(onePerGpu)
                .meets(gpus(JOB, 1), onePerGpu, typed(HOST, "1g.5gb"));
    }

    @Test
    void aShareIsOfExactlyItsSizeOnOneCardOfItsType() {
        sharing(Map.of("gpu0", 2L))
                .meets(new Share(Share.Unit.SHARDS, 2, "T4"))
                .meets(new Share(Share.Unit.MIB, 4097, ""))
                .fails(new Share(Share.Unit.MIB, 4096, ""))
                .fails(new Share(Share.Unit.SHARDS, 3, ""))
                .fails(new Share(Share.Unit.SHARDS, 2, "A100"));
        holds("gpu2").fails(new Share(Share.Unit.SHARDS, 1, ""));
        assertThat(sharing(Map.of("gpu0", 1L, "gpu1", 1L)).violations())
                .containsExactly("a gives shares of several cards");
    }

    @Test
    void theWorstLinkCounts() {
        holds("gpu0", "gpu1").meets(between(Link.NV2)).fails(between(Link.NV3));
        holds("gpu0", "gpu1", "gpu2").fails(between(Link.NODE));
        holds("gpu2").meets(between(Link.NV18));
    }

    @Test
    void eachGpuIsNearOneOfTheJobsNicsOrElseOneThatTheHostCanOffer() {
        Closeness beside = new Closeness(Closeness.Between.GPU_AND_NIC, Link.PIX);
        holds("gpu0", "nic0").meets(beside);
        holds("gpu0", "nic1").fails(beside);
        holds("gpu0", "gpu1").fails(beside);
        holds("gpu0")
                .meets(beside)
                .in(VIEW.with(VIEW.host("a").withOutages(List.of(new Outage("nic0", "down")))))
                .fails(beside);
    }

    @Test
    void bindingHoldsBothWaysAndForEachTaskThatOwnsItsGpus() {
        holds("gpu0").meets(BOUND);
        holds("gpu0", "gpu2").fails(BOUND).meets(BOUND, new Option(Option.Kind.RELAX_BINDING));
        given(on("a", task(0, "0,4", "gpu0"))).fails(BOUND);
        given(on("a", task(0, "0", "gpu2", "nic0"), task(1, "4", "gpu0", "nic1")))
                .meets(BOUND, gpus(JOB, 2))
                .meets(BOUND, Devices.of(TASK, Device.NIC, "", 1))
                .fails(BOUND, gpus(TASK, 1))
                .fails(BOUND, new Count(Quantity.TASKS_PER_GPU, 1))
                .meets(BOUND, gpus(TASK, 1), STEERED);
    }

    @Test
    void devicesAgreeAcrossHostsOnAnAttributeThatTheyHave() {
        holds("gpu0", "gpu1")
                .meets(SameAttribute.GPU_MODEL)
                .fails(new SameAttribute(List.of(Device.GPU), "colour"));
        given(on("a", task(0, "0", "gpu0")), on("b", task(1, "0", "gpu2")))
                .fails(SameAttribute.GPU_MODEL);
    }

    @Test
    void onAWholeHostConditionsApplyOnlyToTheGpusThatWereAskedFor() {
        Count large = new Count(Quantity.GPU_MEMORY, 40 * 1024);
        Resources all = VIEW.host("a").capacity();
        given(holding("a", all, task(0, "0", "gpu2")))
                .meets(EXCLUSIVE, gpus(JOB, 1), large)
                .meets(EXCLUSIVE, new Share(Share.Unit.SHARDS, 1, ""))
                .meets(EXCLUSIVE, new Count(Quantity.TASKS_PER_GPU, 1))
                .fails(new Count(Quantity.TASKS_PER_GPU, 2), EXCLUSIVE);
        given(holding("a", all, task(0, "0", "gpu0")))
                .fails(large, EXCLUSIVE, gpus(JOB, 1))
                .meets(large, EXCLUSIVE, gpus(JOB, 0))
                .meets(large, EXCLUSIVE, Devices.of(HOST, Device.NIC, "", 1))
                .meets(large, EXCLUSIVE, gpus(JOB, 1), STEERED);
    }

    @Test
    void aFilterMustBeReadableAndPassEveryDevice() {
        Placement pair = new Placement(List.of(on("a", task(0, "0", "gpu0", "gpu1", "nic0"))), "");
        PlacementChecker checker = new PlacementChecker(BY_NAME);
        assertThat(
                        checker.violations(
                                VIEW,
                                Request.of(new DeviceFilter(Device.GPU, "name", "gpu")),
                                pair))
                .isEmpty();
        assertThat(
                        checker.violations(
                                VIEW,
                                Request.of(new DeviceFilter(Device.GPU, "name", "gpu0")),
                                pair))
                .hasSize(1);
        assertThat(
                        checker.violations(
                                VIEW,
                                Request.of(new DeviceFilter(Device.GPU, "other", "gpu")),
                                pair))
                .hasSize(1);
    }

    @Test
    void selectionsAreServedOnlyByWhatIsHeldAndWithNothingLeftOver() {
        Agreement alike = new Agreement(List.of("one", "two"), Device.MODEL);
        holds("gpu0", "gpu1")
                .meets(selected("one", ""), selected("two", "T4"), alike)
                .fails(selected("one", "A100"), selected("two", ""))
                .fails(selected("one", ""));
        holds("gpu0", "gpu2")
                .meets(selected("one", ""), selected("two", "T4"))
                .fails(alike, selected("one", ""), selected("two", ""));
    }

    @Test
    void aLooseSelectionGivesWayToOneThatHasNoOtherChoice() {
        List<Device> pair = HARDWARE.devices().subList(0, 2);
        Request request = Request.of(selected("any", ""), selected("first", "", "gpu0"));
        assertThat(new PlacementChecker(BY_NAME).assign(request, pair))
                .contains(
                        Map.of("any", List.of(pair.getLast()), "first", List.of(pair.getFirst())));
        assertThat(new PlacementChecker().assign(request, pair))
                .as("with no reader for the predicate")
                .isEmpty();
    }

    private static Handmade holds(String... devices) {
        return given(on("a", task(0, "0", devices)));
    }

    private static Handmade sharing(Map<String, Long> shares) {
        return given(
                holding(
                        "a",
                        new Resources(IdSet.parse("0,8"), Map.of(), 0, Set.of(), shares),
                        task(0, "0")));
    }

    private static Devices typed(Devices.Scope scope, String type) {
        return Devices.of(scope, Device.GPU, type, 1);
    }

    private static Devices selected(String name, String type, String... predicates) {
        return new Devices(
                HOST,
                List.of(
                        new Devices.Alternative(
                                Device.GPU,
                                type,
                                1,
                                Optional.of(
                                        new Devices.Selection(
                                                name, "name", List.of(predicates))))));
    }

    private static Closeness between(Link link) {
        return new Closeness(Closeness.Between.GPUS, link);
    }
}
