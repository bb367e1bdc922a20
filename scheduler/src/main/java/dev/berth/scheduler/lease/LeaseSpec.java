package dev.berth.scheduler.lease;

import dev.berth.scheduler.job.JobSpec;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A lease as it was asked for. Its parts are booked together or not at all.
 *
 * @param waits whether it keeps a place in line if there is no slot
 * @param maintenance whether it closes the hosts that its parts name, whatever runs there
 * @param users who may run in it besides its owner
 * @param labels its project, as {@link JobSpec.Label#ACCOUNT}, and where to send mail
 */
public record LeaseSpec(
        String name,
        List<LeasePart> parts,
        Timing timing,
        boolean waits,
        boolean maintenance,
        Set<String> users,
        Map<JobSpec.Label, String> labels) {
    public static final int MAX_PARTS = 64;

    public LeaseSpec {
        if (parts.isEmpty() || parts.size() > MAX_PARTS) {
            throw new IllegalArgumentException("a lease has from 1 to " + MAX_PARTS + " parts");
        }
        parts = List.copyOf(parts);
        users = Collections.unmodifiableSet(new TreeSet<>(users));
        labels = Map.copyOf(labels);
    }

    public String project() {
        return labels.getOrDefault(JobSpec.Label.ACCOUNT, "");
    }

    public LeaseSpec withProject(String project) {
        Map<JobSpec.Label, String> all = new HashMap<>(labels);
        all.put(JobSpec.Label.ACCOUNT, project);
        all.values().remove("");
        return new LeaseSpec(name, parts, timing, waits, maintenance, users, all);
    }

    public LeaseSpec withParts(List<LeasePart> parts) {
        return new LeaseSpec(name, parts, timing, waits, maintenance, users, labels);
    }

    public LeaseSpec withTiming(Timing timing) {
        return new LeaseSpec(name, parts, timing, waits, maintenance, users, labels);
    }
}
