package dev.berth.formats.slurm.job;

import dev.berth.formats.text.HostLists;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.util.function.Function;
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
        return expanded(
                pattern,
                step.spec().program().directory(),
                symbol -> value(symbol, job, step, host, rank));
    }

    /** The file of the step's first task. */
    public static String path(String pattern, Job job, Step step) {
        return path(
                pattern, job, step, step.placement().orElseThrow().hosts().getFirst().host(), 0);
    }

    /**
     * The batch script's file, as far as it is known before the job starts. The other symbols stay.
     */
    public static String foreseen(String pattern, Job job) {
        boolean many = job.part().isPresent() && !job.part().get().isOne();
        return expanded(
                pattern,
                job.spec().program().directory(),
                symbol ->
                        switch (symbol.group(2).charAt(0)) {
                            case 'a', 'j', 'J' -> many ? symbol.group() : ofJob(symbol, job);
                            case 'N', 'n', 's', 't' -> symbol.group();
                            default -> ofJob(symbol, job);
                        });
    }

    /** Whether hosts or tasks get files of their own. */
    public static boolean isPerTask(String pattern) {
        return !pattern.contains("\\")
                && SYMBOL.matcher(pattern)
                        .results()
                        .anyMatch(symbol -> "Nnt".contains(symbol.group(2)));
    }

    private static String expanded(
            String pattern, String directory, Function<MatchResult, String> value) {
        String name =
                pattern.contains("\\")
                        ? pattern.replace("\\", "")
                        : SYMBOL.matcher(pattern)
                                .replaceAll(
                                        symbol -> Matcher.quoteReplacement(value.apply(symbol)));
        return name.startsWith("/") ? name : directory + "/" + name;
    }

    private static String value(MatchResult symbol, Job job, Step step, String host, int rank) {
        int width = width(symbol);
        int number = step.id().number();
        return switch (symbol.group(2).charAt(0)) {
            case 'J' -> ofJob(symbol, job) + (number == StepId.BATCH ? "" : "." + number);
            case 'N' -> host;
            case 'n' ->
                    HostLists.pad(job.placement().orElseThrow().hostNames().indexOf(host), width);
            case 's' -> number == StepId.BATCH ? "batch" : HostLists.pad(number, width);
            case 't' -> HostLists.pad(rank, width);
            default -> ofJob(symbol, job);
        };
    }

    private static String ofJob(MatchResult symbol, Job job) {
        int width = width(symbol);
        return switch (symbol.group(2).charAt(0)) {
            case 'A' -> HostLists.pad(job.family(), width);
            case 'j', 'J' -> HostLists.pad(job.id(), width);
            case 'a' ->
                    job.part()
                            .map(part -> HostLists.pad(part.indices().first(), width))
                            .orElse(NO_ARRAY_INDEX);
            case 'u' -> job.user().name();
            case 'x' -> job.spec().name();
            default -> "%";
        };
    }

    private static int width(MatchResult symbol) {
        return symbol.group(1).isEmpty()
                ? 0
                : Math.min(MAX_PADDING, Integer.parseInt(symbol.group(1)));
    }
}
