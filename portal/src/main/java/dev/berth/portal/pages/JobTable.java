package dev.berth.portal.pages;

import dev.berth.formats.answer.JobText;
import dev.berth.scheduler.job.State;

import java.util.List;
import java.util.Locale;

/**
 * One page of the jobs at one stage.
 *
 * @param name of the stage, and of the field that holds this table's page number
 * @param range such as "51–100 of 320"; empty if all are shown
 * @param previous an address, or empty
 */
public record JobTable(
        String name,
        String title,
        List<Row> rows,
        int total,
        String range,
        String previous,
        String next) {
    /** {@code when} is the planned start, the time used so far, or the end. */
    public record Row(
            String place,
            String label,
            String link,
            String name,
            String user,
            Badge badge,
            String hardware,
            String when,
            String note) {}

    /** A state, and the class that colours it. */
    public record Badge(String word, String tone) {
        static Badge of(State state) {
            return new Badge(
                    JobText.word(state).replace('_', ' '),
                    switch (state) {
                        case PENDING -> "wait";
                        case RUNNING, COMPLETING -> "busy";
                        case COMPLETED -> "good";
                        case CANCELLED, REQUEUED, PREEMPTED -> "plain";
                        case FAILED, TIMEOUT, HOST_FAILED, DEADLINE, OUT_OF_MEMORY -> "bad";
                    });
        }
    }

    public boolean isQueue() {
        return name.equals("waiting");
    }

    public String timeHeading() {
        return isQueue() ? "Planned start" : name.equals("running") ? "Time" : "Ended";
    }

    static String count(long number) {
        return String.format(Locale.US, "%,d", number);
    }

    public String count() {
        return count(total);
    }
}
