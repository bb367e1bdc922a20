package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.condor.CardAds;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.condor.config.CondorPool;
import dev.berth.formats.condor.config.Configuration;
import dev.berth.formats.condor.config.Machine;
import dev.berth.formats.condor.config.Setting;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** GPUs that HTCondor detects and none of its slots can hand out. */
final class SlotChecks {
    private static final int MAX_NAMED = 8;
    private static final String RESTART = "then restart the startd: condor_restart -startd";

    private static final String RULED_OUT =
            " Each slot type's constraint after gpus= rules some cards out.";
    private static final String WIDEN = "widen a constraint, or add a slot type with gpus=auto";

    private final HostView host;
    private final Findings findings;
    private final Set<String> notes;

    /** HTCondor's ids of the GPUs in service, a shared card's once for each shard. */
    private final List<String> ids = new ArrayList<>();

    private final Map<String, Device> cards = new HashMap<>();

    private SlotChecks(HostView host, Findings findings, Set<String> notes) {
        this.host = host;
        this.findings = findings;
        this.notes = notes;
        List<Device> gpus =
                host.host().hardware().devices().stream()
                        .filter(Device::isGpu)
                        .filter(
                                gpu ->
                                        host.outages().stream()
                                                .noneMatch(
                                                        outage ->
                                                                outage.device().equals(gpu.name())))
                        .toList();
        int turns = gpus.stream().mapToInt(Device::shards).max().orElse(0);
        for (int turn = 0; turn < Math.clamp(turns, 1, Hardware.MAX_DEVICES); turn++) {
            for (Device gpu : gpus) {
                if (turn == 0 || turn < gpu.shards()) {
                    String id =
                            CardAds.of(gpu).value("Id") instanceof Value.Text(String text)
                                    ? text
                                    : gpu.name();
                    ids.add(id);
                    cards.put(id, gpu);
                }
            }
        }
    }

    /** Returns notes on what could not be checked. */
    static Set<String> run(
            CondorPool pool, ClusterView view, Optional<ClusterView> live, Findings findings) {
        Set<String> notes = new LinkedHashSet<>();
        for (HostView host : view.hosts()) {
            Optional<Machine> machine = pool.machine(host.name());
            Optional<Configuration> configuration = pool.configuration(host.name());
            if (machine.isPresent() || configuration.isPresent()) {
                HostView detected =
                        live.filter(running -> running.contains(host.name()))
                                .map(running -> running.host(host.name()))
                                .orElse(host);
                new SlotChecks(detected, findings, notes).examine(machine, configuration);
            }
        }
        return notes;
    }

    private void examine(Optional<Machine> machine, Optional<Configuration> configuration) {
        Optional<Long> seenLost = machine.flatMap(Machine::lostCount);
        boolean explained =
                configuration.isPresent()
                        && fromSettings(
                                configuration.get(), machine.filter(_ -> seenLost.isPresent()));
        if (!explained && seenLost.orElse(0L) > 0) {
            fromAds(machine.orElseThrow(), seenLost.orElseThrow());
        } else if (machine.isPresent() && seenLost.isEmpty() && configuration.isEmpty()) {
            notes.add(
                    "The ads leave out some of a host's slots, so its GPUs were not counted. Give"
                            + " all of condor_status -long.");
        }
    }

    /** Returns whether the settings account for a loss. */
    private boolean fromSettings(Configuration configuration, Optional<Machine> machine) {
        long total = ids.size();
        Optional<Setting> declared = configuration.declaredGpus();
        if (declared.isPresent() && configuration.declaredGpuCount() < new HashSet<>(ids).size()) {
            total = configuration.declaredGpuCount();
            report(
                    Severity.ERROR,
                    "%s gives HTCondor only %d of the %d detected GPUs, so no slot can hand out the rest."
                            .formatted(declared.get().name(), total, ids.size()),
                    declared.get().place()
                            + ": list every GPU, or replace this line with:\n  use feature : GPUs");
        }
        SlotDivision division =
                new SlotDivision(configuration.slotTypes(host.host().hardware().cpus().size()));
        List<String> ruledOut =
                ids.stream()
                        .filter(
                                id ->
                                        division.rulesOut(
                                                CardAds.of(Objects.requireNonNull(cards.get(id)))))
                        .toList();
        if (!division.isKnown() && !ruledOut.isEmpty()) {
            report(
                    Severity.ERROR,
                    loss(ruledOut.size(), total) + RULED_OUT + named(ruledOut),
                    division.place() + ": " + WIDEN);
            return true;
        }
        if (!division.isKnown()) {
            notes.add(
                    "The slots' GPUs depend on a value or a constraint that the files do not"
                            + " settle, so they were not counted. Give the output of condor_status"
                            + " -long.");
            return false;
        }
        if (ids.isEmpty()) {
            if (configuration.mentionsGpus() && machine.isEmpty() && division.losesOnAnyHost()) {
                report(
                        Severity.WARNING,
                        division.cause()
                                + " applies to GPUs too, so on any host that has GPUs at least one"
                                + " is in no slot.",
                        division.fix());
            }
            return false;
        }
        long lost = total - division.given(total);
        if (division.asked(total) > total) {
            report(
                    Severity.errorIf(lost > 0),
                    "%s asks for %s and the host has %d, so the slots that cannot be filled are not made.%s"
                            .formatted(
                                    division.cause(),
                                    Words.count(division.asked(total), "GPU"),
                                    total,
                                    lost > 0 ? " " + loss(lost, total) : ""),
                    division.fixExcess());
        } else if (lost > 0) {
            List<String> seen = machine.map(Machine::unassigned).orElse(List.of());
            boolean canPredict = !division.isConstrained() && total == ids.size();
            String cards =
                    seen.size() == lost ? named(seen) : canPredict ? predicted((int) lost) : "";
            report(
                    Severity.ERROR,
                    loss(lost, total) + " " + division.reckoning(total) + cards,
                    division.fix());
        }
        return lost > 0;
    }

    private void fromAds(Machine machine, long lost) {
        List<String> unassigned = machine.unassigned();
        String which = unassigned.size() == lost ? named(unassigned) : "";
        if (machine.isConstrained()) {
            report(Severity.ERROR, loss(lost, machine.gpus()) + RULED_OUT + which, WIDEN);
            return;
        }
        List<Machine.Kind> kinds = machine.kinds();
        Optional<Machine.Kind> shared =
                kinds.stream().filter(kind -> !kind.share().isEmpty()).findFirst();
        Machine.Kind kind =
                shared.orElse(kinds.isEmpty() ? new Machine.Kind(1, 1, "") : kinds.getFirst());
        String name = "SLOT_TYPE_" + Math.max(1, kind.type());
        String gpus = "gpus=" + (kinds.size() == 1 && kind.count() == 1 ? "100%" : "auto");
        String cause =
                shared.isPresent()
                        ? " The slots' CPUs and memory fit %s=%s, a share that applies to GPUs too and is rounded down."
                                .formatted(name, kind.share())
                        : " The usual cause is a share such as %s=95%%, which applies to GPUs too and is rounded down, or a count or constraint after gpus=."
                                .formatted(name);
        report(
                Severity.errorIf(machine.isWhole()),
                loss(lost, machine.gpus())
                        + (machine.isWhole()
                                ? ""
                                : " That holds unless the host has slots that this excerpt leaves"
                                        + " out.")
                        + cause
                        + which,
                shared.isPresent()
                        ? "where condor_config_val -v %s says it is set, write:\n  %s = %s, %s"
                                .formatted(name, name, kind.share(), gpus)
                        : "where condor_config_val -v %s says it is set, put %s in its list"
                                .formatted(name, gpus));
    }

    private static String loss(long lost, long total) {
        return "%d of %s %s detected but in no slot, so no job can get %s."
                .formatted(
                        lost,
                        Words.count(total, "GPU"),
                        lost == 1 ? "is" : "are",
                        lost == 1 ? "it" : "them");
    }

    private String named(List<String> lost) {
        return " Left out: " + described(lost) + ".";
    }

    /** The order in which cards are handed out has changed between versions. */
    private String predicted(int lost) {
        List<String> last = ids.subList(ids.size() - lost, ids.size());
        List<String> lastSorted = ids.stream().sorted().skip(ids.size() - lost).toList();
        return new HashSet<>(last).equals(new HashSet<>(lastSorted))
                ? named(last)
                : " HTCondor 25 leaves out %s; version 23 leaves out %s."
                        .formatted(described(last), described(lastSorted));
    }

    private String described(List<String> some) {
        List<String> words = new ArrayList<>();
        for (String id : new LinkedHashSet<>(some)) {
            Device card = cards.get(id);
            boolean isPart = Collections.frequency(some, id) < Collections.frequency(ids, id);
            words.add(
                    (isPart ? "part of " : "")
                            + id
                            + (card == null || card.label().isEmpty()
                                    ? ""
                                    : " (" + card.label() + ")"));
        }
        return Words.some(words, MAX_NAMED, "and");
    }

    private void report(Severity severity, String message, String fix) {
        findings.add(
                severity,
                List.of(host.name()),
                message,
                List.of(new Fix.Advice(fix), new Fix.Advice(RESTART)));
    }
}
