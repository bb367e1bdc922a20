package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.job.JobSpec;

import java.util.Optional;

/**
 * The room that one user's waiting and running jobs take in memory.
 *
 * @param records the waiting elements of an array are one
 * @param characters of their arguments and labels
 */
record Backlog(long records, long characters) {
    static final Backlog NONE = new Backlog(0, 0);

    private static final long MAX_CHARACTERS = 256 << 20;

    Backlog plus(JobSpec spec) {
        return new Backlog(records + 1, characters + characters(spec));
    }

    Backlog minus(JobSpec spec) {
        return new Backlog(records - 1, characters - characters(spec));
    }

    private static long characters(JobSpec spec) {
        long sum = 0;
        for (String argument : spec.program().arguments()) {
            sum += argument.length() + 1;
        }
        for (String text : spec.labels().values()) {
            sum += text.length();
        }
        return sum;
    }

    Optional<Reply.Refused> refusal(Cluster cluster) {
        long most = Setting.JOBS_PER_USER.in(cluster);
        return most > 0 && records > most
                ? Optional.of(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "a user may have "
                                        + most
                                        + " jobs waiting or running, and this makes "
                                        + records
                                        + "; an array waits as one"))
                : refusalOfText();
    }

    Optional<Reply.Refused> refusalOfText() {
        return characters > MAX_CHARACTERS
                ? Optional.of(
                        new Reply.Refused(
                                Refusal.QUOTA,
                                "the arguments and attributes of a user's waiting and running jobs"
                                        + " may come to "
                                        + (MAX_CHARACTERS >> 20)
                                        + " MiB; put long ones in files"))
                : Optional.empty();
    }
}
