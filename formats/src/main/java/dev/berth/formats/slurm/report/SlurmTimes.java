package dev.berth.formats.slurm.report;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Points in time, as Slurm's commands print them. */
public final class SlurmTimes {
    private SlurmTimes() {}

    /** {@code 2026-12-25T11:27:24}. */
    public static String print(Instant time, ZoneId zone) {
        LocalDateTime local = LocalDateTime.ofInstant(time, zone).withNano(0);
        return local.getSecond() == 0 ? local + ":00" : local.toString();
    }

    /** The line above a long report: {@code Fri Dec 25 11:27:29 2026}. */
    public static String banner(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US)
                        .format(time.atZone(zone))
                + "\n";
    }
}
