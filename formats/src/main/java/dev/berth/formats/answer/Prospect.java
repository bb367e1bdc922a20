package dev.berth.formats.answer;

import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.ledger.Claim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** When a request that must wait would start. */
final class Prospect {
    private static final int MAX_NAMED = 3;

    private Prospect() {}

    static List<String> sentences(Assessment assessment, Timeline timeline, boolean fitsIfShorter) {
        List<String> sentences = new ArrayList<>();
        if (fitsIfShorter
                || (!assessment.holders().isEmpty()
                        && assessment.holders().stream().allMatch(timeline::isBooking))) {
            sentences.add(
                    "What it needs is free now, but is booked before the job would have to end.");
        }
        assessment
                .plan()
                .ifPresent(
                        plan ->
                                sentences.add(
                                        plan.isDated()
                                                ? "It is planned to start "
                                                        + timeline.start(plan)
                                                        + ", or sooner if work ends early."
                                                : "It has no planned start: "
                                                        + awaited(assessment, plan, timeline)
                                                        + "."));
        return sentences;
    }

    private static String awaited(Assessment assessment, Claim plan, Timeline timeline) {
        List<Claim> endless =
                assessment.holders().stream()
                        .filter(claim -> claim.end().isEmpty() || timeline.isInDoubt(claim))
                        .toList();
        List<Claim> there =
                endless.stream()
                        .filter(
                                claim ->
                                        !Collections.disjoint(
                                                claim.placement().hostNames(),
                                                plan.placement().hostNames()))
                        .toList();
        List<Claim> named = there.isEmpty() ? endless : there;
        if (named.isEmpty()) {
            return "it is behind a job that waits for one with no time limit";
        }
        return "it waits for "
                + Words.some(
                        named.stream().map(claim -> claim.holder().label()).toList(),
                        MAX_NAMED,
                        "and")
                + (named.stream().anyMatch(timeline::isInDoubt)
                        ? ", whose end is unknown"
                        : named.size() == 1
                                ? ", which has no time limit"
                                : ", which have no time limit");
    }
}
