package dev.berth.formats.lease;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Verdict;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the commands, the pages and the API all ask about leases, read in one way. */
public final class LeaseQuestions {
    /** How many slots a search lists. */
    public static final int SLOTS = 5;

    private static final Duration AHEAD = Duration.ofDays(30);
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    Stream.of(
                                            LeaseFlags.TIME,
                                            LeaseFlags.START,
                                            LeaseFlags.WITHIN,
                                            LeaseFlags.WAIT,
                                            LeaseFlags.USERS,
                                            LeaseFlags.MAIL_USER,
                                            LeaseFlags.MAINTENANCE,
                                            LeaseFlags.DEVICE,
                                            LeaseFlags.ACCOUNT),
                                    RequestFlags.FLAGS.stream())
                            .toList());

    private LeaseQuestions() {}

    /** The groups of flags that {@code lease create} takes, but for those that name files. */
    public static List<Arguments> groups(List<String> words) {
        List<Arguments> groups = LeaseFlags.groups(PARSER, words);
        for (Arguments group : groups) {
            if (!group.operands().isEmpty()) {
                throw new BadInputException(
                        Texts.quote(group.operands().getFirst())
                                + " is not a flag; write flags such as --gpus=1");
            }
        }
        return groups;
    }

    /** With no name it can only be searched for. */
    public static LeaseSpec spec(String name, List<Arguments> groups, Instant now, ZoneId zone) {
        return LeaseFlags.spec(
                name.isEmpty() ? "" : LeaseFlags.name(name),
                groups.stream()
                        .flatMap(
                                group -> LeaseFlags.parts(group, RequestFlags.read(group)).stream())
                        .toList(),
                LeaseFlags.together(groups),
                now,
                zone);
    }

    /**
     * What {@code when} searches for: it always has a window. The name is dropped, since a lease
     * that has it already would not be counted against the user's caps.
     */
    public static LeaseSpec search(LeaseSpec spec, Instant now) {
        Timing timing = spec.timing();
        Instant end =
                timing.latestEnd().orElse(timing.firstStart(now).plus(AHEAD).plus(timing.length()));
        return new LeaseSpec(
                "",
                spec.parts(),
                new Timing(timing.length(), timing.earliest(), Optional.of(end)),
                false,
                false,
                spec.users(),
                spec.labels());
    }

    /** {@code now} must have been read after the search. */
    public static Verdict verdict(SlotSearch.Result result, Instant now) {
        return result.obstacle()
                .map(obstacle -> obstacle.answer().verdict())
                .orElseGet(
                        () ->
                                result.slots().getFirst().start().isAfter(now)
                                        ? Verdict.LATER
                                        : Verdict.NOW);
    }

    /** A renewal's length from the lease's start, for a time such as 8h or +2h. */
    public static Duration renewedFor(Lease lease, String time) {
        return time.startsWith("+")
                ? lease.spec().timing().length().plus(LeaseFlags.length(time.substring(1)))
                : LeaseFlags.length(time);
    }

    /** A renewal's length from the lease's start, for an end such as "tomorrow 9:00". */
    public static Duration renewedUntil(Lease lease, String end, Instant now, ZoneId zone) {
        return Duration.between(
                lease.slot().map(Slot::start).orElse(now), Moments.parseNext(end, now, zone));
    }

    /** Whether a booking was refused in a way that a search for slots can explain. */
    public static boolean isForWantOfHardware(LeaseSpec spec, Reply reply) {
        return reply instanceof Reply.Refused refusal
                && !spec.maintenance()
                && EnumSet.of(Refusal.NO_SLOT, Refusal.UNPLACEABLE, Refusal.PERMISSION)
                        .contains(refusal.reason());
    }
}
