package dev.berth.agent.cgroup;

import java.util.Locale;

/** A tree of cgroups: the only one of v2, or one of v1's. */
enum Hierarchy {
    UNIFIED,
    /** First of v1's, since processes are ended through it. */
    FREEZER,
    CPUSET,
    MEMORY,
    DEVICES;

    String controller() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * A step has a cgroup of its own where its processes are ended, and where its kills are
     * counted.
     */
    boolean partsSteps() {
        return switch (this) {
            case UNIFIED, FREEZER, MEMORY -> true;
            case CPUSET, DEVICES -> false;
        };
    }

    /** A thread that moves itself in v1 need not wait for every CPU, as a whole process must. */
    String memberFile() {
        return this == UNIFIED ? Cgroup.PROCESSES : "tasks";
    }
}
