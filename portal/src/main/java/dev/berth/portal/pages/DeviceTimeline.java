package dev.berth.portal.pages;

import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.Agenda;
import dev.berth.scheduler.lease.Slot;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Lays an {@link Agenda} out as bars, in a row for each device. */
public final class DeviceTimeline {
    private static final int MOST_ROWS = 32;
    private static final int MOST_CPU_LANES = 6;
    private static final int MOST_LANES = 64;
    private static final int BARS_PER_HOST = 400;

    /** The least width of a bar, in hundredths of the axis. */
    private static final double SLIVER = 0.4;

    /** A host's rows. {@code omitted} counts the bars and rows that there was no room for. */
    public record Group(String host, String site, List<Row> rows, int omitted) {}

    /** Bars that overlap in time are in different lanes. */
    public record Row(String name, String model, int lanes, List<Bar> bars) {}

    /**
     * A claim on one row.
     *
     * @param isFirst whether the keyboard stops here: a claim of eight cards is one stop
     */
    public record Bar(
            String look,
            String label,
            String description,
            String link,
            String place,
            boolean isFirst) {}

    private record Mark(
            String look,
            String label,
            String description,
            String link,
            Instant start,
            Optional<Instant> end,
            Resources resources) {}

    private final TimeAxis axis;
    private final List<Mark> marks = new ArrayList<>();
    private final Set<Mark> drawn = Collections.newSetFromMap(new IdentityHashMap<>());
    private int room = BARS_PER_HOST;
    private int omitted;

    private DeviceTimeline(TimeAxis axis) {
        this.axis = axis;
    }

    /** With a model, only its devices have rows. */
    static List<Group> of(
            Agenda agenda, List<Slot> slots, String model, TimeAxis axis, Instant now) {
        return agenda.hosts().hosts().stream()
                .map(
                        host -> {
                            DeviceTimeline timeline = new DeviceTimeline(axis);
                            timeline.markSlots(host, slots);
                            timeline.markOutages(host, now);
                            agenda.entries().stream()
                                    .filter(entry -> entry.host().equals(host.name()))
                                    .sorted(Comparator.comparing(Agenda.Entry::kind))
                                    .forEach(timeline::mark);
                            return timeline.group(host, model);
                        })
                .toList();
    }

    private void markSlots(HostView host, List<Slot> slots) {
        for (int at = 0; at < slots.size(); at++) {
            Slot slot = slots.get(at);
            String label = "Slot " + (at + 1);
            String link = "#slot-" + (at + 1);
            slot.whole()
                    .on(host.name())
                    .ifPresent(
                            part ->
                                    marks.add(
                                            new Mark(
                                                    "offer good",
                                                    label,
                                                    label
                                                            + ", free to book, "
                                                            + times(
                                                                    slot.start(),
                                                                    Optional.of(slot.end())),
                                                    link,
                                                    slot.start(),
                                                    Optional.of(slot.end()),
                                                    part.resources())));
        }
    }

    private void markOutages(HostView host, Instant now) {
        for (Outage outage : host.outages()) {
            String words = "Out of service: " + outage.reason();
            marks.add(
                    new Mark(
                            "out bad",
                            words,
                            words,
                            "/hosts/" + Visitor.encode(host.name()),
                            now,
                            Optional.empty(),
                            outage.isWholeHost()
                                    ? host.capacity()
                                    : new Resources(
                                            IdSet.EMPTY,
                                            Map.of(),
                                            0,
                                            Set.of(outage.device()),
                                            Map.of())));
        }
    }

    private void mark(Agenda.Entry entry) {
        String name = Texts.shorten(entry.name());
        String look =
                switch (entry.kind()) {
                    case JOB -> "busy";
                    case PLAN -> "planned busy";
                    case LEASE -> "leased";
                    case MAINTENANCE -> "closed wait";
                };
        String label =
                switch (entry.kind()) {
                    case JOB -> "Job " + entry.job() + " " + name;
                    case PLAN -> "Planned " + entry.job() + " " + name;
                    case LEASE -> "Lease " + name;
                    case MAINTENANCE -> "Maintenance " + name;
                };
        marks.add(
                new Mark(
                        look,
                        label,
                        label + ", " + entry.user() + ", " + times(entry.start(), entry.end()),
                        entry.job() == 0 ? LeaseSection.path(entry.name()) : "/jobs/" + entry.job(),
                        entry.start(),
                        entry.end(),
                        entry.resources()));
    }

    private String times(Instant start, Optional<Instant> end) {
        ZoneId zone = axis.from().getZone();
        return TimeAxis.moment(start, zone)
                + end.map(time -> " to " + TimeAxis.moment(time, zone)).orElse(", no time limit");
    }

    private Group group(HostView host, String model) {
        marks.removeIf(
                mark ->
                        !mark.start().isBefore(axis.end())
                                || mark.end()
                                        .filter(end -> !end.isAfter(axis.start()))
                                        .isPresent());
        List<Device> devices =
                host.host().hardware().devices().stream()
                        .filter(device -> model.isEmpty() || device.label().equals(model))
                        .toList();
        omitted += Math.max(0, devices.size() - MOST_ROWS);
        List<Row> rows = new ArrayList<>();
        for (Device device : devices.subList(0, Math.min(MOST_ROWS, devices.size()))) {
            rows.add(
                    row(
                            device.name(),
                            device.label(),
                            MOST_LANES,
                            held ->
                                    held.devices().contains(device.name())
                                            || held.shares().containsKey(device.name()),
                            held -> share(device, held)));
        }
        if (rows.isEmpty()
                || marks.stream().anyMatch(mark -> mark.resources().deviceNames().isEmpty())) {
            // What takes the whole host is here too, or the row would look free.
            IdSet all = host.capacity().cpus();
            rows.add(
                    row(
                            "CPUs",
                            Integer.toString(all.size()),
                            MOST_CPU_LANES,
                            held -> held.deviceNames().isEmpty() || held.cpus().containsAll(all),
                            held ->
                                    held.cpus().size()
                                            + (held.cpus().size() == 1 ? " CPU · " : " CPUs · ")));
        }
        return new Group(host.name(), host.host().site(), rows, omitted);
    }

    private static String share(Device device, Resources held) {
        Long units = held.shares().get(device.name());
        return units == null ? "" : Math.max(1, Math.round(100 * device.fraction(units))) + "% · ";
    }

    private Row row(
            String name,
            String model,
            int mostLanes,
            Predicate<Resources> belongs,
            Function<Resources, String> amount) {
        List<List<Mark>> lanes = new ArrayList<>();
        List<Bar> bars = new ArrayList<>();
        for (Mark mark : marks) {
            if (!belongs.test(mark.resources())) {
                continue;
            }
            int lane = 0;
            while (lane < lanes.size()
                    && lanes.get(lane).stream()
                            .anyMatch(
                                    other ->
                                            startsBeforeEnd(mark, other)
                                                    && startsBeforeEnd(other, mark))) {
                lane++;
            }
            if (lane == mostLanes || room == 0) {
                omitted++;
                continue;
            }
            if (lane == lanes.size()) {
                lanes.add(new ArrayList<>());
            }
            lanes.get(lane).add(mark);
            room--;
            bars.add(bar(mark, name, amount.apply(mark.resources()), lane));
        }
        return new Row(name, model, Math.max(1, lanes.size()), bars);
    }

    private static boolean startsBeforeEnd(Mark mark, Mark other) {
        return other.end().map(mark.start()::isBefore).orElse(true);
    }

    private Bar bar(Mark mark, String row, String amount, int lane) {
        double left = Math.min(100 - SLIVER, axis.position(mark.start()));
        double width = Math.max(SLIVER, mark.end().map(axis::position).orElse(100.0) - left);
        return new Bar(
                mark.look() + (mark.end().map(axis.end()::isBefore).orElse(true) ? " onward" : ""),
                amount + mark.label(),
                row + ": " + amount + mark.description(),
                mark.link(),
                "left:"
                        + TimeAxis.percent(left)
                        + ";width:"
                        + TimeAxis.percent(width)
                        + ";--lane:"
                        + lane,
                drawn.add(mark));
    }
}
