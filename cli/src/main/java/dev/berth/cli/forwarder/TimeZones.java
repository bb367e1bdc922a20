package dev.berth.cli.forwarder;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the TZ variable as the C library does. */
final class TimeZones {
    /**
     * Such as EST5 or <+03>-3, whose sign is the opposite of ISO 8601's. Rules for summer time are
     * not read.
     */
    private static final Pattern POSIX =
            Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\\d{1,2})(?::(\\d{2}))?.*");

    private TimeZones() {}

    /** What cannot be read is UTC. */
    static ZoneId of(String variable) {
        String name = variable.replaceFirst("^:?(.*/zoneinfo/)?", "");
        if (name.equals("/etc/localtime")) {
            return ZoneId.systemDefault();
        }
        if (ZoneId.getAvailableZoneIds().contains(name)) {
            return ZoneId.of(name);
        }
        Matcher posix = POSIX.matcher(name);
        if (!posix.matches()) {
            return ZoneOffset.UTC;
        }
        int sign = posix.group(1).equals("-") ? 1 : -1;
        int minutes = posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3));
        try {
            return ZoneOffset.ofHoursMinutes(
                    sign * Integer.parseInt(posix.group(2)), sign * minutes);
        } catch (DateTimeException _) {
            return ZoneOffset.UTC;
        }
    }
}
