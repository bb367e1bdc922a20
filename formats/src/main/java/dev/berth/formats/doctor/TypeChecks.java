package dev.berth.formats.doctor;

import dev.berth.formats.answer.Words;
import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.GresCount;
import dev.berth.formats.slurm.config.SlurmGpus;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Types that do not match their cards, and the misnumbering that types can cause. */
final class TypeChecks {
    private record Mismatch(String type, String model, String name) {}

    private TypeChecks() {}

    static void run(Examination exam) {
        String moves = moves(exam.cards);
        Map<Mismatch, List<Card>> mismatches = new LinkedHashMap<>();
        for (Card card : exam.cards) {
            card.real
                    .filter(gpu -> !SlurmGpus.matches(card.type, gpu))
                    .ifPresent(
                            gpu -> {
                                mismatches
                                        .computeIfAbsent(
                                                new Mismatch(
                                                        card.type,
                                                        gpu.model(),
                                                        SlurmGpus.name(gpu)),
                                                _ -> new ArrayList<>())
                                        .add(card);
                                card.type = rightType(exam, gpu);
                            });
        }
        mismatches.forEach((mismatch, cards) -> mismatch(exam, mismatch, cards, moves));
        boolean isShared = exam.cards.stream().anyMatch(card -> card.shards > 0);
        if (isShared && !moves.isEmpty() && !exam.host.autoDetect()) {
            exam.cards.forEach(card -> card.type = "");
            exam.recounted.add(Device.GPU);
            exam.recounted.add(exam.shareName());
            exam.report(
                    Severity.ERROR,
                    "Cards of one type are not neighbours, and they are shared out. "
                            + moves
                            + " Without types they keep their order.",
                    List.of(() -> exam.gpuLines(exam.cards), exam::nodeLine));
        }
    }

    /** The type that another card of the model rightly has, or else a new one. */
    private static String rightType(Examination exam, Device gpu) {
        return exam.cards.stream()
                .filter(
                        card ->
                                card.real
                                        .filter(real -> real.model().equals(gpu.model()))
                                        .isPresent())
                .map(card -> card.type)
                .filter(type -> SlurmGpus.matches(type, gpu))
                .findFirst()
                .orElse(SlurmGpus.type(gpu));
    }

    private static void mismatch(
            Examination exam, Mismatch mismatch, List<Card> cards, String moves) {
        boolean isCompared = exam.host.autoDetect() || exam.host.lines(Device.GPU).isEmpty();
        boolean namesAnother =
                exam.gpus.all().stream().anyMatch(gpu -> SlurmGpus.matches(mismatch.type, gpu));
        String effect =
                isCompared
                        ? "Under AutoDetect, Slurm does not recognise the card, and what it"
                                + " detected of it is lost. "
                                + moves
                        : namesAnother
                                ? "Jobs that ask for that type get another model."
                                : "With AutoDetect off the type is only a label; with it on, Slurm"
                                        + " would not recognise the card.";
        exam.recounted.add(Device.GPU);
        if (exam.host.gres().stream()
                .anyMatch(entry -> GresCount.isShare(entry.name()) && !entry.type().isEmpty())) {
            exam.recounted.add(exam.shareName());
        }
        exam.report(
                Severity.errorIf(isCompared || namesAnother),
                "Type %s does not match the %s (%s): Slurm wants a part of the name %s. %s"
                        .formatted(
                                mismatch.type,
                                mismatch.model,
                                Card.labels(cards),
                                mismatch.name,
                                effect)
                        .strip(),
                List.of(() -> exam.gpuLines(cards), exam::nodeLine));
    }

    /** What gathering by type does to these cards; empty if it moves none. */
    private static String moves(List<Card> cards) {
        if (cards.stream().anyMatch(card -> card.file.isEmpty() || card.declared.isSlice())) {
            return "";
        }
        List<Integer> order =
                SlurmGpus.gathered(
                        cards.stream().map(card -> card.type.toLowerCase(Locale.ROOT)).toList());
        List<String> moves = new ArrayList<>();
        String overfill = "";
        for (int at = 0; at < order.size(); at++) {
            Card booked = cards.get(order.get(at));
            Card used = cards.get(at);
            if (order.get(at) != at) {
                moves.add("jobs booked on " + booked.file + " run on " + used.file);
            }
            if (booked.shards > used.shards && overfill.isEmpty()) {
                overfill =
                        " That puts %d shards on a card of %d."
                                .formatted(booked.shards, used.shards);
            }
        }
        return moves.isEmpty()
                ? ""
                : "Slurm 22.05 gathers the cards by type and takes a card's new position for its"
                        + " number, so "
                        + Words.some(moves, 2, "and")
                        + "."
                        + overfill;
    }
}
