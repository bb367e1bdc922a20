package dev.berth.formats.slurm.job;

import dev.berth.formats.flags.BadValueException;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.Refusal;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Slurm's words for a request that it would not take. */
public final class SlurmRefusals {
    private static final String BAD_DEPENDENCY = "Job dependency problem";
    private static final String BAD_GRES = "Invalid generic resource (gres) specification";

    /** Flags whose values Slurm's controller checks, and what it answers. */
    private static final Map<String, String> BY_CONTROLLER =
            Map.of(
                    "array", "Invalid job array specification",
                    "dependency", BAD_DEPENDENCY,
                    "licenses", "Invalid license specification",
                    "constraint", "Invalid feature specification");

    private static final Set<String> COUNTS = Set.of("ntasks", "cpus-per-task", "ntasks-per-node");

    private static final Set<String> TIMES = Set.of("begin", "deadline");

    /** A first line, and the status that Slurm's commands exit with after it. */
    public record Complaint(String line, int status) {}

    private SlurmRefusals() {}

    /** {@code refused} is how the command starts a line that comes from the controller. */
    public static Complaint badValue(BadValueException fault, String refused) {
        String flag = fault.flagName();
        if (BY_CONTROLLER.containsKey(flag)) {
            return new Complaint(refused + BY_CONTROLLER.get(flag), 1);
        }
        if (flag.equals("gres") || flag.startsWith("gpus")) {
            return new Complaint(BAD_GRES, 1);
        }
        if (COUNTS.contains(flag)) {
            return new Complaint(
                    "Invalid numeric value \""
                            + Texts.shorten(fault.value())
                            + "\" for --"
                            + flag
                            + ".",
                    1);
        }
        return new Complaint(
                "Invalid --" + flag + " specification", flag.equals("propagate") ? 1 : 255);
    }

    /** What Slurm's reader of times prints, with no prefix, before the command complains. */
    public static Optional<String> readersLine(BadValueException fault) {
        return TIMES.contains(fault.flagName())
                ? Optional.of("Invalid time specification (pos=0): " + shown(fault.value()))
                : Optional.empty();
    }

    /** The cause that Slurm's controller gives, for some requests, on a line before the refusal. */
    public static Optional<String> cause(Answer answer) {
        return answer.invalid()
                .filter(invalid -> invalid.reason() == Invalid.Reason.UNKNOWN_PARTITION)
                .map(invalid -> "invalid partition specified: " + shown(invalid.detail()))
                .or(
                        () ->
                                answer.explanation()
                                        .filter(SlurmRefusals::blamesMemory)
                                        .map(_ -> "Memory specification can not be satisfied"));
    }

    private static boolean blamesMemory(Explanation explanation) {
        Request conflict = new Request(explanation.conflict());
        return conflict.count(Quantity.MEMORY_PER_HOST).isPresent()
                || (conflict.clauses().size() == 1
                        && conflict.count(Quantity.MEMORY_PER_CPU).isPresent());
    }

    private static String shown(String text) {
        return Texts.printable(Texts.shorten(text));
    }

    public static String firstLine(Answer answer) {
        return answer.invalid().map(SlurmRefusals::invalid).orElseGet(() -> never(answer));
    }

    public static String firstLine(Refusal refusal) {
        return switch (refusal) {
            case TIME_LIMIT, DEADLINE ->
                    "Requested time limit is invalid (missing or exceeds some limit)";
            case HOST_COUNT -> "Node count specification invalid";
            case MEMORY_LIMIT -> "Memory required by task is not available";
            case NOT_FOR_KUBERNETES -> "Requested operation not supported on this system";
            case PARTITION_CLOSED -> "Required partition not available (inactive or drain)";
            case DEPENDENCY -> BAD_DEPENDENCY;
            case UNPLACEABLE -> "Requested node configuration is not available";
            case UNKNOWN_JOB -> "Invalid job id specified";
            case ALREADY_ENDED -> "Job has already finished";
            case NOT_WAITING -> "Job is no longer pending execution";
            case STILL_WAITING -> "Job is pending execution";
            case NOT_BATCH -> "Only batch jobs are accepted or processed";
            case PROJECT -> "Invalid account or account/partition combination specified";
            case QUALITY -> "Invalid qos specification";
            case PERMISSION, ACCESS -> "Access/permission denied";
            case QUOTA ->
                    "Job violates accounting/QOS policy (job submit limit, user's size and/or time"
                            + " limits)";
            case UNKNOWN_LEASE -> "Requested reservation is invalid";
            case NOT_LEASE_USER -> "Access denied to requested reservation";
            case NAME_IN_USE -> "Duplicate reservation name";
            case NO_SLOT -> "Requested nodes are busy";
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
                    BAD_GRES;
        };
    }
}
