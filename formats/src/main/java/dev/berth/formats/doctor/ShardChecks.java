package dev.berth.formats.doctor;

import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.GresCount;
import dev.berth.formats.slurm.config.GresLine;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Device;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Shards and MPS shares that do not add up, or do not follow the cards' memory. */
final class ShardChecks {
    /** Cards of one nominal size differ a little, and counts are whole. */
    private static final double TOLERANCE = 1.1;

    private ShardChecks() {}

    static void run(Examination exam) {
        String name = exam.shareName();
        List<GresLine> lines = exam.host.lines(name);
        long declared = GresCount.total(exam.host.gres(), name);
        long listed = lines.stream().mapToLong(GresLine::count).sum();
        if (declared + listed == 0) {
            return;
        }
        if (exam.cards.isEmpty()) {
            if (exam.host.node().isPresent()) {
                exam.recounted.add(name);
                exam.reportOnNode(
                        Severity.ERROR,
                        name
                                + " is declared on a node with no GPU, so there is nothing to share"
                                + " out.");
            }
            return;
        }
        lines.forEach(line -> strayFiles(exam, line));
        if (exam.host.node().isPresent() && !lines.isEmpty() && declared != listed) {
            exam.recounted.add(name);
            exam.reportOnNode(
                    Severity.ERROR,
                    "Gres= declares %s:%d, but the lines of gres.conf add up to %d. %s"
                            .formatted(
                                    name,
                                    declared,
                                    listed,
                                    declared > listed
                                            ? "Slurm drains a node that has fewer than it declares."
                                            : "Some cards get fewer than their lines say."));
        }
        if (name.equals(GresCount.SHARD)) {
            againstMemory(exam, lines);
        }
    }

    private static void strayFiles(Examination exam, GresLine line) {
        List<String> stray =
                line.files().stream()
                        .filter(
                                file ->
                                        exam.cards.stream()
                                                .noneMatch(
                                                        card -> card.declared.file().equals(file)))
                        .toList();
        if (!stray.isEmpty()
                && exam.cards.stream().noneMatch(card -> card.declared.file().isEmpty())) {
            exam.recounted.add(line.name());
            exam.report(
                    Severity.ERROR,
                    "A %s line names %s, which no GPU line does, so no job can get those shares."
                            .formatted(line.name(), HostLists.compress(stray)),
                    List.of(() -> List.of(rewrite(exam, line)), exam::nodeLine));
        }
    }

    private static long memory(Card card) {
        return card.real.map(Device::memoryMib).orElse(0L);
    }

    private static void againstMemory(Examination exam, List<GresLine> lines) {
        List<Card> shared =
                exam.present().stream()
                        .filter(card -> card.shards > 0 && memory(card) > 0)
                        .toList();
        Map<Long, Integer> votes = new LinkedHashMap<>();
        shared.forEach(
                card -> votes.merge(Math.max(1, memory(card) / card.shards), 1, Integer::sum));
        if (votes.size() < 2) {
            return;
        }
        long least = Collections.min(votes.keySet());
        long most = Collections.max(votes.keySet());
        long usual = Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
        List<Card> odd = shared.stream().filter(card -> card.shards != fair(card, usual)).toList();
        if (most <= least * TOLERANCE || odd.isEmpty()) {
            return;
        }
        for (Card card : shared) {
            card.shards = fair(card, usual);
            card.file = card.file.isEmpty() ? card.real.map(exam.gpus::file).orElse("") : card.file;
        }
        exam.recounted.add(GresCount.SHARD);
        List<GresLine> changed =
                lines.stream()
                        .filter(
                                line ->
                                        line.files().isEmpty()
                                                || odd.stream()
                                                        .anyMatch(
                                                                card ->
                                                                        line.files()
                                                                                .contains(
                                                                                        card.file)))
                        .toList();
        exam.report(
                Severity.WARNING,
                "Shards do not follow the cards' memory: one is %d MiB on some cards and %d MiB on others. A job that fits on one card overfills another."
                        .formatted(least, most),
                List.of(
                        () ->
                                changed.isEmpty()
                                        ? List.of(newLines(exam, shared))
                                        : changed.stream()
                                                .map(line -> rewrite(exam, line))
                                                .toList(),
                        exam::nodeLine));
    }

    private static long fair(Card card, long mibPerShard) {
        return Math.max(1, Math.round((double) memory(card) / mibPerShard));
    }

    private static Fix newLines(Examination exam, List<Card> cards) {
        return new Fix.Advice(
                cards.stream()
                        .map(
                                card ->
                                        exam.newLine(
                                                "Name=shard Count="
                                                        + card.shards
                                                        + " File="
                                                        + card.file))
                        .collect(Collectors.joining("", "gres.conf: add:", "")));
    }

    private static Fix rewrite(Examination exam, GresLine line) {
        return new Fix.Rewrite(
                line.statement(),
                exam.present().stream()
                        .filter(
                                card ->
                                        card.shards > 0
                                                && (line.files().isEmpty()
                                                        || line.files().contains(card.file)))
                        .map(
                                card ->
                                        line.statement()
                                                .without("MultipleFiles")
                                                .with("Count", card.shards)
                                                .with("File", card.file))
                        .toList());
    }
}
