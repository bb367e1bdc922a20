package dev.berth.portal.pages;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.PastedRequest;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The allocator's answer, in the words of {@code berth place} and {@code berth why}.
 *
 * @param conflict the flags that cannot all be had; empty if there are none
 * @param placed where it would go now, or is planned to
 */
public record AnswerView(
        JobTable.Badge verdict,
        boolean canFit,
        String headline,
        List<String> details,
        String conflict,
        List<Option> options,
        Optional<PlacedView> placed) {
    /** A nearby request that does better. */
    public record Option(JobTable.Badge verdict, String change, String flags) {
        public String link() {
            return "/fit?request=" + Visitor.encode(flags);
        }
    }

    /**
     * {@code terms} are the flags beyond the request, such as the time limit, which suggestions
     * keep.
     */
    static AnswerView of(
            Visitor visitor, Assessment assessment, Optional<Duration> shorterTime, String terms) {
        AnswerText text = new AnswerText(assessment, List.of(), visitor.zone(), shorterTime);
        List<Option> options = new ArrayList<>();
        text.shorterFlag()
                .ifPresent(
                        flag ->
                                options.add(
                                        option(
                                                Verdict.NOW,
                                                "a shorter time limit",
                                                RequestFlags.print(assessment.request())
                                                        + " "
                                                        + terms
                                                        + " "
                                                        + flag)));
        Optional<Explanation> explanation = assessment.answer().explanation();
        for (Suggestion suggestion : explanation.map(Explanation::suggestions).orElse(List.of())) {
            options.add(
                    option(
                            suggestion.verdict(),
                            AnswerText.change(suggestion),
                            RequestFlags.print(suggestion) + " " + terms));
        }
        return new AnswerView(
                badge(assessment.answer().verdict()),
                assessment.answer().verdict() != Verdict.NEVER,
                text.headline(),
                Stream.concat(text.details().stream(), text.notes().stream()).toList(),
                explanation.map(known -> RequestFlags.print(known.conflict())).orElse(""),
                options,
                assessment
                        .answer()
                        .placement()
                        .map(
                                placement ->
                                        PlacedView.of(
                                                visitor, "What it would get", placement, false))
                        .or(
                                () ->
                                        assessment
                                                .plan()
                                                .filter(Claim::isDated)
                                                .map(
                                                        plan ->
                                                                PlacedView.of(
                                                                        visitor,
                                                                        "What it is planned to get,"
                                                                                + " "
                                                                                + visitor.moment(
                                                                                        plan
                                                                                                .start()),
                                                                        plan.placement(),
                                                                        false))));
    }

    private static Option option(Verdict verdict, String change, String flags) {
        return new Option(badge(verdict), change, PastedRequest.read(flags).flags());
    }

    private static JobTable.Badge badge(Verdict verdict) {
        return switch (verdict) {
            case NOW -> new JobTable.Badge("Fits now", "good");
            case LATER -> new JobTable.Badge("Fits later", "wait");
            case NEVER -> new JobTable.Badge("Never fits", "bad");
            case INVALID -> new JobTable.Badge("Not a valid request", "plain");
            case UNKNOWN -> new JobTable.Badge("Unknown", "plain");
        };
    }
}
