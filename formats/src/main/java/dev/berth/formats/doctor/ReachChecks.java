package dev.berth.formats.doctor;

import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.condor.config.CondorPool;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.NodeLine;
import dev.berth.formats.slurm.config.SlurmCluster;
import dev.berth.formats.slurm.config.SlurmHost;
import dev.berth.formats.slurm.config.SlurmImporter;
import dev.berth.formats.slurm.config.Statement;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Nodes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Hosts and devices that nothing can schedule. */
final class ReachChecks {
    /** An administrator meant these, so they are no error. */
    private static final Pattern MEANT =
            Pattern.compile(
                    "(?i)drain|maint|future|excluded by |"
                            + MachineConfiguration.KEPT_OUT
                            + "|"
                            + CondorPool.OFFLINE);

    private final ClusterView view;
    private final SlurmCluster slurm;
    private final Findings findings;
    private final Map<String, SlurmHost> slurmHosts = new HashMap<>();

    ReachChecks(ClusterView view, SlurmCluster slurm, Findings findings) {
        this.view = view;
        this.slurm = slurm;
        this.findings = findings;
        slurm.hosts().forEach((host, names) -> names.forEach(name -> slurmHosts.put(name, host)));
    }

    static boolean isMeant(String reason) {
        return MEANT.matcher(reason).find();
    }

    void run() {
        view.hosts().forEach(this::outages);
        runWithoutOutages();
    }

    void runWithoutOutages() {
        List<String> homeless = new ArrayList<>();
        for (HostView host : view.hosts()) {
            cores(host.host());
            if (isInNoPartition(host.name())) {
                homeless.add(host.name());
            }
        }
        if (!homeless.isEmpty()) {
            findings.add(
                    Severity.ERROR,
                    homeless,
                    "The host is in no partition, so no job can get its cores or devices.",
                    List.of(partitionFix(homeless)));
        }
    }

    /** Without a default partition Berth may use any host, but Slurm may not. */
    private boolean isInNoPartition(String host) {
        Cluster cluster = view.cluster();
        boolean needsOne =
                slurmHosts.containsKey(host)
                        ? !cluster.partitions().isEmpty()
                        : cluster.defaultPartition().isPresent();
        return needsOne
                && cluster.partitions().stream().noneMatch(partition -> partition.contains(host));
    }

    private Fix partitionFix(List<String> hosts) {
        String name =
                view.cluster()
                        .defaultPartition()
                        .orElse(view.cluster().partitions().getFirst())
                        .name();
        String list = HostLists.compress(hosts);
        Statement line = slurm.partitionLines().get(name);
        return line == null
                ? new Fix.Advice("add " + list + " to the hosts of a partition, such as " + name)
                : new Fix.Rewrite(
                        line,
                        List.of(
                                line.with(
                                        "Nodes",
                                        line.value("Nodes").map(nodes -> nodes + ",").orElse("")
                                                + list)));
    }

    private void outages(HostView host) {
        Map<String, List<String>> devices = new LinkedHashMap<>();
        for (Outage outage : host.outages()) {
            if (outage.isWholeHost()) {
                outage(host, "The host is", outage.reason());
            } else if (!outage.reason().equals(SlurmImporter.UNCOUNTED) && !Nodes.isUse(outage)) {
                devices.computeIfAbsent(outage.reason(), _ -> new ArrayList<>())
                        .add(outage.device());
            }
        }
        devices.forEach(
                (reason, names) ->
                        outage(
                                host,
                                HostLists.compress(names) + (names.size() == 1 ? " is" : " are"),
                                reason));
    }

    private void outage(HostView host, String subject, String reason) {
        boolean isSlurms = slurmHosts.containsKey(host.name()) && reason.contains(" in Slurm");
        findings.add(
                Severity.errorIf(!isMeant(reason)),
                List.of(host.name()),
                subject + " out of service, so no job can get it: " + reason,
                List.of(
                        isSlurms
                                ? new Fix.Command(
                                        "once the cause is mended: scontrol update State=RESUME"
                                                + " NodeName=")
                                : new Fix.Advice(
                                        reason.equals(CondorPool.OFFLINE)
                                                ? "once the cause is mended, take it off"
                                                        + " OFFLINE_MACHINE_RESOURCE_*"
                                                : "mend the cause; end the drain, or remove"
                                                      + " out_of_service from the cluster file, if"
                                                      + " there is one")));
    }

    private void cores(Host host) {
        Hardware hardware = host.hardware();
        if (host.systemCpus().isEmpty() || hardware.cores().isEmpty()) {
            return;
        }
        IdSet usable = hardware.cpus().minus(hardware.wholeCores(host.systemCpus()));
        List<String> cutOff =
                hardware.devices().stream()
                        .filter(
                                device ->
                                        device.isGpu()
                                                && !device.cpus().isEmpty()
                                                && !device.cpus().intersects(usable))
                        .map(Device::name)
                        .toList();
        if (usable.isEmpty() || !cutOff.isEmpty()) {
            findings.add(
                    Severity.errorIf(usable.isEmpty()),
                    List.of(host.name()),
                    usable.isEmpty()
                            ? "Every core is kept for the system, so no job can run or get a"
                                    + " device."
                            : "Every core beside "
                                    + HostLists.compress(cutOff)
                                    + " is kept for the system, so no job that enforces binding can"
                                    + " get it.",
                    List.of(
                            Optional.ofNullable(slurmHosts.get(host.name()))
                                    .flatMap(SlurmHost::declared)
                                    .map(NodeLine::statement)
                                    .<Fix>map(
                                            line ->
                                                    new Fix.Rewrite(
                                                            line,
                                                            List.of(
                                                                    line.without("CpuSpecList")
                                                                            .with(
                                                                                    "CoreSpecCount",
                                                                                    hardware.cores()
                                                                                                            .size()
                                                                                                    > 1
                                                                                            ? 1
                                                                                            : 0))))
                                    .orElse(
                                            new Fix.Advice(
                                                    "keep fewer CPUs for the system (system: cpus"
                                                            + " in a cluster file)"))));
        }
    }
}
