package dev.berth.formats.lease;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.PlacementText;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Slots and leases in words and tables.
 *
 * @param view has the hosts that they are on, but for any that have left the cluster
 */
public record LeaseText(ClusterView view, ZoneId zone) {
    private static final int MAX_ROWS = 16;

    public static String state(Lease lease) {
        return lease.phase().name().toLowerCase(Locale.ROOT);
    }

    /** Counted from 1, among leases in order of id; 0 if it is not waiting. */
    static long placeInLine(Lease lease, List<Lease> all) {
        return lease.phase() == Lease.Phase.WAITING
                ? 1
                        + all.stream()
                                .filter(
                                        other ->
                                                other.phase() == Lease.Phase.WAITING
                                                        && other.id() < lease.id())
                                .count()
                : 0;
    }

    public static boolean isImpaired(Lease lease) {
        return !lease.note().isEmpty()
                && (lease.phase() == Lease.Phase.BOOKED || lease.phase() == Lease.Phase.ACTIVE);
    }

    /** A row for each host of each slot. */
    public String slots(List<Slot> slots, Instant now, Screen screen) {
        boolean sited =
                slots.stream()
                        .flatMap(slot -> slot.whole().hosts().stream())
                        .anyMatch(part -> !site(part).isEmpty());
        Table table = new Table(without(!sited, 2, "START", "END", "SITE", "HOST", "GETS"));
        for (Slot slot : slots) {
            List<HostPlacement> hosts = slot.whole().hosts();
            for (int at = 0; at < Math.min(MAX_ROWS, hosts.size()); at++) {
                HostPlacement part = hosts.get(at);
                String start = slot.start().isAfter(now) ? time(slot.start()) : "now";
                table.row(
                        without(
                                !sited,
                                2,
                                at == 0 ? start : "",
                                at == 0 ? time(slot.end()) : "",
                                site(part),
                                part.host(),
                                gets(part)));
            }
            if (hosts.size() > MAX_ROWS) {
                table.row(
                        without(
                                !sited,
                                2,
                                "",
                                "",
                                "",
                                "and " + (hosts.size() - MAX_ROWS) + " more"));
            }
        }
        return table.render(screen);
    }

    private static String[] without(boolean dropped, int column, String... cells) {
        return IntStream.range(0, cells.length)
                .filter(at -> !dropped || at != column)
                .mapToObj(at -> cells[at])
                .toArray(String[]::new);
    }

    /** Why a search found nothing, and the first slot after its window. */
    public String obstacle(LeaseSpec spec, SlotSearch.Result result, Instant now) {
        Allocator.Assessment obstacle = result.obstacle().orElseThrow();
        return part(spec, obstacle)
                + new AnswerText(obstacle, List.of(), zone, Optional.empty()).explanation()
                + result.later()
                        .map(
                                slot ->
                                        "The first slot after that:\n"
                                                + slots(List.of(slot), now, Screen.PIPE).indent(2))
                        .orElse("");
    }

    /** Which of several parts is the obstacle, as the start of a sentence; else empty. */
    public String part(LeaseSpec spec, Allocator.Assessment obstacle) {
        for (int at = 0;
                spec.parts().size() > 1 && obstacle.barrier().isEmpty() && at < spec.parts().size();
                at++) {
            if (spec.parts().get(at).request().shape().equals(obstacle.request().shape())) {
                return (spec.parts().get(at).name().isEmpty() ? "Part " : "Node ")
                        + partName(spec, at)
                        + ": ";
            }
        }
        return "";
    }

    /** What a part is called: by its name, or else by its place among the parts. */
    public static String partName(LeaseSpec spec, int position) {
        String name = spec.parts().get(position).name();
        return name.isEmpty() ? Integer.toString(position + 1) : name;
    }

    public String list(List<Lease> leases, Screen screen) {
        Table table = new Table("NAME", "STATE", "OWNER", "START", "END", "HOSTS", "NOTE");
        for (Lease lease : leases) {
            table.row(
                    lease.name(),
                    state(lease),
                    lease.owner().name(),
                    lease.slot().map(slot -> time(slot.start())).orElse("-"),
                    lease.slot().map(slot -> time(slot.end())).orElse("-"),
                    lease.slot()
                            .map(slot -> HostLists.compress(slot.whole().hostNames()))
                            .orElse("-"),
                    note(lease, leases));
        }
        return table.render(screen);
    }

    private String note(Lease lease, List<Lease> all) {
        Timing timing = lease.spec().timing();
        String note =
                switch (lease.phase()) {
                    case WAITING ->
                            "place "
                                    + placeInLine(lease, all)
                                    + " in line for "
                                    + Durations.print(timing.length())
                                    + timing.lastStart()
                                            .map(last -> ", to start by " + time(last))
                                            .orElse("");
                    case BOOKED, ACTIVE -> isImpaired(lease) ? "impaired: " + lease.note() : "";
                    case CLEARING ->
                            "holds its hardware until its jobs have gone; `berth lease release"
                                    + " --force "
                                    + lease.name()
                                    + "` frees it";
                    case ENDED -> lease.note();
                };
        return lease.spec().maintenance()
                ? "maintenance" + (note.isEmpty() ? "" : "; " + note)
                : note;
    }

    /** A sentence on how it stands, and then its hardware. */
    public String standing(Lease lease, List<Lease> all) {
        String times =
                switch (lease.phase()) {
                    case WAITING, CLEARING -> "";
                    case ACTIVE -> " until " + time(lease.slot().orElseThrow().end());
                    case BOOKED, ENDED ->
                            lease.slot()
                                    .filter(slot -> slot.length().isPositive())
                                    .map(
                                            slot ->
                                                    " from "
                                                            + time(slot.start())
                                                            + " to "
                                                            + time(slot.end()))
                                    .orElse("");
                };
        String note = note(lease, all);
        return Texts.printable(
                        "Lease "
                                + lease.name()
                                + (lease.phase() == Lease.Phase.ENDED
                                        ? " has ended" + (times.isEmpty() ? "" : "; it lasted")
                                        : " is " + state(lease))
                                + times
                                + (note.isEmpty() ? "" : " (" + note + ")"))
                + ".\n"
                + lease.slot().map(slot -> hardware(lease.spec(), slot)).orElse("");
    }

    /** A line on what its holder can do next; empty for maintenance and for one that has ended. */
    public static String use(Lease lease) {
        String queue = "berth submit --reservation=" + Texts.printable(lease.name()) + " COMMAND";
        String shell = "berth lease shell " + Texts.printable(lease.name());
        return lease.spec().maintenance()
                ? ""
                : switch (lease.phase()) {
                    case WAITING -> "`berth lease list` shows when it has a slot.\n";
                    case BOOKED ->
                            "Queue work for its start: "
                                    + queue
                                    + "\nOr, once it has started: "
                                    + shell
                                    + "\n";
                    case ACTIVE -> "Use it with: " + shell + "\n";
                    case CLEARING, ENDED -> "";
                };
    }

    private String hardware(LeaseSpec spec, Slot slot) {
        boolean named = spec.parts().size() > 1 || !spec.parts().getFirst().name().isEmpty();
        Table table = new Table();
        for (int at = 0; at < slot.parts().size(); at++) {
            List<HostPlacement> hosts = slot.parts().get(at).hosts();
            for (HostPlacement part : hosts.subList(0, Math.min(MAX_ROWS, hosts.size()))) {
                table.row(
                        without(
                                !named || spec.maintenance(),
                                1,
                                "",
                                partName(spec, at),
                                part.host() + (site(part).isEmpty() ? "" : " at " + site(part)),
                                gets(part)));
            }
            if (hosts.size() > MAX_ROWS) {
                table.row("", "and " + (hosts.size() - MAX_ROWS) + " more; --json lists them all");
            }
        }
        return table.render();
    }

    /** All that is known of it. */
    public String details(Lease lease, List<Lease> all, List<Job> jobs) {
        LeaseSpec spec = lease.spec();
        Table table = new Table().row("Owner:", lease.owner().name());
        BiConsumer<String, String> add =
                (heading, value) -> {
                    if (!value.isEmpty()) {
                        table.row(heading, value);
                    }
                };
        add.accept("Users:", String.join(", ", spec.users()));
        add.accept("Project:", spec.project());
        add.accept("Mail:", spec.labels().getOrDefault(JobSpec.Label.MAIL_USER, ""));
        add.accept("Created:", time(lease.created()));
        add.accept("Start:", lease.slot().map(slot -> time(slot.start())).orElse(""));
        add.accept("Length:", Durations.print(spec.timing().length()));
        add.accept("Request:", request(spec));
        add.accept(
                "Jobs:",
                jobs.stream()
                                .limit(MAX_ROWS)
                                .map(
                                        job ->
                                                job.id()
                                                        + " ("
                                                        + job.state()
                                                                .name()
                                                                .toLowerCase(Locale.ROOT)
                                                        + ")")
                                .collect(Collectors.joining(", "))
                        + (jobs.size() > MAX_ROWS
                                ? " and " + (jobs.size() - MAX_ROWS) + " more"
                                : ""));
        return standing(lease, all) + table.render();
    }

    /** Its parts as flags. */
    public static String request(LeaseSpec spec) {
        return spec.parts().stream()
                .map(
                        part ->
                                RequestFlags.print(part.request())
                                        + (part.devices().isEmpty()
                                                ? ""
                                                : " (" + String.join(",", part.devices()) + ")"))
                .collect(Collectors.joining(" : "));
    }

    private String time(Instant time) {
        return Moments.print(time, zone);
    }

    public String site(HostPlacement part) {
        return host(part).map(Host::site).orElse("");
    }

    Optional<Host> host(HostPlacement part) {
        return view.contains(part.host())
                ? Optional.of(view.host(part.host()).host())
                : Optional.empty();
    }

    /** A few words on what it has on that host. */
    public String gets(HostPlacement part) {
        return host(part)
                .map(host -> PlacementText.summary(host.hardware(), part.resources()))
                .orElse("no longer in the cluster");
    }
}
