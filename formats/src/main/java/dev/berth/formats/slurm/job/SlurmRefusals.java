package dev.berth.formats.slurm.job;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Invalid;

/** Slurm's words for a request that it would not take. */
public final class SlurmRefusals {
    private SlurmRefusals() {}

    public static String firstLine(Answer answer) {
        return answer.invalid().map(SlurmRefusals::invalid).orElseGet(() -> never(answer));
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
