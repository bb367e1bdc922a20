package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Spelling;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The flags that say when a job may start, and how it is treated near its end. */
final class ConditionFlags {
    private static final Flag BEGIN =
            Flag.valued(
                            "begin",
                            "WHEN",
                            "Start no sooner: 16:00, now+2hours, tomorrow, 2026-03-01T09:00")
                    .withShort('b');
    private static final Flag DEADLINE =
            Flag.valued("deadline", "WHEN", "Give it up once it could not end by then");
    private static final Flag HOLD =
            Flag.plain("hold", "Keep it waiting until it is released").withShort('H');
    static final Flag DEPENDENCY =
            Flag.valued(
                            "dependency",
                            "LIST",
                            "Wait for other jobs, as in afterok:12:13 or singleton")
                    .withShort('d');
    private static final Flag KILL_ON_INVALID =
            Flag.valued(
                    "kill-on-invalid-dep",
                    "yes|no",
                    "Cancel it if its dependencies can never be met");
    private static final Flag NICE =
            Flag.optional(
                    "nice", "N", "Let jobs with a lower value go first; 100 if N is left out");
    private static final Flag SIGNAL =
            Flag.valued(
                    "signal",
                    "[B:]SIG[@SECONDS]",
                    "Signal its steps, or with B: its script, before the time limit");
    private static final Flag REQUEUE = Flag.plain("requeue", "");
    private static final Flag NO_REQUEUE =
            Flag.plain("no-requeue", "Never run it again from the start");

    static final List<Flag> FLAGS =
            List.of(
                    BEGIN,
                    DEADLINE,
                    HOLD,
                    DEPENDENCY,
                    KILL_ON_INVALID,
                    NICE,
                    SIGNAL,
                    REQUEUE,
                    NO_REQUEUE);

    private static final Pattern WARNING =
            Pattern.compile("(?i)(?:([BR]{1,2}):)?([^@:]+)(?:@(.*))?");
    private static final int USUAL_WARNING_SECONDS = 60;
    private static final int MAX_WARNING_SECONDS = 65_535;
    private static final int USUAL_NICE = 100;
    private static final int MAX_NICE = 2_147_483_645;

    private ConditionFlags() {}

    static Conditions read(Arguments arguments, Instant now, ZoneId zone) {
        Function<String, Instant> moment = text -> Moments.parseNext(text, now, zone);
        boolean requeueable = true;
        for (Match match : arguments.matches()) {
            requeueable = match.is(REQUEUE) || (requeueable && !match.is(NO_REQUEUE));
        }
        return new Conditions(
                arguments.has(HOLD),
                arguments.value(BEGIN, moment),
                arguments.value(DEADLINE, moment),
                arguments.value(DEPENDENCY, DependencyText::parse).orElse(Dependencies.NONE),
                arguments
                        .value(
                                KILL_ON_INVALID,
                                text -> Spelling.oneOf(text, List.of("yes", "no"), "answer"))
                        .equals(Optional.of("yes")),
                arguments
                        .value(
                                NICE,
                                text ->
                                        text.isEmpty()
                                                ? USUAL_NICE
                                                : Numbers.parse(text, -MAX_NICE, MAX_NICE))
                        .orElse(0),
                arguments.value(SIGNAL, ConditionFlags::warning),
                requeueable);
    }

    /** R: lets a job overlap a kind of reservation that Berth does not have. */
    private static Conditions.Warning warning(String text) {
        Matcher parts = WARNING.matcher(text);
        int signal = parts.matches() ? SignalNames.parse(parts.group(2)) : 0;
        if (signal == 0) {
            throw new BadInputException(
                    "write a signal and the seconds before the limit, as in USR1@90 or B:TERM@300");
        }
        int seconds =
                parts.group(3) == null
                        ? USUAL_WARNING_SECONDS
                        : Numbers.parse(parts.group(3), 0, MAX_WARNING_SECONDS);
        return new Conditions.Warning(
                signal,
                Duration.ofSeconds(seconds),
                parts.group(1) != null && parts.group(1).toUpperCase(Locale.ROOT).contains("B"));
    }
}
