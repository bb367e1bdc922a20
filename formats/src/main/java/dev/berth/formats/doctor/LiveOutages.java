package dev.berth.formats.doctor;

import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Nodes;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is out of service on a running instance: which card, why, whom it hit, and the way back. */
final class LiveOutages {
    private static final String DRAINED = "drained by ";

    private LiveOutages() {}

    static void run(ClusterView view, Holders holders, Findings findings) {
        for (HostView host : view.hosts()) {
            for (Outage outage : host.outages()) {
                if (Nodes.isUse(outage)) {
                    continue;
                }
                findings.add(
                        Severity.errorIf(!ReachChecks.isMeant(outage.reason())),
                        List.of(host.name()),
                        subject(host, outage)
                                + " is out of service, so no job can get it: "
                                + outage.reason()
                                + ". "
                                + holders.of(
                                        host.name(),
                                        outage.isWholeHost()
                                                ? List.of()
                                                : List.of(outage.device())),
                        List.of(remedy(host.name(), outage)));
            }
        }
        Set<String> awaited = new HashSet<>();
        view.cluster().partitions().forEach(partition -> awaited.addAll(partition.hosts()));
        awaited.removeIf(view::contains);
        if (!awaited.isEmpty()) {
            findings.add(
                    Severity.WARNING,
                    List.copyOf(awaited),
                    "A partition names the host, but it has not joined under that name.",
                    List.of(
                            new Fix.Advice(
                                    "run the line that `berth token` prints there; --name gives it"
                                            + " another name than the machine's")));
        }
    }

    /** With what finds the card in the machine and in nvidia-smi. */
    private static String subject(HostView host, Outage outage) {
        String marks =
                host.host().hardware().device(outage.device()).stream()
                        .filter(device -> !device.pciAddress().isEmpty())
                        .flatMap(
                                device ->
                                        Stream.of(
                                                device.model(), device.pciAddress(), device.uuid()))
                        .filter(mark -> !mark.isEmpty())
                        .collect(Collectors.joining(", "));
        return outage.isWholeHost()
                ? "The host"
                : outage.device() + (marks.isEmpty() ? "" : " (" + marks + ")");
    }

    private static Fix remedy(String host, Outage outage) {
        if (outage.reason().contains(MachineConfiguration.KEPT_OUT)
                || outage.reason().startsWith("excluded by ")) {
            return new Fix.Advice("to put it back, remove that line and run: berth reload");
        } else if (outage.reason().startsWith(DRAINED)) {
            return outage.isWholeHost()
                    ? new Fix.Command("to put it back: berth resume ")
                    : new Fix.Advice(
                            "to put it back: berth resume " + host + ":" + outage.device());
        }
        if (outage.reason().startsWith("in use by ")) {
            return new Fix.Advice("end that process; `berth gpus` lists what runs on the card");
        }
        return outage.isWholeHost()
                ? new Fix.Advice(
                        "after a restart, give it a few seconds. Otherwise run `berth up` there,"
                                + " and read its daemon.log")
                : new Fix.Advice(
                        "it returns by itself once it is well. To work on the machine: berth drain "
                                + host
                                + " --reason=repair");
    }
}
