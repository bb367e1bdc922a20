package dev.berth.formats.slurm.job;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Invalid;
import dev.berth.scheduler.Refusal;

/** Slurm's words for a request that it would not take. */
public final class SlurmRefusals {
    private SlurmRefusals() {}

    public static String firstLine(Answer answer) {
        return answer.invalid().map(SlurmRefusals::invalid).orElseGet(() -> never(answer));
    }

    public static String firstLine(Refusal refusal) {
        return switch (refusal) {
            case TIME_LIMIT, DEADLINE ->
                    "Requested time limit is invalid (missing or exceeds some limit)";
            case HOST_COUNT -> "Node count specification invalid";
            case MEMORY_LIMIT -> "Memory required by task is not available";
            case PARTITION_CLOSED -> "Required partition not available (inactive or drain)";
            case DEPENDENCY -> "Job dependency problem";
            case UNPLACEABLE -> "Requested node configuration is not available";
            case UNKNOWN_JOB -> "Invalid job id specified";
            case ALREADY_ENDED -> "Job has already finished";
            case NOT_WAITING -> "Job is no longer pending execution";
            case STILL_WAITING -> "Job is pending execution";
            case NOT_BATCH -> "Only batch jobs are accepted or processed";
            case NOT_REQUEUEABLE -> "Requested operation is presently disabled";
        };
    }

    private static String never(Answer answer) {
        boolean unknownFeature =
                answer.explanation().stream()
                        .flatMap(explanation -> explanation.unknownNames().stream())
                        .anyMatch(name -> name.sort() == Explanation.UnknownName.Sort.FEATURE);
        return unknownFeature
                ? "Invalid feature specification"
                : "Requested node configuration is not available";
    }

    private static String invalid(Invalid invalid) {
        return switch (invalid.reason()) {
            case UNKNOWN_HOST -> "Invalid node name specified";
            case UNKNOWN_PARTITION -> "Invalid partition name specified";
            case BACKWARD_RANGE -> "Node count specification invalid";
            case TOO_SMALL, TOO_LARGE, TOO_COMPLEX, UNSUPPORTED ->
                    "Requested node configuration is not available";
            case MUTUALLY_EXCLUSIVE,
                    COUNTS_DISAGREE,
                    NEEDS_GPUS,
                    NEEDS_SOCKET_COUNT,
                    BAD_PREDICATE ->
                    "Invalid generic resource (gres) specification";
        };
    }
}
