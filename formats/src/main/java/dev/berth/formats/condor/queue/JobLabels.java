package dev.berth.formats.condor.queue;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import java.util.regex.Pattern;

/**
 * Labels are written before a job has an id, with {@code %A} for it and {@code %%} for a percent
 * sign.
 */
public final class JobLabels {
    private static final Pattern SYMBOL = Pattern.compile("%[%A]");

    private JobLabels() {}

    /** The path of its user log; empty if it has none. */
    public static String log(Job job) {
        return filledIn(job, JobSpec.Label.EVENT_LOG);
    }

    static String filledIn(Job job, JobSpec.Label label) {
        return filledIn(job.spec().label(label), job.family());
    }

    /** A label's text, for the cluster with this number. */
    public static String filledIn(String text, long cluster) {
        return text.indexOf('%') < 0
                ? text
                : SYMBOL.matcher(text)
                        .replaceAll(
                                symbol ->
                                        symbol.group().equals("%A") ? Long.toString(cluster) : "%");
    }
}
