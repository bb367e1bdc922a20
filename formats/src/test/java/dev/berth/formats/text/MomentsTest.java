package dev.berth.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;

class MomentsTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** The clocks go forward in the night that follows. */
    private static final Instant NOW = at("2026-03-28T14:00+01:00");

    private static Instant at(String time) {
        return OffsetDateTime.parse(time).toInstant();
    }

    @ParameterizedTest
    @CsvSource({
        "now, 2026-03-28T14:00+01:00",
        "now+60, 2026-03-28T14:01+01:00",
        "now+1hour, 2026-03-28T15:00+01:00",
        "NOW + 5 mins, 2026-03-28T14:05+01:00",
        "now+1h30m, 2026-03-28T15:30+01:00",
        "now+1day, 2026-03-29T15:00+02:00",
        "teatime, 2026-03-28T16:00+01:00",
        "noon, 2026-03-29T12:00+02:00",
        "midnight, 2026-03-29T00:00+01:00",
        "today, 2026-03-28T00:00+01:00",
        "tomorrow, 2026-03-29T00:00+01:00",
        "tomorrow 5pm, 2026-03-29T17:00+02:00",
        "noon tomorrow, 2026-03-29T12:00+02:00",
        "14:00, 2026-03-28T14:00+01:00",
        "12:30AM, 2026-03-29T00:30+01:00",
        "02:30, 2026-03-29T03:30+02:00",
        "04/01, 2026-04-01T00:00+02:00",
        "03/01-08:15, 2027-03-01T08:15+01:00",
        "030126, 2026-03-01T00:00+01:00",
        "2026-07-01T09:00:05, 2026-07-01T09:00:05+02:00",
        "2026-07-01-09:00, 2026-07-01T09:00+02:00",
        "+2h, 2026-03-28T16:00+01:00",
        "in 2h, 2026-03-28T16:00+01:00",
        "in 90 minutes, 2026-03-28T15:30+01:00",
        "+1d, 2026-03-29T15:00+02:00",
        "tomorrow 9:00, 2026-03-29T09:00+02:00",
        "tomorrow 9:00 America/New_York, 2026-03-29T09:00-04:00",
        "5 pm UTC, 2026-03-28T17:00Z",
        "9:00 asia/tokyo, 2026-03-29T09:00+09:00",
        "15:00 UTC+5:30, 2026-03-29T15:00+05:30",
        "15:00-03, 2026-03-28T15:00-03:00",
        "2026-03-29 02:30 Europe/Zurich, 2026-03-29T03:30+02:00",
        "2026-10-25 02:30 Europe/Zurich, 2026-10-25T02:30+02:00",
        "2026-10-25 02:30 +01:00, 2026-10-25T02:30+01:00",
        "2026-10-25T02:30+01:00[Europe/Zurich], 2026-10-25T02:30+01:00",
        "2026-07-01T09:00:05.250+02:00, 2026-07-01T09:00:05.250+02:00",
        "2026-07-01T09:00Z, 2026-07-01T09:00Z",
        "2026-07-01T09:00:00-0500, 2026-07-01T14:00Z",
        "2026-07-01 09:00:00+05:30, 2026-07-01T03:30Z"
    })
    void aTimeToWaitForIsTheNextToCome(String text, String expected) {
        assertThat(Moments.parseNext(text, NOW, BERLIN)).isEqualTo(at(expected));
    }

    @Test
    void aTimeToLookBackToIsTodays() {
        assertThat(Moments.parse("noon", NOW, BERLIN)).isEqualTo(at("2026-03-28T12:00+01:00"));
        assertThat(Moments.parse("now-2days", NOW, BERLIN)).isEqualTo(at("2026-03-26T14:00+01:00"));
    }

    @Test
    void aRepeatedHourIsWaitedForOnceMore() {
        assertThat(Moments.parseNext("02:10", at("2026-10-25T02:30+02:00"), BERLIN))
                .isEqualTo(at("2026-10-25T02:10+01:00"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "soon",
                "25:00",
                "2026-02-30",
                "now+1year",
                "now+999999999weeks",
                "now+",
                "+60",
                "9:00 Europe/Zurch",
                "9:00 +25:00",
                "7"
            })
    void slipsAreRefused(String text) {
        assertThatThrownBy(() -> Moments.parseNext(text, NOW, BERLIN))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Invalid time specification");
    }

    @Test
    void whatIsPrintedReadsBackEvenInARepeatedHour() {
        Instant second = at("2026-10-25T02:30:10.250+01:00");
        assertThat(Moments.iso(second, BERLIN)).isEqualTo("2026-10-25T02:30:10.250+01:00");
        assertThat(Moments.parseNext(Moments.iso(second, BERLIN), NOW, BERLIN)).isEqualTo(second);
        assertThat(Moments.print(second, BERLIN)).isEqualTo("2026-10-25 02:30:11 +01:00");
        assertThat(Moments.parseNext(Moments.print(second, BERLIN), NOW, BERLIN))
                .isEqualTo(at("2026-10-25T02:30:11+01:00"));
    }
}
