package dev.berth.placement.cluster;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Hosts and the site's choices. Where all else is equal, the earlier host is taken.
 *
 * @param partitions if none is the default, a request that names none may use any host
 */
public record Cluster(
        List<Host> hosts,
        List<Partition> partitions,
        List<NetworkSwitch> switches,
        Settings settings) {
    public static final int MAX_HOSTS = 100_000;

    public Cluster {
        hosts = List.copyOf(hosts);
        partitions = List.copyOf(partitions);
        switches = List.copyOf(switches);
        if (hosts.size() > MAX_HOSTS) {
            throw new IllegalArgumentException(
                    "a cluster may have at most " + MAX_HOSTS + " hosts");
        }
        distinctNames("hosts", hosts, Host::name);
        distinctNames("partitions", partitions, Partition::name);
        if (partitions.stream().filter(Partition::isDefault).count() > 1) {
            throw new IllegalArgumentException("only one partition can be the default");
        }
        Set<String> known = distinctNames("switches", switches, NetworkSwitch::name);
        for (NetworkSwitch parent : switches) {
            for (String child : parent.switches()) {
                if (!known.contains(child)) {
                    throw new IllegalArgumentException(
                            "switch "
                                    + parent.name()
                                    + " lists "
                                    + child
                                    + ", which is not a switch");
                }
            }
        }
    }

    private static <T> Set<String> distinctNames(
            String what, List<T> items, Function<T, String> name) {
        Set<String> names = new HashSet<>();
        for (T item : items) {
            if (!names.add(name.apply(item))) {
                throw new IllegalArgumentException(
                        "two " + what + " are named " + name.apply(item));
            }
        }
        return names;
    }

    public static Cluster of(List<Host> hosts) {
        return new Cluster(hosts, List.of(), List.of(), Settings.NONE);
    }

    public Cluster withHosts(List<Host> hosts) {
        return new Cluster(hosts, partitions, switches, settings);
    }

    public Cluster withSettings(Settings settings) {
        return new Cluster(hosts, partitions, switches, settings);
    }

    public Optional<Partition> partition(String name) {
        return partitions.stream().filter(partition -> partition.name().equals(name)).findFirst();
    }

    public Optional<Partition> defaultPartition() {
        return partitions.stream().filter(Partition::isDefault).findFirst();
    }
}
