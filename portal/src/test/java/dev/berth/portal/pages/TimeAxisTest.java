package dev.berth.portal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;

final class TimeAxisTest {
    private static TimeAxis axis(String from, TimeAxis.Span span) {
        return new TimeAxis(ZonedDateTime.parse(from), span);
    }

    @Test
    void aRepeatedHourIsDrawnTwiceAndToldApart() {
        TimeAxis axis = axis("2027-10-31T00:00+02:00[Europe/Zurich]", TimeAxis.Span.DAY);
        assertThat(Duration.between(axis.start(), axis.end())).hasHours(25);
        assertThat(axis.ticks())
                .startsWith(
                        new TimeAxis.Tick("0.0%", "Sun 31", true),
                        new TimeAxis.Tick("8.0%", "02:00", false),
                        new TimeAxis.Tick("12.0%", "02:00", false),
                        new TimeAxis.Tick("20.0%", "04:00", false));
        assertThat(axis.zone())
                .isEqualTo(
                        "Europe/Zurich (UTC+02:00; the clocks change to UTC+01:00 on Sun 31 Oct"
                                + " 03:00)");
        assertThat(TimeAxis.moment(Instant.parse("2027-10-31T01:30:00Z"), axis.from().getZone()))
                .contains("02:30")
                .endsWith("UTC+01:00");
    }

    @Test
    void aDayWhoseMidnightIsSkippedStillHasItsLine() {
        assertThat(axis("2027-09-03T00:00-04:00[America/Santiago]", TimeAxis.Span.WEEK).ticks())
                .extracting(TimeAxis.Tick::label)
                .containsExactly("Fri 3", "Sat 4", "Sun 5", "Mon 6", "Tue 7", "Wed 8", "Thu 9");
    }

    @Test
    void linesAreOnTheViewersHoursWhateverTheOffset() {
        TimeAxis axis =
                TimeAxis.around(
                        Instant.parse("2027-01-05T04:00:00Z"),
                        ZoneId.of("Asia/Kathmandu"),
                        TimeAxis.Span.HOURS);
        assertThat(axis.start()).isEqualTo("2027-01-05T03:15:00Z");
        assertThat(axis.ticks()).hasSize(6).startsWith(new TimeAxis.Tick("0.0%", "09:00", false));
        assertThat(axis.position(Instant.parse("2027-01-05T06:15:00Z"))).isEqualTo(50);
    }
}
