package dev.berth.agent.cgroup;

import dev.berth.agent.discovery.DeviceNodes.Node;

import java.io.IOException;
import java.util.Set;

/** Sets each limit on a job's cgroup, in the words of v2 or of v1. */
final class Restrictions {
    private Restrictions() {}

    static void cpus(Hierarchy hierarchy, Cgroup job, String list) throws IOException {
        if (hierarchy != Hierarchy.UNIFIED) {
            // A new cpuset has no memory nodes, and takes no process until it has.
            job.write(
                    "cpuset.mems",
                    new Cgroup(job.folder().resolve("..")).read("cpuset.effective_mems"));
        }
        job.write("cpuset.cpus", list);
    }

    /** Swap gives no more, or a job that overran would crawl instead of ending. */
    static void memory(Hierarchy hierarchy, Cgroup job, long mib) throws IOException {
        String bytes = Long.toString(mib << 20);
        if (hierarchy == Hierarchy.UNIFIED) {
            job.write("memory.max", bytes);
            job.writeIfPresent("memory.swap.max", "0");
            job.write(Cgroup.SUBTREE_CONTROL, "+memory");
        } else {
            if (!job.read("memory.use_hierarchy").equals("1")) {
                job.write("memory.use_hierarchy", "1");
            }
            job.write("memory.limit_in_bytes", bytes);
            job.writeIfPresent("memory.memsw.limit_in_bytes", bytes);
        }
    }

    static void devices(Hierarchy hierarchy, Cgroup job, Set<Node> denied) throws IOException {
        if (hierarchy == Hierarchy.UNIFIED) {
            DeviceFilter.deny(job, denied);
            return;
        }
        for (Node node : denied) {
            job.write("devices.deny", "c " + node.major() + ":" + node.minor() + " rwm");
        }
    }
}
