package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.DeclaredDevices;
import dev.berth.formats.slurm.config.GresCount;
import dev.berth.formats.slurm.config.GresLine;
import dev.berth.formats.slurm.config.NodeLine;
import dev.berth.formats.slurm.config.SlurmGpus;
import dev.berth.formats.slurm.config.SlurmHost;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts that disagree between slurm.conf, gres.conf, scontrol and the hardware. */
final class CountChecks {
    private static final String DRAINS = "Slurm drains a node that has fewer than it declares.";

    private CountChecks() {}

    static void run(Examination exam) {
        if (exam.detected.filter(Detected::listsAllGpus).isPresent()) {
            againstHardware(exam);
        }
        files(exam);
        Set<String> names = new LinkedHashSet<>();
        exam.host.gres().forEach(entry -> names.add(entry.name()));
        exam.host.lines().forEach(line -> names.add(line.name()));
        for (String name : names) {
            if (exam.host.node().isPresent() && !GresCount.isShare(name)) {
                againstGresFile(exam, name);
            }
        }
        exam.host
                .declared()
                .ifPresent(
                        declared ->
                                exam.host
                                        .reported()
                                        .ifPresent(
                                                reported ->
                                                        againstReport(exam, declared, reported)));
    }

    /** What gres.conf lists of a resource, type by type. */
    static List<GresCount> listed(SlurmHost host, String name) {
        Map<String, Long> counts = new LinkedHashMap<>();
        host.lines(name)
                .forEach(
                        line -> counts.merge(line.type(), DeclaredDevices.pieces(line), Long::sum));
        return counts.entrySet().stream()
                .map(each -> new GresCount(name, each.getKey(), each.getValue()))
                .toList();
    }

    private static Map<String, Long> tally(List<GresCount> entries, String name, boolean byType) {
        Map<String, Long> counts = new HashMap<>();
        for (GresCount entry : entries) {
            if (entry.name().equals(name) && entry.count() > 0) {
                counts.merge(
                        byType ? entry.type().toLowerCase(Locale.ROOT) : "",
                        entry.count(),
                        Long::sum);
            }
        }
        return counts;
    }

    private static boolean exceeds(Map<String, Long> one, Map<String, Long> other) {
        return one.entrySet().stream()
                .anyMatch(each -> each.getValue() > other.getOrDefault(each.getKey(), 0L));
    }

    private static String print(List<GresCount> entries, String name) {
        List<GresCount> own = entries.stream().filter(entry -> entry.name().equals(name)).toList();
        return own.isEmpty() ? "no " + name : GresCount.print(own);
    }

    private static void againstGresFile(Examination exam, String name) {
        SlurmHost host = exam.host;
        boolean isGpu = name.equals(Device.GPU);
        List<GresCount> listed = listed(host, name);
        if (listed.isEmpty() && !(isGpu && exam.cluster.hasGresFile())) {
            return;
        }
        // Slurm ignores the types in gres.conf if Gres= has none.
        boolean byType =
                host.gres().stream()
                        .anyMatch(entry -> entry.name().equals(name) && !entry.type().isEmpty());
        boolean lacks =
                exceeds(tally(host.gres(), name, byType), tally(listed, name, byType))
                        && !(isGpu && host.autoDetect());
        boolean hasMore = exceeds(tally(listed, name, byType), tally(host.gres(), name, byType));
        if (!lacks && !hasMore) {
            return;
        }
        exam.recounted.add(name);
        List<Card> untyped =
                exam.cards.stream()
                        .filter(
                                card ->
                                        isGpu
                                                && card.declared
                                                        .line()
                                                        .filter(
                                                                line ->
                                                                        !line.type()
                                                                                .equalsIgnoreCase(
                                                                                        card.type))
                                                        .isPresent())
                        .toList();
        exam.report(
                Severity.ERROR,
                "Gres= declares %s, but gres.conf lists %s. %s"
                        .formatted(
                                print(host.gres(), name),
                                print(listed, name),
                                lacks
                                        ? DRAINS
                                        : "Slurm gives no job the devices that Gres= does not"
                                                + " count."),
                List.of(
                        exam::nodeLine,
                        () -> exam.gpuLines(untyped),
                        () -> isGpu && lacks ? missingLines(exam) : List.of()));
    }

    private static List<Fix> missingLines(Examination exam) {
        Set<String> taken = new HashSet<>();
        exam.cards.forEach(card -> taken.add(card.file));
        Iterator<String> free =
                IntStream.range(0, 2 * Hardware.MAX_GPUS)
                        .mapToObj(number -> "/dev/nvidia" + number)
                        .filter(file -> !taken.contains(file))
                        .iterator();
        Map<String, List<String>> files = new LinkedHashMap<>();
        for (Card card : exam.present()) {
            if (card.declared.line().isEmpty()) {
                files.computeIfAbsent(card.type, _ -> new ArrayList<>())
                        .add(card.real.map(exam.gpus::file).orElseGet(free::next));
            }
        }
        return addLines(exam, files, exam.detected.isPresent() ? "" : ", if these are the files");
    }

    private static List<Fix> addLines(
            Examination exam, Map<String, List<String>> filesByType, String doubt) {
        StringBuilder lines = new StringBuilder();
        filesByType.forEach(
                (type, files) ->
                        lines.append(
                                exam.newLine(
                                        files.contains("")
                                                ? "AutoDetect="
                                                        + (exam.gpus.all().stream()
                                                                        .anyMatch(SlurmGpus::isAmd)
                                                                ? "rsmi"
                                                                : "nvml")
                                                : "Name=gpu"
                                                        + (type.isEmpty() ? "" : " Type=" + type)
                                                        + " File="
                                                        + HostLists.compress(files))));
        return lines.isEmpty()
                ? List.of()
                : List.of(new Fix.Advice("gres.conf: add" + doubt + ":" + lines));
    }

    private static void againstHardware(Examination exam) {
        // Most listings of GPUs leave out their slices, and show the sliced cards instead.
        if (exam.cards.stream().anyMatch(card -> card.declared.isSlice())
                && exam.gpus.all().stream().noneMatch(Device::onlyByType)) {
            return;
        }
        List<Card> absent = exam.cards.stream().filter(card -> card.real.isEmpty()).toList();
        absent.forEach(card -> card.isAbsent = true);
        String counts =
                "%s declared and %d detected"
                        .formatted(Words.count(exam.cards.size(), "GPU"), exam.gpus.all().size());
        if (!absent.isEmpty()) {
            exam.recounted.add(Device.GPU);
            List<Card> filed = absent.stream().filter(card -> !card.file.isEmpty()).toList();
            exam.report(
                    Severity.ERROR,
                    counts
                            + (filed.isEmpty() ? "" : "; there is no card at " + Card.labels(filed))
                            + ". "
                            + DRAINS
                            + " Unless a card has failed, remove the declaration.",
                    List.of(() -> exam.gpuLines(absent), exam::nodeLine));
        }
        if (exam.host.node().isEmpty() && exam.host.autoDetect()) {
            return;
        }
        exam.undeclared.addAll(exam.gpus.all());
        exam.cards.forEach(card -> card.real.ifPresent(exam.undeclared::remove));
        if (!exam.undeclared.isEmpty()) {
            exam.recounted.add(Device.GPU);
            List<String> labels =
                    exam.undeclared.stream()
                            .map(
                                    gpu ->
                                            gpu.name()
                                                    + (gpu.label().isEmpty()
                                                            ? ""
                                                            : " (" + gpu.label() + ")"))
                            .toList();
            exam.report(
                    Severity.ERROR,
                    counts + ". No job can get " + Words.some(labels, 4, "or") + ".",
                    List.of(
                            exam::nodeLine,
                            () -> exam.host.autoDetect() ? List.of() : undeclaredLines(exam)));
        }
    }

    private static List<Fix> undeclaredLines(Examination exam) {
        Map<String, List<String>> files = new LinkedHashMap<>();
        exam.undeclared.forEach(
                gpu ->
                        files.computeIfAbsent(exam.typeFor(gpu), _ -> new ArrayList<>())
                                .add(exam.gpus.file(gpu)));
        return addLines(exam, files, "");
    }

    private static void files(Examination exam) {
        Set<String> seen = new HashSet<>();
        for (GresLine line : exam.host.lines()) {
            if (GresCount.isShare(line.name())) {
                continue;
            }
            Supplier<List<Fix>> rewritten =
                    () ->
                            line.name().equals(Device.GPU)
                                    ? exam.gpuLine(line)
                                    : List.of(
                                            new Fix.Rewrite(
                                                    line.statement(),
                                                    List.of(line.statement().without("Count"))));
            if (!line.files().isEmpty() && line.count() != line.files().size()) {
                exam.report(
                        Severity.ERROR,
                        "Count=%d stands beside %s, so slurmd does not start."
                                .formatted(
                                        line.count(),
                                        Words.count(line.files().size(), "device file")),
                        List.of(rewritten));
            }
            List<String> again =
                    line.files().stream().filter(file -> !seen.add(line.name() + file)).toList();
            if (!again.isEmpty()) {
                exam.report(
                        Severity.ERROR,
                        "gres.conf lists "
                                + HostLists.compress(again)
                                + " twice, so one device would be counted as two.",
                        List.of(rewritten, exam::nodeLine));
            }
        }
        List<Card> fileless =
                exam.present().stream()
                        .filter(
                                card ->
                                        card.file.isEmpty()
                                                && card.declared.line().isPresent()
                                                && !exam.host.autoDetect())
                        .toList();
        fileless.forEach(
                card ->
                        card.file =
                                card.real
                                        .map(exam.gpus::file)
                                        .orElse("/dev/nvidia" + exam.cards.indexOf(card)));
        exam.reportOn(
                fileless,
                Severity.ERROR,
                "A GPU line has no File=, and AutoDetect is off. Slurm ignores GPUs that have no"
                        + " device file.");
    }

    private static void againstReport(Examination exam, NodeLine declared, NodeLine reported) {
        Stream.concat(declared.gres().stream(), reported.gres().stream())
                .map(GresCount::name)
                .distinct()
                .filter(
                        name ->
                                GresCount.total(declared.gres(), name)
                                        != GresCount.total(reported.gres(), name))
                .forEach(
                        name ->
                                exam.report(
                                        Severity.ERROR,
                                        "Gres= declares %s, but scontrol shows %s. Slurm is not running on this slurm.conf, or did not find the devices."
                                                .formatted(
                                                        print(declared.gres(), name),
                                                        print(reported.gres(), name)),
                                        List.of(
                                                () ->
                                                        List.of(
                                                                new Fix.Advice(
                                                                        declared.statement().place()
                                                                                + ": restart"
                                                                                + " slurmctld and"
                                                                                + " slurmd if this"
                                                                                + " line is right,"
                                                                                + " or else write"
                                                                                + " Gres="
                                                                                + GresCount.print(
                                                                                        reported
                                                                                                .gres()))))));
    }
}
