package dev.berth.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.DevicePredicates;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Selections and agreements, against a trial of every way to deal a small host's devices. */
class SelectionsTest {
    private static final int CASES = Integer.getInteger("proof.cases", 6000) / 3;

    private static final List<String> KINDS = List.of("gpu", "gpu", "gpu", "nic", "nic", "fpga");
    private static final List<String> ATTRIBUTES = List.of("root", "colour");
    private static final List<Link> LINKS = List.of(Link.NV1, Link.PIX, Link.PHB, Link.SYS);

    /** A predicate is the digits that the device's colour may be. */
    private static final DevicePredicates COLOURS =
            (_, text) -> new DevicePredicates.Accepted(device -> hasColour(device, text), false);

    private record Problem(List<Devices.Alternative> wanted, List<Agreement> agreements) {
        Request request() {
            List<Requirement> all = new ArrayList<>(agreements);
            wanted.forEach(option -> all.add(new Devices(Devices.Scope.HOST, List.of(option))));
            return Request.of(all.toArray(Requirement[]::new));
        }
    }

    @Test
    void findsTheClosestDevicesWheneverThereAreAny() {
        Map<Verdict, Integer> seen = new EnumMap<>(Verdict.class);
        Placer placer = new Placer(COLOURS);
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(new Random(seed).nextLong());
            ClusterView view = view(random);
            Problem problem = problem(random);
            Optional<String> best = best(view, problem);
            Verdict expected =
                    best.isPresent()
                            ? Verdict.NOW
                            : best(view.emptied(), problem).isPresent()
                                    ? Verdict.LATER
                                    : Verdict.NEVER;
            Answer answer = placer.explain(view, problem.request());
            assertThat(answer.verdict()).as("seed %d", seed).isEqualTo(expected);
            seen.merge(expected, 1, Integer::sum);
            if (best.isPresent()) {
                HostPlacement part = answer.placement().orElseThrow().hosts().getFirst();
                Hardware hardware = view.host(part.host()).host().hardware();
                List<Device> given = among(hardware, part.resources().devices());
                assertThat(deal(hardware, problem, given, new ArrayList<>()))
                        .as("seed %d", seed)
                        .isEqualTo(best);
                assertThat(
                                new PlacementChecker(COLOURS)
                                        .violations(
                                                view, problem.request(), answer.placement().get()))
                        .as("seed %d", seed)
                        .isEmpty();
            }
            for (HostView host : view.hosts()) {
                List<Device> free = among(host.host().hardware(), host.free().devices());
                assertThat(
                                new PlacementChecker(COLOURS)
                                        .assign(problem.request(), free)
                                        .isPresent())
                        .as("the checker, seed %d", seed)
                        .isEqualTo(
                                deal(host.host().hardware(), problem, free, new ArrayList<>())
                                        .isPresent());
            }
        }
        assertThat(seen)
                .hasSize(3)
                .allSatisfy((_, count) -> assertThat(count).isGreaterThan(CASES / 20));
    }

    @Test
    void selectionsDoNotMixWithPlainCountsOrOtherScopes() {
        Devices.Alternative one = option("a", Device.GPU, 1, "012");
        Devices selected = new Devices(Devices.Scope.HOST, List.of(one));
        assertThat(reason(selected, Samples.gpus(1))).isEqualTo(Invalid.Reason.MUTUALLY_EXCLUSIVE);
        assertThat(reason(new Devices(Devices.Scope.JOB, List.of(one))))
                .isEqualTo(Invalid.Reason.UNSUPPORTED);
        assertThat(reason(new Devices(Devices.Scope.HOST, List.of(one, one))))
                .isEqualTo(Invalid.Reason.UNSUPPORTED);
    }

    private static Invalid.Reason reason(Requirement... requirements) {
        return new Placer(COLOURS)
                .brief(Samples.view(1), Request.of(requirements))
                .invalid()
                .orElseThrow()
                .reason();
    }

    private static Optional<String> best(ClusterView view, Problem problem) {
        return view.hosts().stream()
                .flatMap(
                        host ->
                                deal(
                                        host.host().hardware(),
                                        problem,
                                        among(host.host().hardware(), host.free().devices()),
                                        new ArrayList<>())
                                        .stream())
                .min(Comparator.naturalOrder());
    }

    /** The best rank of any way to go on. The n-th device dealt fills the n-th place wanted. */
    private static Optional<String> deal(
            Hardware hardware, Problem problem, List<Device> free, List<Device> dealt) {
        List<Devices.Alternative> places =
                problem.wanted().stream()
                        .flatMap(
                                option ->
                                        Collections.nCopies((int) option.count(), option).stream())
                        .toList();
        if (dealt.size() == places.size()) {
            return problem.agreements().stream()
                            .allMatch(agreement -> holds(agreement, places, dealt))
                    ? Optional.of(rank(hardware, dealt))
                    : Optional.empty();
        }
        Devices.Alternative place = places.get(dealt.size());
        List<String> ranks = new ArrayList<>();
        for (Device device : free) {
            if (!dealt.contains(device)
                    && device.kind().equals(place.kind())
                    && hasColour(device, place.selection().orElseThrow().predicates().getFirst())) {
                dealt.add(device);
                deal(hardware, problem, free, dealt).ifPresent(ranks::add);
                dealt.removeLast();
            }
        }
        return ranks.stream().min(Comparator.naturalOrder());
    }

    private static boolean holds(
            Agreement agreement, List<Devices.Alternative> places, List<Device> dealt) {
        Set<Optional<Attribute>> values = new HashSet<>();
        for (int i = 0; i < places.size(); i++) {
            if (agreement.selections().contains(places.get(i).selection().orElseThrow().name())) {
                values.add(dealt.get(i).attribute(agreement.attribute()));
            }
        }
        return values.size() <= 1 && !values.contains(Optional.<Attribute>empty());
    }

    /** The worst link between GPUs, then each GPU's link to its nearest NIC, the worst first. */
    private static String rank(Hardware hardware, List<Device> devices) {
        List<String> gpus = devices.stream().filter(Device::isGpu).map(Device::name).toList();
        List<Integer> toNics =
                gpus.stream()
                        .map(
                                gpu ->
                                        devices.stream()
                                                .filter(Device::isNic)
                                                .mapToInt(
                                                        nic ->
                                                                LINKS.indexOf(
                                                                        hardware.link(
                                                                                gpu, nic.name())))
                                                .min()
                                                .orElse(0))
                        .sorted(Comparator.reverseOrder())
                        .toList();
        return hardware.worstLink(gpus).map(LINKS::indexOf).orElse(0) + " " + toNics;
    }

    private static boolean hasColour(Device device, String digits) {
        return device.attribute("colour").orElseThrow() instanceof Attribute.Whole(long colour)
                && digits.contains(Long.toString(colour));
    }

    private static List<Device> among(Hardware hardware, Set<String> names) {
        return hardware.devices().stream().filter(device -> names.contains(device.name())).toList();
    }

    private static ClusterView view(Random random) {
        ClusterView view =
                ClusterView.empty(Cluster.of(List.of(host("a", random), host("b", random))));
        for (HostView host : view.hosts()) {
            view =
                    view.with(
                            host.take(
                                    Samples.devices(
                                            host.host().hardware().devices().stream()
                                                    .map(Device::name)
                                                    .filter(_ -> random.nextInt(5) == 0)
                                                    .toArray(String[]::new))));
        }
        return view;
    }

    private static Host host(String name, Random random) {
        Hardware.Builder hardware = Hardware.builder();
        List<Device> devices = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            Device.Builder builder =
                    Device.builder("d" + i, pick(KINDS, random))
                            .onlyByType(random.nextInt(8) == 0)
                            .attribute("colour", new Attribute.Whole(random.nextInt(3)));
            if (random.nextInt(10) > 0) {
                builder.attribute("root", new Attribute.Text(name + random.nextInt(2)));
            }
            Device device = builder.build();
            hardware.device(device);
            for (Device other : devices) {
                hardware.link(
                        device.name(),
                        other.name(),
                        pick(
                                LINKS.subList(
                                        device.isGpu() && other.isGpu() ? 0 : 1, LINKS.size()),
                                random));
            }
            devices.add(device);
        }
        return Host.of(name, hardware.build());
    }

    private static Problem problem(Random random) {
        List<Devices.Alternative> wanted = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            wanted.add(
                    option(
                            "s" + i,
                            pick(KINDS, random),
                            1 + random.nextInt(2),
                            pick(List.of("012", "012", "01", "12", "0"), random)));
        }
        List<Agreement> agreements = new ArrayList<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            agreements.add(
                    new Agreement(
                            Stream.of("s0", "s1", "s2").filter(_ -> random.nextInt(3) > 0).toList(),
                            pick(ATTRIBUTES, random)));
        }
        return new Problem(wanted, agreements);
    }

    private static Devices.Alternative option(String name, String kind, int count, String colours) {
        return new Devices.Alternative(
                kind,
                "",
                count,
                Optional.of(new Devices.Selection(name, "colours", List.of(colours))));
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
