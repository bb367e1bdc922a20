package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.condor.config.CondorPool;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.config.Flaw;
import dev.berth.formats.slurm.config.SlurmCluster;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.view.ClusterView;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The way in: examines a live cluster, files, or files against a live cluster. */
public final class Doctor {
    private final Findings findings = new Findings();
    private final List<String> notes = new ArrayList<>();

    private Doctor() {}

    public static Diagnosis examine(ClusterView live, Holders holders) {
        Doctor doctor = new Doctor();
        LiveOutages.run(live, holders, doctor.findings);
        new ReachChecks(live, SlurmCluster.read(List.of()), doctor.findings).runWithoutOutages();
        return doctor.diagnosis(live);
    }

    /** Slurm's files are the declarations. What is detected is {@code live}, or the other files. */
    public static Diagnosis examine(List<Source> sources, Optional<ClusterView> live) {
        Doctor doctor = new Doctor();
        Inventory inventory = ClusterSources.inventory(sources);
        ClusterView view = inventory.view();
        List<Source> cleaned = sources.stream().map(Source::cleaned).toList();
        SlurmCluster slurm = SlurmCluster.read(cleaned);
        // The importer's notes on faults would say again what the findings say.
        inventory.notes().stream()
                .filter(note -> !note.contains("berth doctor"))
                .filter(
                        note ->
                                slurm.flaws().stream()
                                        .noneMatch(flaw -> note.startsWith(flaw.place() + ": ")))
                .forEach(doctor.notes::add);
        for (Flaw flaw : slurm.flaws()) {
            doctor.findings.add(
                    Severity.errorIf(flaw.isError()),
                    flaw.hosts(),
                    flaw.problem(),
                    List.of(new Fix.Advice(flaw.place() + ": " + flaw.remedy())));
        }
        Map<String, Detected> detected =
                live.map(Detected::live)
                        .orElseGet(() -> Detected.inFiles(cleaned, slurm, view, doctor.notes));
        doctor.slurm(slurm, view, detected, live.isPresent());
        doctor.notes.addAll(SlotChecks.run(CondorPool.read(cleaned), view, live, doctor.findings));
        new ReachChecks(view, slurm, doctor.findings).run();
        live.ifPresent(
                running -> {
                    new ReachChecks(running, SlurmCluster.read(List.of()), doctor.findings).run();
                    if (slurm.hosts().isEmpty()) {
                        DeclarationChecks.run(view, running, doctor.findings, doctor.notes);
                    }
                });
        return doctor.diagnosis(view);
    }

    private void slurm(
            SlurmCluster slurm, ClusterView view, Map<String, Detected> detected, boolean isLive) {
        List<String> unseen = new ArrayList<>();
        slurm.hosts()
                .forEach(
                        (host, names) -> {
                            Map<Optional<Detected>, List<String>> alike = new LinkedHashMap<>();
                            for (String name :
                                    names.isEmpty() ? List.of(onlyHost(view, detected)) : names) {
                                alike.computeIfAbsent(
                                                Optional.ofNullable(detected.get(name)),
                                                _ -> new ArrayList<>())
                                        .add(name);
                            }
                            unseen.addAll(alike.getOrDefault(Optional.empty(), List.of()));
                            alike.forEach(
                                    (found, some) ->
                                            new Examination(
                                                            slurm,
                                                            host,
                                                            some,
                                                            found,
                                                            cores(view, some.getFirst()))
                                                    .run(findings));
                        });
        if (!unseen.isEmpty()) {
            notes.add(
                    "Nothing was detected on "
                            + Words.hosts(HostLists.sorted(unseen))
                            + ", so Slurm's files were only checked against each other. "
                            + (isLive
                                    ? "The instance has no host of that name."
                                    : "Add --cluster HOSTS=FILE with the output of nvidia-smi -q"
                                            + " -x, nvidia-smi topo -m or lstopo --of xml."));
        }
    }

    private static List<Core> cores(ClusterView view, String host) {
        return view.contains(host) ? view.host(host).host().hardware().cores() : List.of();
    }

    private static String onlyHost(ClusterView view, Map<String, Detected> detected) {
        return detected.size() == 1 ? detected.keySet().iterator().next() : view.host(0).name();
    }

    private Diagnosis diagnosis(ClusterView view) {
        return new Diagnosis(view.cluster().hosts().size(), findings.all(), notes);
    }
}
