package dev.berth.scheduler.policy;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * A group of users with what they may have. Slurm calls it an account.
 *
 * @param members by user name; if there are none, anyone may use it
 * @param defaultFor the members whose jobs go to it when they name no project
 * @param restricted whether it may do only what its permissions grant; otherwise it may do
 *     everything
 * @param permissions in FABRIC's words; see {@link Permissions}
 * @param shares its weight in fair share; at least 1
 * @param qualities the qualities of service that it may use; if there are none, any
 */
public record Project(
        String name,
        Set<String> members,
        Set<String> defaultFor,
        boolean restricted,
        Set<String> permissions,
        Quota quota,
        int shares,
        Set<String> qualities) {
    /**
     * The most that a project may have. Each is 0 for no limit.
     *
     * @param gpus held at any one moment by its jobs and leases together; part of a card counts as
     *     that part
     * @param cpus likewise
     * @param jobs running at once outside leases
     * @param bookedGpuHours still to come in its leases
     */
    public record Quota(int gpus, int cpus, int jobs, int bookedGpuHours) {
        public static final Quota NONE = new Quota(0, 0, 0, 0);

        public Quota {
            if (gpus < 0 || cpus < 0 || jobs < 0 || bookedGpuHours < 0) {
                throw new IllegalArgumentException("a quota cannot be negative");
            }
        }
    }

    public Project {
        if (shares < 1) {
            throw new IllegalArgumentException("a project has at least one share");
        }
        members = sorted(members);
        defaultFor = sorted(defaultFor);
        permissions = sorted(permissions);
        qualities = sorted(qualities);
    }

    /** Open to anyone, with no limits. */
    public static Project open(String name) {
        return new Project(name, Set.of(), Set.of(), false, Set.of(), Quota.NONE, 1, Set.of());
    }

    private static Set<String> sorted(Set<String> names) {
        return names.isEmpty() ? Set.of() : Collections.unmodifiableSet(new TreeSet<>(names));
    }

    public boolean admits(String user) {
        return members.isEmpty() || members.contains(user);
    }
}
