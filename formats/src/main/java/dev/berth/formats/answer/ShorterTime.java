package dev.berth.formats.answer;

import dev.berth.placement.answer.Verdict;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiFunction;

/** The time limit with which a job that waits for a booking would start before it. */
public final class ShorterTime {
    private static final int MAX_TRIES = 4;

    /** Left for reading the answer and submitting again. */
    private static final Duration MARGIN = Duration.ofSeconds(30);

    private ShorterTime() {}

    /** The longest of those tried to which the controller answers "now". */
    public static Optional<Duration> find(
            BiFunction<JobSpec, Boolean, Allocator.Assessment> assess,
            JobSpec spec,
            Allocator.Assessment assessment) {
        if (assessment.answer().verdict() != Verdict.LATER || assessment.time().isEmpty()) {
            return Optional.empty();
        }
        Instant from = assessment.time().get().plus(Claim.CLEARING).plus(MARGIN);
        return assessment.holders().stream()
                .filter(Claim::isDated)
                .map(claim -> Duration.between(from, claim.start()).truncatedTo(ChronoUnit.MINUTES))
                .filter(Duration::isPositive)
                .distinct()
                .sorted()
                .limit(MAX_TRIES)
                .sorted(Comparator.reverseOrder())
                .filter(
                        limit ->
                                assess.apply(spec.withTimeLimit(Optional.of(limit)), true)
                                                .answer()
                                                .verdict()
                                        == Verdict.NOW)
                .findFirst();
    }
}
