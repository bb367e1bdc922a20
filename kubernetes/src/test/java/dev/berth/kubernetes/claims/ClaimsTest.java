package dev.berth.kubernetes.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.placement.PlacementChecker;
import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.Allocator.Assessment;

import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;

import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * From claims to allocations, or to the reason why not. The node has gpu-0, gpu-1 and nic-0 under
 * one PCIe root, and gpu-2, gpu-3, gpu-4 and nic-1 under another. Only gpu-0 and gpu-4 have 80Gi.
 * mig-1 and mig-2 are cut from one card, and mig-0 from another.
 */
class ClaimsTest {
    private static final DevicePredicates PREDICATES = CelPredicates.over(CardPredicates.INSTANCE);
    private static final String ROOT = "matchAttribute: resource.kubernetes.io/pcieRoot";
    private static final String LARGE =
            selector(
                    "device.capacity[\"gpu.nvidia.com\"].memory.isGreaterThan(quantity(\"40Gi\"))");

    record Case(List<ResourceClaim> claims, Set<String> taken, String outcome) {}

    static Stream<Named<Case>> cases() {
        String aligned =
                requests(exactly("gpus", "gpu", "count: 2"), exactly("nic", "nic", ""))
                        + ", constraints: [{"
                        + ROOT
                        + "}]";
        return Stream.of(
                one("a claim may ask for nothing", "", ""),
                one(
                        "one value holds across drivers, in the tightest group",
                        aligned,
                        "gpus=gpu-0 gpus=gpu-1 nic=nic-0"),
                busy(
                        "a group with a device taken is passed over",
                        aligned,
                        Set.of("nic-0", "gpu-2"),
                        "gpus=gpu-3 gpus=gpu-4 nic=nic-1"),
                busy(
                        "without a constraint the closest devices are still taken",
                        requests(exactly("gpus", "gpu", "count: 2"), exactly("nic", "nic", "")),
                        Set.of("gpu-0", "gpu-2"),
                        "gpus=gpu-3 gpus=gpu-4 nic=nic-1"),
                busy(
                        "an easy request leaves the rare device to the choosy one",
                        requests(exactly("any", "gpu", ""), exactly("large", "gpu", LARGE)),
                        Set.of("gpu-2", "gpu-3", "gpu-4"),
                        "any=gpu-1 large=gpu-0"),
                busy(
                        "a constraint binds only the requests that it names",
                        requests(
                                        exactly("far", "gpu", ""),
                                        exactly("near", "gpu", "count: 3"),
                                        exactly("nic", "nic", ""))
                                + ", constraints: [{requests: [near, nic], "
                                + ROOT
                                + "}]",
                        Set.of("gpu-0"),
                        "far=gpu-1 near=gpu-2 near=gpu-3 near=gpu-4 nic=nic-1"),
                one(
                        "slices of one card",
                        requests(exactly("slices", "mig", "count: 2"))
                                + ", constraints: [{matchAttribute: gpu.nvidia.com/parentUUID}]",
                        "slices=mig-1 slices=mig-2"),
                one(
                        "a card by its UUID",
                        requests(
                                exactly(
                                        "card",
                                        "gpu",
                                        selector(
                                                "device.attributes[\"gpu.nvidia.com\"].uuid =="
                                                        + " \"GPU-node-3\""))),
                        "card=gpu-3"),
                Named.of(
                        "each claim has its own constraints and request names",
                        new Case(
                                List.of(
                                        Catalogue.claim("first", aligned),
                                        Catalogue.claim("second", aligned.replace("2", "3"))),
                                Set.of(),
                                "gpus=gpu-0 gpus=gpu-1 nic=nic-0 | gpus=gpu-2 gpus=gpu-3 gpus=gpu-4"
                                        + " nic=nic-1")),
                one(
                        "the first subrequest that fits",
                        requests(firstAvailable()),
                        "gpus/large=gpu-0 gpus/large=gpu-4"),
                busy(
                        "a later subrequest, under its parent's constraint",
                        requests(firstAvailable())
                                + ", constraints: [{requests: [gpus], "
                                + ROOT
                                + "}]",
                        Set.of(),
                        "gpus/many=gpu-2 gpus/many=gpu-3 gpus/many=gpu-4"),
                one(
                        "configuration comes from the class and then the claim",
                        requests(
                                        exactly(
                                                "card",
                                                "a-shared-gpu",
                                                selector(
                                                        "device.attributes[\"gpu.nvidia.com\"].uuid"
                                                                + " == \"GPU-node-3\"")))
                                + ", config: [{opaque: {driver: mine, parameters: {}}}]",
                        "card=gpu-3 FromClass[card]=gpu.nvidia.com FromClaim[]=mine"),
                one(
                        "never: the constraint",
                        aligned.replace("2", "4"),
                        "NEVER No host has 4 GPUs for request 'gpus', with the same"
                            + " resource.kubernetes.io/pcieRoot on all of them. node has 8 GPUs,"
                            + " but too few with the same resource.kubernetes.io/pcieRoot."),
                busy(
                        "not yet: the constraint",
                        aligned,
                        Set.of("gpu-0", "nic-1"),
                        "LATER No host can spare both 2 GPUs for request 'gpus' and a NIC for"
                            + " request 'nic', with the same resource.kubernetes.io/pcieRoot on all"
                            + " of them. node has 7 GPUs and 1 NIC free, but too few with the same"
                            + " resource.kubernetes.io/pcieRoot."),
                one(
                        "never: the selector",
                        requests(exactly("large", "gpu", "count: 3, " + LARGE)),
                        "NEVER No host has 3 GPUs for request 'large'. node has 8 GPUs, but too few"
                                + " that suit request 'large'."),
                one(
                        "never: two requests want the same devices",
                        requests(
                                exactly("a", "gpu", "count: 2, " + LARGE),
                                exactly("b", "gpu", LARGE)),
                        "NEVER No host has both 2 GPUs for request 'a' and a GPU for request 'b'."
                            + " node has 8 GPUs, but too few that suit all the requests at once."),
                busy(
                        "not yet: the count",
                        requests(exactly("nics", "nic", "count: 2")),
                        Set.of("nic-0"),
                        "LATER No host can spare 2 NICs for request 'nics'. node has 1 NIC free."),
                one(
                        "a missing class",
                        requests(exactly("a", "gpus", "")),
                        "request 'a' names the DeviceClass 'gpus', which does not exist; did you"
                                + " mean gpu?"),
                one(
                        "a class without devices",
                        requests(exactly("a", "fpga", "")),
                        "no device in the cluster is of DeviceClass 'fpga', which request 'a'"
                                + " names"),
                one(
                        "a selector that nothing passes",
                        requests(exactly("a", "mig", LARGE)),
                        "no device of DeviceClass 'mig' passes selector 1 of request 'a'"),
                one(
                        "a selector that fails",
                        requests(
                                exactly(
                                        "a",
                                        "gpu",
                                        selector(
                                                "device.attributes[\"gpu.nvidia.com\"].colour"
                                                        + " == 1"))),
                        "selector 1 of request 'a' fails on the device gpu-0: it has no 'colour';"
                                + " test for that with has()"),
                one(
                        "a selector that cannot be read",
                        requests(exactly("a", "gpu", selector("isIP(\"a\")"))),
                        "Berth cannot read selector 1 of request 'a': undeclared reference to"
                                + " 'isIP'"),
                one(
                        "an attribute that nothing has",
                        requests(exactly("a", "gpu", ""))
                                + ", constraints: [{matchAttribute: a.com/numa}]",
                        "no device for request 'a' has the attribute a.com/numa, which"
                                + " matchAttribute names"),
                one(
                        "several kinds in one request",
                        requests(exactly("a", "wide", "")),
                        "request 'a' would take devices of several kinds (gpu, nic), which Berth"
                                + " does not support; narrow it to one with a class or a selector"),
                one(
                        "more than an allocation holds",
                        requests(exactly("a", "gpu", "count: 33")),
                        "claim 'only' asks for more than the 32 devices that Kubernetes allows one"
                                + " claim"),
                refused("allocationMode All", "allocationMode: All"),
                refused("adminAccess", "adminAccess: true"),
                refused("capacity", "capacity: {requests: {memory: 1Gi}}"),
                refused("tolerations", "tolerations: [{operator: Exists}]"),
                refused("newField", "newField: 1"),
                one(
                        "distinctAttribute",
                        requests(exactly("a", "gpu", ""))
                                + ", constraints: [{distinctAttribute: a.com/numa}]",
                        "claim 'only' uses distinctAttribute, which Berth does not support"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void places(Case given) {
        Host node = node("node", "pci0000:00");
        ClusterView view = ClusterView.empty(Cluster.of(List.of(node)));
        view =
                view.with(
                        view.host(0)
                                .take(
                                        new Resources(
                                                IdSet.EMPTY,
                                                Map.of(),
                                                0,
                                                given.taken(),
                                                Map.of())));
        assertThat(outcome(view, given.claims())).isEqualTo(given.outcome());
    }

    @Test
    void thousandsOfDifferentRootsAreNoObstacle() {
        ClusterView view =
                ClusterView.empty(
                        Cluster.of(
                                IntStream.range(0, 2100)
                                        .mapToObj(
                                                i ->
                                                        Host.of(
                                                                "n" + i,
                                                                Hardware.builder()
                                                                        .devices(
                                                                                List.of(
                                                                                        nicUnder(
                                                                                                "a"
                                                                                                        + i,
                                                                                                0),
                                                                                        nicUnder(
                                                                                                "b"
                                                                                                        + i,
                                                                                                1),
                                                                                        nicUnder(
                                                                                                i
                                                                                                                == 2000
                                                                                                        ? "b"
                                                                                                                + i
                                                                                                        : "c"
                                                                                                                + i,
                                                                                                2)))
                                                                        .build()))
                                        .toList()));
        assertThat(
                        outcome(
                                view,
                                List.of(
                                        Catalogue.claim(
                                                "only",
                                                requests(exactly("nics", "nic", "count: 2"))
                                                        + ", constraints: [{"
                                                        + ROOT
                                                        + "}]"))))
                .isEqualTo("nics=nic-1 nics=nic-2");
    }

    @Test
    void identitiesAreReadOnEveryOneOfLikeHosts() {
        ClusterView view = ClusterView.empty(Cluster.of(List.of(node("a", "r"), node("b", "r"))));
        assertThat(view.index().fixed().kinds()).hasSize(1);
        assertThat(
                        outcome(
                                view,
                                List.of(
                                        Catalogue.claim(
                                                "only",
                                                requests(
                                                        exactly(
                                                                "port",
                                                                "nic",
                                                                selector(
                                                                        "device.attributes[\"dra.net\"].mac"
                                                                            + " == \"b:1\"")))))))
                .isEqualTo("port=nic-1");
    }

    @Test
    void devicesThatBreakAConstraintAreNotAllocated() {
        ResourceClaim claim =
                Catalogue.claim(
                        "only",
                        requests(exactly("gpus", "gpu", "count: 2"))
                                + ", constraints: [{"
                                + ROOT
                                + "}]");
        assertThat(
                        ClaimAllocations.of(
                                List.of(claim),
                                Catalogue.CLASSES,
                                "node",
                                offers(node("node", "r"), Set.of("gpu-1", "gpu-2"))))
                .isEmpty();
    }

    @Test
    void aBatchJobsClaimUsesPlainClassesAndGetsItsDevices() {
        List<Offer> given = offers(node("node", "r"), Set.of("gpu-1", "gpu-2", "mig-0", "nic-1"));
        ResourceClaimSpec spec = ClaimAllocations.specFor(given, Catalogue.CLASSES).orElseThrow();
        ResourceClaim claim = Catalogue.claim("job", "");
        claim.setSpec(spec);
        AllocationResult allocation =
                ClaimAllocations.of(List.of(claim), Catalogue.CLASSES, "node", given)
                        .orElseThrow()
                        .getFirst();
        assertThat(print(allocation))
                .isEqualTo("devices-0=gpu-1 devices-0=gpu-2 devices-1=mig-0 devices-2=nic-1");
        assertThat(
                        allocation
                                .getNodeSelector()
                                .getNodeSelectorTerms()
                                .getFirst()
                                .getMatchFields()
                                .getFirst()
                                .getValues())
                .containsExactly("node");
        assertThat(ClaimAllocations.specFor(given, Map.of())).isEmpty();
    }

    private static String outcome(ClusterView view, List<ResourceClaim> claims) {
        List<Device> known =
                view.hosts().stream()
                        .flatMap(host -> host.host().hardware().devices().stream())
                        .toList();
        Wanted wanted = ClaimRequests.read(claims, Catalogue.CLASSES, known);
        if (wanted instanceof Wanted.Unmet(String reason)) {
            return reason;
        }
        Request request = new Request(((Wanted.Clauses) wanted).clauses());
        Answer answer = new Placer(PREDICATES).explain(view, request);
        if (answer.placement().isEmpty()) {
            AnswerText text = new AnswerText(new Assessment(view, request, answer, List.of()));
            assertThat(text.explanation()).contains("Conflict: --device-request=");
            return answer.verdict() + " " + text.why();
        }
        Placement placement = answer.placement().get();
        assertThat(new PlacementChecker(PREDICATES).violations(view, request, placement)).isEmpty();
        Host host = view.host(placement.hostNames().getFirst()).host();
        return ClaimAllocations.of(
                        claims,
                        Catalogue.CLASSES,
                        host.name(),
                        offers(host, placement.hosts().getFirst().resources().devices()))
                .orElseThrow()
                .stream()
                .map(ClaimsTest::print)
                .collect(Collectors.joining(" | "));
    }

    private static String print(AllocationResult allocation) {
        return Stream.concat(
                        allocation.getDevices().getResults().stream()
                                .map(result -> result.getRequest() + "=" + result.getDevice()),
                        allocation.getDevices().getConfig().stream()
                                .map(
                                        config ->
                                                config.getSource()
                                                        + config.getRequests()
                                                        + "="
                                                        + config.getOpaque().getDriver()))
                .collect(Collectors.joining(" "));
    }

    private static List<Offer> offers(Host host, Set<String> names) {
        return host.hardware().devices().stream()
                .filter(device -> names.contains(device.name()))
                .map(
                        device ->
                                new Offer(
                                        new DeviceId(device.kind(), host.name(), device.name()),
                                        device))
                .toList();
    }

    private static Device nicUnder(String root, int index) {
        return Device.builder("nic-" + index, Device.NIC)
                .attribute(Published.DRIVER, new Attribute.Text("dra.net"))
                .attribute(Devices.PCIE_ROOT, new Attribute.Text(root))
                .build();
    }

    private static Host node(String name, String root) {
        List<Device> devices = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            devices.add(
                    Catalogue.gpu(
                            name, i, root + (i < 2 ? "a" : "b"), i % 4 == 0 ? "80Gi" : "40Gi"));
        }
        devices.addAll(
                List.of(
                        Catalogue.slice(name, 0, 0),
                        Catalogue.slice(name, 1, 1),
                        Catalogue.slice(name, 2, 1),
                        Catalogue.nic(name, 0, root + "a"),
                        Catalogue.nic(name, 1, root + "b")));
        Hardware.Builder hardware = Hardware.builder().devices(devices);
        for (int i = 0; i < devices.size(); i++) {
            for (Device other : devices.subList(0, i)) {
                boolean near =
                        other.attribute(Devices.PCIE_ROOT).isPresent()
                                && other.attribute(Devices.PCIE_ROOT)
                                        .equals(devices.get(i).attribute(Devices.PCIE_ROOT));
                hardware.link(devices.get(i).name(), other.name(), near ? Link.PHB : Link.SYS);
            }
        }
        return Host.of(name, hardware.build());
    }

    private static Named<Case> one(String name, String devices, String outcome) {
        return busy(name, devices, Set.of(), outcome);
    }

    private static Named<Case> busy(
            String name, String devices, Set<String> taken, String outcome) {
        return Named.of(name, new Case(List.of(Catalogue.claim("only", devices)), taken, outcome));
    }

    private static Named<Case> refused(String feature, String field) {
        return one(
                feature,
                requests(exactly("a", "gpu", field)),
                "request 'a' uses " + feature + ", which Berth does not support");
    }

    private static String requests(String... requests) {
        return "requests: [" + String.join(", ", requests) + "]";
    }

    private static String exactly(String name, String deviceClass, String more) {
        return "{name: %s, exactly: {deviceClassName: %s, %s}}".formatted(name, deviceClass, more);
    }

    private static String firstAvailable() {
        return "{name: gpus, firstAvailable: [{name: none, deviceClassName: fpga}, {name: large,"
                + " deviceClassName: gpu, count: 2, "
                + LARGE
                + "}, {name: many, deviceClassName: gpu, count: 3}]}";
    }

    private static String selector(String expression) {
        return "selectors: [{cel: {expression: '" + expression + "'}}]";
    }
}
