package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A partition, as {@code scontrol show partition} prints it. */
public final class PartitionDescription {
    private static final String UNLIMITED = "UNLIMITED";

    private PartitionDescription() {}

    public static Description of(Partition partition, ClusterView view) {
        List<HostView> hosts =
                view.hosts().stream().filter(host -> partition.contains(host.name())).toList();
        List<String> names = HostLists.sorted(hosts.stream().map(HostView::name).toList());
        Defaults defaults = partition.defaults().over(view.cluster().settings().defaults());
        Partition.Limits limits = partition.limits();
        Description text =
                new Description()
                        .line("PartitionName", partition.name())
                        .line("AllowGroups", "ALL")
                        .and("AllowAccounts", "ALL")
                        .and("AllowQos", "ALL")
                        .line("AllocNodes", "ALL")
                        .and("Default", partition.isDefault() ? "YES" : "NO")
                        .and("QoS", "N/A")
                        .line(
                                "DefaultTime",
                                partition.defaultTime().map(Durations::printSacct).orElse("NONE"))
                        .and("DisableRootJobs", "NO")
                        .and("ExclusiveUser", "NO")
                        .and("GraceTime", 0)
                        .and("Hidden", "NO")
                        .line(
                                "MaxNodes",
                                limits.maxHosts() == Cluster.MAX_HOSTS
                                        ? UNLIMITED
                                        : limits.maxHosts())
                        .and(
                                "MaxTime",
                                partition.maxTime().map(Durations::printSacct).orElse(UNLIMITED))
                        .and("MinNodes", limits.minHosts() == 1 ? 0 : limits.minHosts())
                        .and("LLN", "NO")
                        .and("MaxCPUsPerNode", UNLIMITED)
                        .line("Nodes", names.isEmpty() ? "(null)" : HostLists.compress(names))
                        .line("PriorityJobFactor", 1)
                        .and("PriorityTier", 1)
                        .and("RootOnly", "NO")
                        .and("ReqResv", "NO")
                        .and("OverSubscribe", "NO")
                        .line("OverTimeLimit", "NONE")
                        .and("PreemptMode", "OFF")
                        .line("State", limits.closed() ? "DRAIN" : "UP")
                        .and(
                                "TotalCPUs",
                                hosts.stream()
                                        .mapToLong(host -> host.host().hardware().cpus().size())
                                        .sum())
                        .and("TotalNodes", hosts.size())
                        .and("SelectTypeParameters", "NONE")
                        .line("JobDefaults", perGpu(defaults));
        Map.Entry<String, String> memory = defaultMemory(defaults);
        return text.line(memory.getKey(), memory.getValue())
                .and("MaxMemPerNode", limit(limits.maxMemoryMib()))
                .line("TRES", NodeDescription.configured(hosts, ",node=" + hosts.size()));
    }

    static String perGpu(Defaults defaults) {
        StringJoiner text = new StringJoiner(",").setEmptyValue("(null)");
        if (defaults.cpusPerGpu() > 0) {
            text.add("DefCpuPerGPU=" + defaults.cpusPerGpu());
        }
        if (defaults.memoryPerGpuMib() > 0) {
            text.add("DefMemPerGPU=" + defaults.memoryPerGpuMib());
        }
        return text.toString();
    }

    static Map.Entry<String, String> defaultMemory(Defaults defaults) {
        return defaults.memoryPerCpuMib() > 0
                ? Map.entry("DefMemPerCPU", Long.toString(defaults.memoryPerCpuMib()))
                : Map.entry("DefMemPerNode", limit(defaults.memoryPerHostMib()));
    }

    /** Zero is no limit. */
    private static String limit(long amount) {
        return amount == 0 ? UNLIMITED : Long.toString(amount);
    }
}
