package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.List;

/** Files that are not Slurm's against the live hosts: counts of devices, CPUs and memory. */
final class DeclarationChecks {
    private DeclarationChecks() {}

    static void run(ClusterView declared, ClusterView live, Findings findings, List<String> notes) {
        List<String> unseen = new ArrayList<>();
        for (Host host : declared.cluster().hosts()) {
            if (live.contains(host.name())) {
                compare(host, live.host(host.name()).host().hardware(), findings);
            } else {
                unseen.add(host.name());
            }
        }
        if (!unseen.isEmpty()) {
            notes.add(
                    "The instance has no host named "
                            + Words.hosts(unseen)
                            + ", so nothing was compared there.");
        }
    }

    private static void compare(Host host, Hardware real, Findings findings) {
        Hardware declared = host.hardware();
        List<Device> left = new ArrayList<>(real.devices());
        for (Device device : declared.devices()) {
            left.stream()
                    .filter(other -> matches(device, other))
                    .findFirst()
                    .ifPresentOrElse(
                            left::remove,
                            () ->
                                    report(
                                            host,
                                            describe(device)
                                                    + " is declared and matches no detected device,"
                                                    + " so jobs placed on it would fail.",
                                            findings));
        }
        left.stream()
                .filter(Device::isGpu)
                .forEach(
                        gpu ->
                                report(
                                        host,
                                        describe(gpu)
                                                + " is detected and not declared, so by these files"
                                                + " no job can get it.",
                                        findings));
        if (!real.cores().isEmpty() && declared.cpus().size() > real.cpus().size()) {
            report(
                    host,
                    "%d CPUs are declared and %d detected, so jobs would be given CPUs that are not there."
                            .formatted(declared.cpus().size(), real.cpus().size()),
                    findings);
        }
        long memory = real.memoryMib().orElse(Long.MAX_VALUE);
        if (declared.memoryMib().orElse(0) > memory) {
            report(
                    host,
                    "More memory is declared than the "
                            + memory
                            + " MiB detected, so jobs could run out of it.",
                    findings);
        }
    }

    private static boolean matches(Device declared, Device real) {
        if (!declared.uuid().isEmpty() && !real.uuid().isEmpty()) {
            return declared.uuid().equals(real.uuid());
        }
        return declared.kind().equals(real.kind())
                && (declared.model().isEmpty()
                        || real.label().isEmpty()
                        || real.matchesType(declared.model()));
    }

    private static String describe(Device device) {
        return device.name() + (device.label().isEmpty() ? "" : " (" + device.label() + ")");
    }

    private static void report(Host host, String message, Findings findings) {
        findings.add(
                Severity.ERROR,
                List.of(host.name()),
                message,
                List.of(
                        new Fix.Advice(
                                "correct the host's entry; berth inventory --format=yaml prints it"
                                        + " as detected")));
    }
}
