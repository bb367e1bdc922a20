package dev.berth.formats.doctor;

import dev.berth.formats.doctor.Finding.Severity;
import dev.berth.formats.slurm.config.GresLine;
import dev.berth.formats.slurm.config.SlurmGpus;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Links= that is malformed, wrong or missing. */
final class LinkChecks {
    private LinkChecks() {}

    static void run(Examination exam) {
        List<Card> cards =
                exam.present().stream().filter(card -> card.declared.line().isPresent()).toList();
        if (cards.stream().anyMatch(card -> card.declared.isSlice())) {
            return;
        }
        boolean isWiringKnown =
                exam.detected.filter(found -> !found.hardware().links().isEmpty()).isPresent();
        Map<String, List<Card>> malformed = new LinkedHashMap<>();
        List<Card> wrong = new ArrayList<>();
        List<Card> missing = new ArrayList<>();
        boolean matters = !exam.host.autoDetect() && exam.gpus.bondSizes().size() > 1;
        for (Card card : cards) {
            List<Integer> declared = card.declared.links();
            List<Integer> real =
                    card.real.filter(_ -> isWiringKnown).map(exam.gpus::links).orElse(List.of());
            String fault = declared.isEmpty() ? "" : malformation(card, exam);
            if (!fault.isEmpty()) {
                malformed.computeIfAbsent(fault, _ -> new ArrayList<>()).add(card);
            } else if (real.isEmpty()
                    || real.equals(declared)
                    || (declared.isEmpty() && !matters)) {
                continue;
            } else {
                (declared.isEmpty() ? missing : wrong).add(card);
            }
            card.corrections.put("Link", "");
            card.corrections.put("Links", SlurmGpus.print(real));
        }
        malformed.forEach(
                (fault, some) ->
                        exam.reportOn(
                                some,
                                Severity.ERROR,
                                "Links= for %s %s, so Slurm cannot choose well-connected cards by it.%s"
                                        .formatted(
                                                Card.labels(some),
                                                fault,
                                                isWiringKnown
                                                        ? ""
                                                        : " Remove it, or add the output of"
                                                                + " nvidia-smi topo -m for the"
                                                                + " values.")));
        exam.reportOn(
                wrong,
                Severity.errorIf(exam.host.autoDetect()),
                "Links= for "
                        + Card.labels(wrong)
                        + " is not how the cards are wired. "
                        + (exam.host.autoDetect()
                                ? "Slurm drains a node whose Links= differs from what it detects."
                                : "Slurm prefers the wrong sets of GPUs."));
        exam.reportOn(
                missing,
                Severity.WARNING,
                "There is no Links= for "
                        + Card.labels(missing)
                        + ", and AutoDetect is off. Some pairs are better linked than others, and"
                        + " Slurm cannot prefer them.");
    }

    /** What is wrong with the row whatever the hardware; empty if nothing is. */
    private static String malformation(Card card, Examination exam) {
        List<Integer> row = card.declared.links();
        if (card.declared.line().orElseThrow().files().size() > 1) {
            return "is on a line with several files";
        }
        if (Collections.frequency(row, GresLine.SELF) != 1) {
            return "does not have exactly one -1, for the card itself";
        }
        // A site may leave cards out, and their columns stay.
        if (row.size() < exam.present().size()) {
            return "has " + row.size() + " numbers for " + exam.present().size() + " cards";
        }
        int here = row.indexOf(GresLine.SELF);
        for (Card other : exam.present()) {
            List<Integer> column = other.declared.links();
            int there = column.indexOf(GresLine.SELF);
            if (other.equals(card) || there < 0 || column.size() != row.size()) {
                continue;
            }
            if (there == here) {
                return "has its -1 where another card has";
            }
            if (!row.get(there).equals(column.get(here))) {
                return "disagrees about the links between two cards";
            }
        }
        return "";
    }
}
