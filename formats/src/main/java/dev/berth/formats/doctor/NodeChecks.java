package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.GresCount;
import dev.berth.formats.slurm.config.NodeLine;
import dev.berth.formats.slurm.config.Shape;
import dev.berth.formats.slurm.config.Statement;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's memory and processors, and whether its resources are switched on. */
final class NodeChecks {
    /** Sites declare a little less memory than there is, on purpose. */
    private static final double FAIR_PART_OF_MEMORY = 0.8;

    private NodeChecks() {}

    static void run(Examination exam) {
        exam.host
                .node()
                .ifPresent(
                        node -> {
                            memory(exam, node);
                            processors(exam, node);
                        });
        exam.cluster.gresTypes().ifPresent(line -> gresTypes(exam, line));
    }

    private static void memory(Examination exam, NodeLine node) {
        long real = exam.detected.map(found -> found.hardware().memoryMib().orElse(0)).orElse(0L);
        long declared = node.memoryMib();
        String right = Long.toString(real);
        if (declared == 0) {
            if (real > 0) {
                exam.corrections.put("RealMemory", right);
            }
            exam.report(
                    Severity.WARNING,
                    "There is no RealMemory=, so Slurm believes that the node has 1 MiB and refuses"
                            + " jobs that ask for memory."
                            + (real > 0 ? "" : " slurmd -C prints the amount."),
                    List.of(
                            () ->
                                    exam.nodeLine(
                                            real > 0 ? Map.of() : Map.of("RealMemory", "<MiB>"))));
        } else if (real > 0 && (declared > real || declared < real * FAIR_PART_OF_MEMORY)) {
            exam.corrections.put("RealMemory", right);
            exam.reportOnNode(
                    Severity.errorIf(declared > real),
                    "RealMemory=%d, but the host has %d MiB. %s"
                            .formatted(
                                    declared,
                                    real,
                                    declared > real
                                            ? "Slurm drains it for low memory."
                                            : "No job can use the rest."));
        } else if (node.systemMemoryMib() >= declared) {
            exam.corrections.put("MemSpecLimit", "");
            exam.reportOnNode(
                    Severity.ERROR,
                    "MemSpecLimit= keeps all of RealMemory=, and leaves jobs none.");
        }
    }

    private static void processors(Examination exam, NodeLine node) {
        Optional<Shape> real =
                exam.detected
                        .filter(Detected::hasRealCores)
                        .map(found -> Shape.of(found.hardware().cores()));
        if (node.shape().isEmpty()) {
            real.ifPresent(shape -> correct(exam, shape));
            exam.report(
                    Severity.WARNING,
                    "No CPUs or cores are declared, so Slurm uses one CPU. slurmd -C prints what"
                            + " there is.",
                    List.of(
                            () ->
                                    exam.nodeLine(
                                            real.isPresent()
                                                    ? Map.of()
                                                    : Map.of("CPUs", "<count>"))));
            return;
        }
        Shape shape = node.shape().get();
        if (real.isPresent() && differ(shape, real.get())) {
            correct(exam, real.get());
            boolean isTooMany = shape.cores() * shape.threads() > real.get().cpus();
            exam.reportOnNode(
                    Severity.errorIf(isTooMany),
                    "Sockets, cores and threads are declared as %s, but the host has %s. %s"
                            .formatted(
                                    print(shape),
                                    print(real.get()),
                                    isTooMany
                                            ? "Slurm drains it."
                                            : "Slurm leaves CPUs unused, or binds tasks to the"
                                                    + " wrong ones."));
        } else if (!shape.addsUp()) {
            int threads = shape.cores() * shape.threads();
            exam.corrections.put("Procs", "");
            exam.corrections.put("CPUs", Integer.toString(threads));
            exam.reportOnNode(
                    Severity.WARNING,
                    "CPUs=%d is neither the %d cores nor the %d threads of %s, so Slurm does not use it."
                            .formatted(shape.cpus(), shape.cores(), threads, print(shape)));
        }
    }

    private static boolean differ(Shape declared, Shape real) {
        return declared.isLaidOut()
                ? !print(declared).equals(print(real))
                : declared.cpus() != real.cpus() && declared.cpus() != real.cores();
    }

    private static String print(Shape shape) {
        return shape.sockets() + "x" + shape.coresPerSocket() + "x" + shape.threads();
    }

    private static void correct(Examination exam, Shape shape) {
        List.of("Boards", "SocketsPerBoard", "Procs").forEach(key -> exam.corrections.put(key, ""));
        exam.corrections.put("CPUs", Integer.toString(shape.cpus()));
        exam.corrections.put("Sockets", Integer.toString(shape.sockets()));
        exam.corrections.put("CoresPerSocket", Integer.toString(shape.coresPerSocket()));
        exam.corrections.put("ThreadsPerCore", Integer.toString(shape.threads()));
    }

    private static void gresTypes(Examination exam, Statement line) {
        List<String> known =
                Stream.of(line.value("GresTypes").orElse("").toLowerCase(Locale.ROOT).split(","))
                        .filter(name -> !name.isEmpty())
                        .toList();
        List<String> missing =
                exam.host.gres().stream()
                        .map(GresCount::name)
                        .distinct()
                        .filter(name -> !known.contains(name))
                        .toList();
        if (!missing.isEmpty()) {
            String all =
                    Stream.concat(known.stream(), missing.stream())
                            .collect(Collectors.joining(","));
            exam.report(
                    Severity.ERROR,
                    "GresTypes= does not list "
                            + Words.some(missing, 4, "or")
                            + ", so no job can ask for it.",
                    List.of(
                            () ->
                                    List.of(
                                            new Fix.Rewrite(
                                                    line, List.of(line.with("GresTypes", all))))));
        }
    }
}
