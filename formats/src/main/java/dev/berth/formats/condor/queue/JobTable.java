package dev.berth.formats.condor.queue;

import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Job;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The tables of condor_q and condor_history that have a row for each job. */
public enum JobTable {
    ALL(" ID      OWNER            SUBMITTED     RUN_TIME ST PRI SIZE CMD"),
    RUNNING(" ID      OWNER            SUBMITTED     RUN_TIME HOST(S)"),
    IDLE(" ID      OWNER          UNIVERSE  CPUS MEMORY STARTS LAST_HOST"),
    HELD(" ID      OWNER          HELD_SINCE  CODE/SUB HOLD_REASON"),
    HISTORY(" ID          OWNER            SUBMITTED   RUN_TIME   ST   COMPLETED CMD");

    private final String heading;

    JobTable(String heading) {
        this.heading = heading;
    }

    /** Hands over a line at a time, so that a long array is never held as text. */
    public void print(
            List<Procs> rows, JobAds ads, Instant now, ZoneId zone, Consumer<String> output) {
        output.accept(heading + "\n");
        for (Procs procs : rows) {
            Job job = procs.job();
            String rest =
                    String.format(Locale.ROOT, " %-14s ", Texts.printable(job.user().name()))
                            + cells(job, ads.of(job), now, zone)
                            + "\n";
            procs.ids()
                    .forEach(
                            id ->
                                    output.accept(
                                            (this == HISTORY
                                                            ? String.format(
                                                                    Locale.ROOT,
                                                                    "%-12s",
                                                                    id.label())
                                                            : String.format(
                                                                    Locale.ROOT,
                                                                    "%4d.%-3d",
                                                                    id.cluster(),
                                                                    id.proc()))
                                                    + rest));
        }
    }

    private String cells(Job job, ClassAd ad, Instant now, ZoneId zone) {
        JobStatus status = JobStatus.of(job);
        String submitted = date(job.progress().submitted(), zone);
        Duration run = job.progress().elapsed(now);
        String times =
                String.format(
                        Locale.ROOT,
                        "%s %3d+%02d:%02d:%02d",
                        submitted,
                        run.toDays(),
                        run.toHoursPart(),
                        run.toMinutesPart(),
                        run.toSecondsPart());
        return switch (this) {
            case ALL ->
                    String.format(
                            Locale.ROOT,
                            "%s %-2s %-3s  0.0 %s",
                            times,
                            status.letter(),
                            JobAds.shown(ad, "JobPrio", "0"),
                            command(ad));
            case RUNNING -> times + " " + JobAds.shown(ad, "RemoteHost", "");
            case IDLE ->
                    String.format(
                            Locale.ROOT,
                            "Vanilla  %5s %6s %6d undefined",
                            JobAds.shown(ad, "RequestCpus", ""),
                            JobAds.shown(ad, "RequestMemory", ""),
                            job.attempt());
            case HELD ->
                    String.format(
                            Locale.ROOT,
                            "%s %4d/0   %s",
                            submitted,
                            JobStatus.HOLD_CODE,
                            JobStatus.HOLD_REASON);
            case HISTORY ->
                    String.format(
                            Locale.ROOT,
                            "%s %-2s %-11s %s",
                            times,
                            status.letter(),
                            status == JobStatus.COMPLETED
                                    ? date(job.progress().ended().orElseThrow(), zone)
                                    : "",
                            command(ad));
        };
    }

    private static String command(ClassAd ad) {
        String path = JobAds.shown(ad, "Cmd", "");
        return (path.substring(path.lastIndexOf('/') + 1)
                        + " "
                        + JobAds.shown(ad, "Arguments", JobAds.shown(ad, "Args", "")))
                .strip();
    }

    static String date(Instant time, ZoneId zone) {
        ZonedDateTime local = time.atZone(zone);
        return String.format(
                Locale.ROOT,
                "%2d/%-2d %02d:%02d",
                local.getMonthValue(),
                local.getDayOfMonth(),
                local.getHour(),
                local.getMinute());
    }
}
