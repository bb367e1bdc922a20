package dev.berth.formats.doctor;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The jobs and leases of a running instance, for saying whom a fault has hit. */
public record Holders(List<Job> jobs, List<Lease> leases) {
    public static final Holders NONE = new Holders(List.of(), List.of());

    private static final int MAX_NAMED = 8;

    public Holders {
        jobs = List.copyOf(jobs);
        leases = List.copyOf(leases);
    }

    /** A sentence on those that have any of the devices, or with none named any of the host. */
    String of(String host, List<String> devices) {
        List<String> names = new ArrayList<>();
        for (Job job : jobs) {
            if (job.placement()
                    .filter(placement -> touches(placement, host, devices))
                    .isPresent()) {
                names.add("job " + ArrayText.label(job) + " (" + job.user().name() + ")");
            }
        }
        for (Lease lease : leases) {
            if (lease.slot().filter(slot -> touches(slot.whole(), host, devices)).isPresent()) {
                names.add("lease " + lease.name() + " (" + lease.owner().name() + ")");
            }
        }
        return names.isEmpty()
                ? "No job or lease has it."
                : "It affects "
                        + String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMED)))
                        + (names.size() > MAX_NAMED
                                ? " and " + (names.size() - MAX_NAMED) + " more."
                                : ".");
    }

    private static boolean touches(Placement placement, String host, List<String> devices) {
        return placement.hosts().stream()
                .anyMatch(
                        part ->
                                part.host().equals(host)
                                        && (devices.isEmpty()
                                                || !Collections.disjoint(
                                                        devices, part.resources().deviceNames())));
    }
}
