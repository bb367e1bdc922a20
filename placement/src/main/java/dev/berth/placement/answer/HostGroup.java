package dev.berth.placement.answer;

import dev.berth.placement.request.Clause;

import java.util.List;

/**
 * Hosts that are stopped by the same thing.
 *
 * @param hosts in the cluster's order
 * @param examples some of the hosts, such that each of the rest has as much as one of these
 * @param met the conflict's clauses that each of these hosts could meet, taken one at a time
 * @param unmet those that it could not
 * @param stock the most that any one of them has: free now for {@link Obstacle#BUSY}, else in all
 */
public record HostGroup(
        List<String> hosts,
        List<String> examples,
        Obstacle obstacle,
        List<Clause> met,
        List<Clause> unmet,
        Stock stock) {
    /** What stops the hosts. */
    public enum Obstacle {
        /**
         * Even when empty they cannot meet the unmet clauses; or, if there are none, all at once.
         */
        LACKS,
        /** They could serve, but not now: the unmet clauses, or if none all at once, are short. */
        BUSY,
        /** They could serve, but the host is out of service. */
        OUT_OF_SERVICE,
        /** Each could take a part of the job, but together they are not enough. */
        TOO_FEW
    }

    public HostGroup {
        hosts = List.copyOf(hosts);
        examples = List.copyOf(examples);
        met = List.copyOf(met);
        unmet = List.copyOf(unmet);
    }

    /** What a host has. Only the kinds of device that the conflict asks for are listed. */
    public record Stock(int cpus, long memoryMib, long diskMib, List<DeviceStock> devices) {
        public Stock {
            devices = List.copyOf(devices);
        }
    }

    /**
     * Whole devices of one model.
     *
     * @param memoryMib the memory of each; 0 if not known
     */
    public record DeviceStock(String kind, String model, long memoryMib, int count) {}
}
