package dev.berth.formats.answer;

import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** What a group of hosts has of the things that a conflict asks for: "3 GPUs", "no NIC". */
final class Supplies {
    private final List<Supply> hosts;
    private final Request conflict;
    private final CardFilters filters;
    private final Set<String> phrases = new LinkedHashSet<>();

    private record Supply(HostView view, Resources resources) {
        List<Device> devices() {
            return view.host().hardware().devices();
        }

        List<Core> cores() {
            return view.host().hardware().cores();
        }
    }

    private Supplies(List<HostView> views, List<Clause> conflict, boolean free) {
        this.hosts =
                views.stream()
                        .map(view -> new Supply(view, free ? view.free() : view.capacity()))
                        .toList();
        this.conflict = new Request(conflict);
        filters = new CardFilters(this.conflict);
    }

    /** A phrase for each thing, counting only what is free if {@code free}. */
    static List<String> of(List<HostView> views, List<Clause> conflict, boolean free) {
        Supplies supplies = new Supplies(views, conflict, free);
        for (Clause clause : conflict) {
            if (clause.requirement() instanceof Devices devices) {
                devices.alternatives().forEach(option -> supplies.devices(option));
            } else if (clause.requirement() instanceof Share share) {
                supplies.share(share);
            } else if (clause.requirement() instanceof Count count) {
                supplies.count(count.quantity());
            } else if (clause.requirement().subject() == Closeness.Between.GPU_AND_NIC
                    && views.stream()
                            .flatMap(view -> view.host().hardware().devices().stream())
                            .noneMatch(Device::isNic)) {
                supplies.phrases.add("no NIC");
            }
        }
        return List.copyOf(supplies.phrases);
    }

    private void count(Quantity quantity) {
        switch (quantity) {
            case TASKS, TASKS_PER_HOST, TASKS_PER_GPU, CPUS_PER_TASK, CPUS_PER_GPU, CPUS_PER_HOST ->
                    cpus();
            case TASKS_PER_CORE -> cores();
            case TASKS_PER_SOCKET, SOCKETS_PER_HOST -> counted(Supplies::sockets, "socket", "");
            case CORES_PER_SOCKET ->
                    counted(
                            host -> host.cores().size() / Math.max(1, sockets(host)),
                            "core",
                            " on a socket");
            case THREADS_PER_CORE -> {
                if (conflict.count(quantity).orElse(1) == 1) {
                    cores();
                } else {
                    counted(
                            host ->
                                    host.cores().stream()
                                            .mapToInt(core -> core.cpus().size())
                                            .max()
                                            .orElse(0),
                            "thread",
                            " to a core");
                }
            }
            case MEMORY_PER_HOST, MEMORY_PER_CPU, MEMORY_PER_GPU ->
                    sized(host -> host.resources.memoryMib(), "memory");
            case DISK_PER_HOST -> sized(host -> host.resources.diskMib(), "disk");
            case GPU_MEMORY, SWITCHES -> {}
        }
    }

    private void cpus() {
        if (hosts.stream().noneMatch(host -> host.cores().isEmpty())) {
            counted(host -> host.resources.cpus().size(), "CPU", "");
        }
    }

    private void cores() {
        counted(
                host ->
                        host.cores().stream()
                                .filter(core -> host.resources.cpus().containsAll(core.cpus()))
                                .count(),
                "core",
                "");
    }

    private static long sockets(Supply host) {
        return host.cores().stream().mapToInt(Core::socket).distinct().count();
    }

    /** Whether some host has as many devices as a selection wants, whether or not they pass it. */
    static boolean haveAsMany(List<HostView> views, Devices.Alternative option, boolean free) {
        Predicate<Device> wanted = matching(option);
        return views.stream()
                .anyMatch(
                        view -> {
                            Set<String> names = (free ? view.free() : view.capacity()).devices();
                            return view.host().hardware().devices().stream()
                                            .filter(
                                                    device ->
                                                            names.contains(device.name())
                                                                    && wanted.test(device))
                                            .count()
                                    >= option.count();
                        });
    }

    private void devices(Devices.Alternative option) {
        String kind = option.kind();
        String type = option.type();
        Predicate<Device> wanted = matching(option).and(filters::pass);
        boolean gpus = kind.equals(Device.GPU);
        long leastMemory = gpus ? conflict.count(Quantity.GPU_MEMORY).orElse(0) : 0;
        boolean oneModel =
                gpus && conflict.all(SameAttribute.class).contains(SameAttribute.GPU_MODEL);
        String quality =
                (gpus && filters.any() ? " like that" : leastMemory > 0 ? " that large" : "")
                        + (oneModel ? " of any one model" : "");
        counted(
                host -> {
                    Map<String, Long> counts = new HashMap<>();
                    for (Device device : host.devices()) {
                        if (host.resources.devices().contains(device.name())
                                && wanted.test(device)
                                && device.memoryMib() >= leastMemory) {
                            counts.merge(oneModel ? device.label() : "", 1L, Long::sum);
                        }
                    }
                    return counts.values().stream().max(Long::compare).orElse(0L);
                },
                Words.device(kind, type),
                quality);
    }

    private void share(Share share) {
        Predicate<Device> wanted = matching(Device.GPU, share.type()).and(filters::pass);
        long most = 0;
        for (Supply host : hosts) {
            for (Device card : host.devices()) {
                if (wanted.test(card)) {
                    long units =
                            host.resources.devices().contains(card.name())
                                    ? card.shareUnits()
                                    : host.resources.shares().getOrDefault(card.name(), 0L);
                    most =
                            Math.max(
                                    most,
                                    switch (share.unit()) {
                                        case SHARDS -> card.shards() > 0 ? units : 0;
                                        case MIB ->
                                                (long) (card.fraction(units) * card.memoryMib());
                                        case MILLIONTHS -> (long) (card.fraction(units) * 1e6);
                                    });
                }
            }
        }
        String card = Words.device(Device.GPU, share.type()) + (filters.any() ? " like that" : "");
        if (most == 0) {
            phrases.add("no " + card + (share.unit() == Share.Unit.SHARDS ? " with shards" : ""));
        } else if (share.unit() == Share.Unit.MILLIONTHS && most == 1_000_000) {
            phrases.add("a whole " + card);
        } else {
            phrases.add(
                    "at most "
                            + Needs.share(new Share(share.unit(), most, ""))
                            + " of any one "
                            + card);
        }
    }

    /** A selection's predicates are not run here: the placer says which hosts they rule out. */
    static Predicate<Device> matching(Devices.Alternative option) {
        return option.selection().isPresent() && option.type().isEmpty()
                ? device -> device.kind().equals(option.kind())
                : matching(option.kind(), option.type());
    }

    /** Remembers each model's verdict: there may be a hundred thousand cards to look at. */
    static Predicate<Device> matching(String kind, String type) {
        Map<List<String>, Boolean> verdicts = new HashMap<>();
        return device ->
                device.kind().equals(kind)
                        && (type.isEmpty()
                                ? !device.onlyByType()
                                : verdicts.computeIfAbsent(
                                        List.of(device.model(), device.type()),
                                        _ -> device.matchesType(type)));
    }

    private void counted(ToLongFunction<Supply> measure, String noun, String rest) {
        add(measure, noun + rest, Long::toString, count -> Words.count(count, noun) + rest);
    }

    private void sized(ToLongFunction<Supply> measure, String noun) {
        add(measure, noun, Sizes::approximateMib, mib -> Sizes.approximateMib(mib) + " of " + noun);
    }

    private void add(
            ToLongFunction<Supply> measure,
            String noun,
            LongFunction<String> bare,
            LongFunction<String> full) {
        LongSummaryStatistics range = hosts.stream().mapToLong(measure).summaryStatistics();
        if (range.getMax() == 0) {
            phrases.add("no " + noun);
        } else if (range.getMin() == range.getMax()) {
            phrases.add(full.apply(range.getMax()));
        } else {
            phrases.add(
                    (range.getMin() == 0 ? "at most " : bare.apply(range.getMin()) + " to ")
                            + full.apply(range.getMax()));
        }
    }
}
