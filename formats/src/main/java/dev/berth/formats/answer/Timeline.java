package dev.berth.formats.answer;

import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;

/** The calendar's times as a reader in one zone would say them. */
public record Timeline(Instant now, ZoneId zone) {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm z", Locale.US);

    /** "18:30 CET", with the date unless it is today. */
    public String clock(Instant time) {
        ZonedDateTime local = time.atZone(zone);
        return (local.toLocalDate().equals(now.atZone(zone).toLocalDate())
                        ? ""
                        : local.toLocalDate() + " ")
                + CLOCK.format(local);
    }

    /** ISO 8601 with an offset, to the second. */
    public String exact(Instant time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                time.truncatedTo(ChronoUnit.SECONDS).atZone(zone));
    }

    /** Rounded up to whole minutes, so that it stays a bound. */
    String until(Instant end) {
        long millis = Duration.between(now, end).toMillis();
        return Durations.print(Duration.ofMinutes(Math.max(1, Math.ceilDiv(millis, 60_000))));
    }

    /** "at 18:30 CET (in 2h) on gpu01", for a dated plan. */
    public String start(Claim plan) {
        return "at "
                + clock(plan.start())
                + " (in "
                + until(plan.start().minus(Claim.CLEARING))
                + ") on "
                + Words.hosts(plan.placement().hostNames());
    }

    /** What follows a holder's name: for how long it has the hardware. */
    String term(Claim claim) {
        Optional<Instant> end = claim.end().map(time -> time.minus(Claim.CLEARING));
        if (!claim.isDated()) {
            return "";
        }
        if (isBooking(claim)) {
            return " from "
                    + clock(claim.start())
                    + end.map(time -> " to " + clock(time)).orElse(" on");
        }
        if (isInDoubt(claim)) {
            return ", which should have ended at "
                    + clock(end.orElseThrow())
                    + " and is in doubt (`berth "
                    + (claim.holder() instanceof Holder.OfLease(String name)
                            ? "lease release --force " + Texts.printable(name)
                            : "cancel --force"
                                    + (claim.holder() instanceof Holder.OfJob(long job)
                                            ? " " + job
                                            : ""))
                    + "` frees it)";
        }
        return end.map(
                        time ->
                                claim.holder() instanceof Holder.OfLease
                                        ? " until " + clock(time)
                                        : " for up to " + until(time) + " more")
                .orElse(", which has no time limit");
    }

    /** Whether its holder does not have the hardware yet. */
    boolean isBooking(Claim claim) {
        return claim.holder() instanceof Holder.OfPlan
                || (claim.holder() instanceof Holder.OfLease && claim.start().isAfter(now));
    }

    boolean isInDoubt(Claim claim) {
        return claim.end().filter(now::isAfter).isPresent();
    }

    /** Whether a job still holds hardware that it should have given up. */
    public boolean isInDoubt(Job job) {
        return !job.state().isFinal()
                && job.end().filter(end -> now.isAfter(end.plus(Claim.CLEARING))).isPresent();
    }
}
