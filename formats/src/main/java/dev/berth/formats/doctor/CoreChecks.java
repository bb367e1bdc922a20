package dev.berth.formats.doctor;

import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.CoreNumbers;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Cores= that is wrong, missing, or in the kernel's numbers. */
final class CoreChecks {
    private record Fault(Severity severity, String before, String after) {}

    private static final String UNBOUND =
            ", and AutoDetect is off, so Slurm may give a job cores on another socket than its"
                    + " GPU.";

    private final Examination exam;
    private final CoreNumbers numbers;
    private final int cpus;
    private final IdSet everyCore;
    private final Map<Fault, List<Card>> faults = new LinkedHashMap<>();

    /** Cards with no Cores=, whose right value no file gives. */
    private final List<Card> unplaced = new ArrayList<>();

    private CoreChecks(Examination exam, List<Core> cores) {
        this.exam = exam;
        numbers = new CoreNumbers(cores);
        cpus = cores.stream().mapToInt(core -> core.cpus().size()).sum();
        everyCore = IdSet.range(0, cores.size() - 1);
    }

    static void run(Examination exam) {
        if (exam.host.lines(Device.GPU).isEmpty()) {
            return;
        }
        exam.detected
                .filter(Detected::hasRealCores)
                .map(found -> found.hardware().cores())
                .or(
                        () ->
                                exam.host
                                        .shape()
                                        .map(
                                                shape ->
                                                        exam.mergedCores.size() == shape.cores()
                                                                ? exam.mergedCores
                                                                : shape.usualCores()))
                .ifPresent(cores -> new CoreChecks(exam, cores).run());
    }

    private void run() {
        for (Card card : exam.present()) {
            card.declared.line().ifPresent(line -> check(card, line.cores()));
        }
        faults.forEach(
                (fault, cards) ->
                        exam.reportOn(
                                cards,
                                fault.severity,
                                fault.before + Card.labels(cards) + fault.after));
        if (!unplaced.isEmpty()) {
            exam.report(
                    Severity.WARNING,
                    "There is no Cores= for a GPU"
                            + UNBOUND
                            + " Add the output of nvidia-smi topo -m for the values.",
                    List.of(() -> exam.gpuLines(unplaced, Map.of("Cores", "<cores>"))));
        }
    }

    private void check(Card card, IdSet declared) {
        IdSet real = numbers.coresOf(card.real.map(Device::cpus).orElse(IdSet.EMPTY));
        if (declared.isEmpty()) {
            missing(card, real);
        } else if (!numbers.covers(declared)) {
            pastTheEnd(card, declared, real);
        } else if (real.isEmpty() || real.equals(everyCore)) {
            if (!numbers.wholeSockets(declared).equals(declared)) {
                note(
                        card,
                        numbers.wholeSockets(declared),
                        Severity.WARNING,
                        "Cores= for ",
                        " is only part of a socket. Slurm binds by socket, and bound jobs cannot"
                                + " use the rest of it.");
            }
        } else if (!declared.equals(real) && !declared.equals(numbers.wholeSockets(real))) {
            wrong(card, declared, real);
        }
    }

    private void missing(Card card, IdSet real) {
        boolean matters =
                !numbers.wholeSockets(real.isEmpty() ? IdSet.of(0) : real).equals(everyCore);
        if (!matters || exam.host.autoDetect()) {
            return;
        }
        if (real.isEmpty()) {
            unplaced.add(card);
        } else {
            note(
                    card,
                    numbers.wholeSockets(real),
                    Severity.WARNING,
                    "There is no Cores= for ",
                    UNBOUND);
        }
    }

    private void pastTheEnd(Card card, IdSet declared, IdSet real) {
        boolean areThreads = declared.next(cpus) < 0;
        IdSet meant = areThreads ? numbers.coresOf(declared) : declared.intersection(everyCore);
        if (areThreads && meant.equals(everyCore) && declared.size() < cpus) {
            // One unbroken run past the cores comes from counting a core's threads together.
            meant = IdSet.of(declared.stream().map(cpu -> cpu * numbers.count() / cpus).toArray());
        }
        note(
                card,
                numbers.wholeSockets(real.isEmpty() ? meant : real),
                Severity.ERROR,
                "Cores=" + declared + " for ",
                (areThreads ? " gives thread numbers" : " goes past the last core")
                        + ": Slurm counts only cores, 0-"
                        + (numbers.count() - 1)
                        + ", socket by socket. It rejects the value, and the card loses its binding"
                        + " or the node is drained.");
    }

    private void wrong(Card card, IdSet declared, IdSet real) {
        boolean isPart = numbers.wholeSockets(real).containsAll(declared);
        boolean areKernels = !isPart && numbers.coresOf(declared).equals(real);
        note(
                card,
                exam.host.autoDetect() ? real : numbers.wholeSockets(real),
                Severity.errorIf(!isPart || exam.host.autoDetect()),
                "Cores=" + declared + " for ",
                (areKernels ? " gives the kernel's CPU numbers" : " is wrong")
                        + ": in Slurm's numbering the card is beside cores "
                        + real
                        + ". "
                        + (exam.host.autoDetect()
                                ? "Slurm drains a node whose Cores= differs from what it detects."
                                : isPart
                                        ? "Bound jobs cannot use all the cores that they could."
                                        : "Slurm binds jobs to cores that are far from their"
                                                + " GPU."));
    }

    private void note(Card card, IdSet right, Severity severity, String before, String after) {
        card.corrections.put("CPUs", "");
        card.corrections.put("Cores", right.toString());
        faults.computeIfAbsent(new Fault(severity, before, after), _ -> new ArrayList<>())
                .add(card);
    }
}
