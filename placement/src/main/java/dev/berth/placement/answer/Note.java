package dev.berth.placement.answer;

import java.util.List;

/** Something worth knowing about a placement, and the hosts where it is so. */
public record Note(Kind kind, List<String> hosts) {
    /** The kinds of note. */
    public enum Kind {
        /** The host's cores are unsaid, so CPUs were neither checked nor booked. */
        CORES_UNCHECKED,
        MEMORY_UNCHECKED,
        DISK_UNCHECKED,
        /** The job got more CPUs than it asked for, to reach all of its GPUs. */
        EXTRA_CPUS_FOR_BINDING,
        /** Some CPUs and GPUs are not local to each other. Binding was not required. */
        NOT_BOUND,
        /** Some memory is on a NUMA node where the job has no core. */
        REMOTE_MEMORY
    }

    public Note {
        hosts = List.copyOf(hosts);
    }
}
