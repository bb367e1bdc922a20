package dev.berth.formats.slurm.report;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.List;

/** A host, as {@code scontrol show node} prints it and Berth's importer reads it. */
public final class NodeDescription {
    private NodeDescription() {}

    public static Description of(
            HostView view, LeasedHosts leased, List<Partition> partitions, boolean detailed) {
        Host host = view.host();
        Hardware hardware = host.hardware();
        Shape shape = Shape.of(view);
        Description text =
                new Description()
                        .line("NodeName", host.name())
                        .and("CoresPerSocket", shape.coresPerSocket())
                        .line("CPUAlloc", view.taken().cpus().size())
                        .and("CPUEfctv", view.capacity().cpus().size())
                        .and("CPUTot", hardware.cpus().size())
                        .and("CPULoad", "N/A")
                        .line("AvailableFeatures", NodeFields.features(view))
                        .line("ActiveFeatures", NodeFields.features(view))
                        .line("Gres", Gres.installed(view));
        if (detailed) {
            text.line("GresDrain", Gres.drained(view)).line("GresUsed", Gres.used(view));
        }
        text.line("NodeAddr", host.name())
                .and("NodeHostName", host.name())
                .and("Version", ReportContext.VERSION)
                .line("RealMemory", hardware.memoryMib().orElse(0))
                .and("AllocMem", view.taken().memoryMib())
                .and("FreeMem", NodeFields.unbookedMemory(view))
                .and("Sockets", shape.sockets())
                .and("Boards", 1);
        IdSet kept = hardware.wholeCores(host.systemCpus());
        if (!kept.isEmpty()) {
            text.line("CoreSpecCount", kept.size() / shape.threadsPerCore())
                    .and("CPUSpecList", Shape.renumbered(hardware, kept));
        }
        if (host.systemMemoryMib() > 0) {
            text.line("MemSpecLimit", host.systemMemoryMib());
        }
        text.line("State", String.join("+", states(view, leased)))
                .and("ThreadsPerCore", shape.threadsPerCore())
                .and("TmpDisk", hardware.diskMib().orElse(0))
                .and("Weight", host.weight())
                .and("Owner", "N/A")
                .and("MCS_label", "N/A");
        List<String> names = partitionsOf(view, partitions);
        if (!names.isEmpty()) {
            text.line("Partitions", String.join(",", names));
        }
        text.line("CfgTRES", configured(List.of(view), "")).line("AllocTRES", allocated(view));
        if (!leased.on(host.name()).isEmpty()) {
            text.line(
                    "ReservationName",
                    String.join(
                            ",",
                            leased.on(host.name()).stream()
                                    .map(part -> part.lease().name())
                                    .toList()));
        }
        return view.outages().isEmpty() ? text : text.line("Reason", NodeFields.reason(view));
    }

    /** The totals of some hosts, with {@code middle} where a partition counts its nodes. */
    static String configured(List<HostView> hosts, String middle) {
        long cpus = 0;
        long memory = 0;
        long gpus = 0;
        for (HostView host : hosts) {
            cpus += host.capacity().cpus().size();
            memory += host.host().hardware().memoryMib().orElse(0);
            gpus += host.host().hardware().devices().stream().filter(Device::isGpu).count();
        }
        return "cpu="
                + cpus
                + ",mem="
                + SizeUnits.FITTING.printMib(memory)
                + middle
                + ",billing="
                + cpus
                + Amounts.gres(gpus);
    }

    static String allocated(HostView host) {
        Resources taken = host.taken();
        long gpus =
                host.host().hardware().devices().stream()
                        .filter(device -> device.isGpu() && taken.devices().contains(device.name()))
                        .count();
        return taken.isEmpty()
                ? ""
                : "cpu="
                        + taken.cpus().size()
                        + Amounts.memory(taken.memoryMib(), SizeUnits.FITTING)
                        + Amounts.gres(gpus);
    }

    /** How busy it is, and then whether it is drained or leased. */
    static List<String> states(HostView host, LeasedHosts leased) {
        String use = NodeState.of(host.withOutages(List.of())).name();
        if (leased.isInMaintenance(host.name())) {
            return List.of(use, "MAINTENANCE", "RESERVED");
        }
        if (NodeState.of(host) == NodeState.DOWN) {
            return List.of("DOWN", "NOT_RESPONDING");
        }
        List<String> states =
                new ArrayList<>(host.isInService() ? List.of(use) : List.of(use, "DRAIN"));
        if (!leased.on(host.name()).isEmpty()) {
            states.add("RESERVED");
        }
        return states;
    }

    static List<String> partitionsOf(HostView host, List<Partition> partitions) {
        return partitions.stream()
                .filter(partition -> partition.contains(host.name()))
                .map(Partition::name)
                .toList();
    }
}
