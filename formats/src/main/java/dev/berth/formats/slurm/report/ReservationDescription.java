package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Booked leases as Slurm's reservations. */
public final class ReservationDescription {
    private ReservationDescription() {}

    /** As {@code scontrol show reservation} has it. */
    public static Description of(Lease lease, ClusterView view, ZoneId zone) {
        Slot slot = lease.slot().orElseThrow();
        Placement whole = slot.whole();
        long cores = 0;
        long gpus = 0;
        for (HostPlacement part : whole.hosts()) {
            if (view.contains(part.host())) {
                Hardware hardware = view.host(part.host()).host().hardware();
                cores +=
                        hardware.cores().stream()
                                .filter(core -> part.resources().cpus().intersects(core.cpus()))
                                .count();
                gpus +=
                        hardware.devices().stream()
                                .filter(
                                        device ->
                                                device.isGpu()
                                                        && part.resources()
                                                                .devices()
                                                                .contains(device.name()))
                                .count();
            }
        }
        List<String> flags =
                new ArrayList<>(lease.spec().maintenance() ? List.of("MAINT") : List.of());
        boolean named =
                lease.spec().parts().stream()
                        .anyMatch(
                                part ->
                                        !part.request()
                                                .names(Requirement.Names.Selector.REQUIRED_HOSTS)
                                                .isEmpty());
        if (named) {
            flags.add("SPEC_NODES");
        }
        Set<String> users = new LinkedHashSet<>(List.of(lease.owner().name()));
        users.addAll(lease.spec().users());
        return new Description()
                .line("ReservationName", lease.name())
                .and("StartTime", SlurmTimes.print(slot.start(), zone))
                .and("EndTime", SlurmTimes.print(slot.end(), zone))
                .and("Duration", Durations.printSacct(slot.length()))
                .line("Nodes", HostLists.compress(whole.hostNames()))
                .and("NodeCnt", whole.hosts().size())
                .and("CoreCnt", cores)
                .and("Features", "(null)")
                .and("PartitionName", orNull(named ? "" : whole.partition()))
                .and("Flags", String.join(",", flags))
                .line("TRES", "cpu=" + Amounts.of(whole).cpus() + Amounts.gres(gpus))
                .line("Users", String.join(",", users))
                .and("Groups", "(null)")
                .and("Accounts", orNull(lease.spec().project()))
                .and("Licenses", "(null)")
                .and("State", state(lease))
                .and("BurstBuffer", "(null)")
                .and("Watts", "n/a")
                .line("MaxStartDelay", "(null)");
    }

    /** As {@code sinfo -T} has them. */
    public static String table(List<Lease> leases, ZoneId zone, boolean headed) {
        if (leases.isEmpty()) {
            return "No reservations in the system\n";
        }
        int width =
                leases.stream()
                        .mapToInt(lease -> lease.name().length())
                        .reduce("RESV_NAME".length(), Math::max);
        String format = "%-" + width + "s  %8s  %19s  %19s  %11s  %s\n";
        StringBuilder text =
                new StringBuilder(
                        headed
                                ? format.formatted(
                                        "RESV_NAME",
                                        "STATE",
                                        "START_TIME",
                                        "END_TIME",
                                        "DURATION",
                                        "NODELIST")
                                : "");
        for (Lease lease : leases) {
            Slot slot = lease.slot().orElseThrow();
            text.append(
                    format.formatted(
                            Texts.printable(lease.name()),
                            state(lease),
                            SlurmTimes.print(slot.start(), zone),
                            SlurmTimes.print(slot.end(), zone),
                            Durations.printSacct(slot.length()),
                            HostLists.compress(slot.whole().hostNames())));
        }
        return text.toString();
    }

    private static String state(Lease lease) {
        return lease.phase() == Lease.Phase.BOOKED ? "INACTIVE" : "ACTIVE";
    }

    private static String orNull(String text) {
        return text.isEmpty() ? "(null)" : text;
    }
}
