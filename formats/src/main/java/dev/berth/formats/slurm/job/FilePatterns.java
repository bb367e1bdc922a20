package dev.berth.formats.slurm.job;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's file name patterns, such as {@code slurm-%j.out} and {@code %x-%4t.log}. */
public final class FilePatterns {
    private static final Pattern SYMBOL = Pattern.compile("%(\\d{0,4})([%AaJjNnstux])");
    private static final int MAX_PADDING = 10;

    /** What Slurm prints for the array index of a job that is not in an array. */
    private static final String NO_ARRAY_INDEX = "4294967294";

    private FilePatterns() {}

    /** The file for one task, as an absolute path. */
    public static String path(String pattern, Job job, Step step, String host, int rank) {
        String name =
                pattern.contains("\\")
                        ? pattern.replace("\\", "")
                        : SYMBOL.matcher(pattern)
                                .replaceAll(
                                        symbol ->
                                                Matcher.quoteReplacement(
                                                        value(symbol, job, step, host, rank)));
        return name.startsWith("/") ? name : step.spec().program().directory() + "/" + name;
    }

    /** The file of the step's first task. */
    public static String path(String pattern, Job job, Step step) {
        return path(
                pattern, job, step, step.placement().orElseThrow().hosts().getFirst().host(), 0);
    }

    /** Whether hosts or tasks get files of their own. */
    public static boolean isPerTask(String pattern) {
        return !pattern.contains("\\")
                && SYMBOL.matcher(pattern)
                        .results()
                        .anyMatch(symbol -> "Nnt".contains(symbol.group(2)));
    }

    private static String value(MatchResult symbol, Job job, Step step, String host, int rank) {
        int width =
                symbol.group(1).isEmpty()
                        ? 0
                        : Math.min(MAX_PADDING, Integer.parseInt(symbol.group(1)));
        int number = step.id().number();
        return switch (symbol.group(2).charAt(0)) {
            case 'A' -> padded(job.family(), width);
            case 'j' -> padded(job.id(), width);
            case 'a' ->
                    job.part()
                            .map(part -> padded(part.indices().first(), width))
                            .orElse(NO_ARRAY_INDEX);
            case 'J' -> padded(job.id(), width) + (number == StepId.BATCH ? "" : "." + number);
            case 'N' -> host;
            case 'n' -> padded(job.placement().orElseThrow().hostNames().indexOf(host), width);
            case 's' -> number == StepId.BATCH ? "batch" : padded(number, width);
            case 't' -> padded(rank, width);
            case 'u' -> job.user().name();
            case 'x' -> job.spec().name();
            default -> "%";
        };
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
