package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.container.Apptainer;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Spelling;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Setup;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flags that say how a job runs, as opposed to what hardware it needs. */
public final class JobFlags {
    public static final Flag NAME =
            Flag.valued("job-name", "NAME", "The job's name").withShort('J');
    public static final Flag TIME =
            Flag.valued("time", "TIME", "Time limit: minutes, H:M:S, D-H, or as in 90m and 2d")
                    .withShort('t');
    public static final Flag OUTPUT =
            Flag.valued(
                            "output",
                            "PATTERN",
                            "File for standard output; %j is the job id, %x its name")
                    .withShort('o');
    public static final Flag ERROR =
            Flag.valued(
                            "error",
                            "PATTERN",
                            "File for standard error; by default it joins the output")
                    .withShort('e');
    public static final Flag INPUT =
            Flag.valued("input", "PATTERN", "File for standard input").withShort('i');
    private static final Flag OPEN_MODE =
            Flag.valued(
                    "open-mode", "MODE", "append to output files, or truncate them (the default)");
    private static final Flag DIRECTORY =
            Flag.valued("chdir", "FOLDER", "Run in this folder").withShort('D');
    public static final Flag EXPORT =
            Flag.valued(
                    "export",
                    "LIST",
                    "Variables to pass: ALL (the default), NONE, or [ALL,]NAME[=VALUE],...");

    private static final Flag PROPAGATE =
            Flag.optional(
                    "propagate",
                    "LIMITS",
                    "Which of your ulimits it gets: ALL (the default), NONE, or as in"
                            + " STACK,NOFILE");

    public static final Flag ACCOUNT =
            Flag.valued("account", "NAME", "The project that it is charged to").withShort('A');
    public static final Flag QOS =
            Flag.valued("qos", "NAME", "Its quality of service").withShort('q');
    public static final Flag LEASE =
            Flag.valued("reservation", "NAME", "Run inside this lease").withAlias("lease");
    public static final Flag MAIL_TYPE =
            Flag.valued("mail-type", "EVENTS", "When to send mail, as in BEGIN,END,FAIL or ALL");
    public static final Flag MAIL_USER =
            Flag.valued("mail-user", "ADDRESS", "Where to send it; by default to you");

    private static final Map<JobSpec.Label, Flag> LABELS =
            new EnumMap<>(
                    Map.of(
                            JobSpec.Label.ACCOUNT, ACCOUNT,
                            JobSpec.Label.COMMENT,
                                    Flag.valued(
                                            "comment", "TEXT", "A comment to show with the job"),
                            JobSpec.Label.QOS, QOS,
                            JobSpec.Label.LEASE, LEASE,
                            JobSpec.Label.MAIL_TYPE, MAIL_TYPE,
                            JobSpec.Label.MAIL_USER, MAIL_USER));

    private static final List<String> MAIL_EVENTS =
            List.of(
                    "NONE",
                    "BEGIN",
                    "END",
                    "FAIL",
                    "REQUEUE",
                    "ALL",
                    "INVALID_DEPEND",
                    "STAGE_OUT",
                    "TIME_LIMIT",
                    "TIME_LIMIT_90",
                    "TIME_LIMIT_80",
                    "TIME_LIMIT_50",
                    "ARRAY_TASKS");

    /** Not among {@link #FLAGS}, since only a batch job can be an array. */
    public static final Flag ARRAY =
            Flag.valued(
                            "array",
                            "INDICES",
                            "A job for each index, as in 0-9, 1,5,8, 0-90:10, or 0-99%4 for four at"
                                    + " once")
                    .withShort('a');

    public static final Flag IMAGE =
            Flag.valued(
                    "container-image",
                    "IMAGE",
                    "Run in this image: through Apptainer, or as pods on Kubernetes");

    /** These and the request's flags: all that describes a job. */
    public static final List<Flag> FLAGS =
            Stream.of(
                            RequestFlags.FLAGS,
                            List.of(
                                    NAME, TIME, OUTPUT, ERROR, INPUT, OPEN_MODE, DIRECTORY, EXPORT,
                                    PROPAGATE, IMAGE),
                            LABELS.values(),
                            ConditionFlags.FLAGS,
                            InertFlags.IGNORED,
                            InertFlags.REFUSED)
                    .<Flag>flatMap(Collection::stream)
                    .toList();

    private static final Set<String> DECIDING =
            Set.of("time", "account", "qos", "reservation", "nice");

    private JobFlags() {}

    /** Whether the flag bears on where and when a job would start. */
    public static boolean decides(Flag flag) {
        return RequestFlags.FLAGS.contains(flag) || DECIDING.contains(flag.name());
    }

    /** The job that a dry run of these flags tries. */
    public static JobSpec asking(Request request, Arguments arguments, Instant now, ZoneId zone) {
        return JobSpec.asking(request, timeLimit(arguments), labels(arguments))
                .withConditions(conditions(arguments, now, zone));
    }

    /** {@link #FLAGS} after a command's own, which keep their names and letters. */
    public static List<Flag> after(Flag... own) {
        List<Flag> all = new ArrayList<>(List.of(own));
        Set<String> names = all.stream().map(Flag::name).collect(Collectors.toSet());
        Set<Character> letters =
                all.stream().flatMap(flag -> flag.shortName().stream()).collect(Collectors.toSet());
        for (Flag flag : FLAGS) {
            if (!names.contains(flag.name())) {
                all.add(
                        flag.shortName().filter(letters::contains).isPresent()
                                ? flag.withoutShort()
                                : flag);
            }
        }
        return List.copyOf(all);
    }

    /**
     * What --hold, --begin, --deadline, --dependency, --nice, --signal and --no-requeue ask for.
     */
    public static Conditions conditions(Arguments arguments, Instant now, ZoneId zone) {
        return ConditionFlags.read(arguments, now, zone);
    }

    public static Optional<JobArray> array(Arguments arguments) {
        return arguments.value(ARRAY, ArrayText::parse).flatMap(array -> array);
    }

    public static Optional<Duration> timeLimit(Arguments arguments) {
        return arguments.value(TIME, Durations::parseLimit).flatMap(limit -> limit);
    }

    public static Map<JobSpec.Label, String> labels(Arguments arguments) {
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        LABELS.forEach(
                (label, flag) -> arguments.value(flag).ifPresent(text -> labels.put(label, text)));
        arguments
                .value(MAIL_TYPE, JobFlags::mailEvents)
                .ifPresent(events -> labels.put(JobSpec.Label.MAIL_TYPE, events));
        return labels;
    }

    /** The events in capitals, each once. As in Slurm, one word that it knows is enough. */
    public static String mailEvents(String list) {
        List<String> words =
                Stream.of(list.split(",", -1))
                        .map(word -> word.strip().toUpperCase(Locale.ROOT))
                        .toList();
        String known =
                words.stream()
                        .filter(MAIL_EVENTS::contains)
                        .distinct()
                        .collect(Collectors.joining(","));
        return known.isEmpty() ? Spelling.oneOf(words.getFirst(), MAIL_EVENTS, "event") : known;
    }

    /** The job's working folder, as an absolute path. */
    public static String directory(Arguments arguments, String current) {
        return arguments
                .value(DIRECTORY)
                .map(folder -> folder.startsWith("/") ? folder : current + "/" + folder)
                .orElse(current);
    }

    public static boolean appends(Arguments arguments) {
        return arguments
                .value(
                        OPEN_MODE,
                        mode ->
                                switch (mode.toLowerCase(Locale.ROOT)) {
                                    case "append", "a" -> true;
                                    case "truncate", "t" -> false;
                                    default ->
                                            throw new BadInputException(
                                                    "the mode is append or truncate");
                                })
                .orElse(false);
    }

    /** The pattern of {@link #OUTPUT}, {@link #ERROR} or {@link #INPUT}, if it is given. */
    public static Optional<String> file(Arguments arguments, Flag flag) {
        return arguments.value(
                flag,
                pattern -> {
                    if (pattern.isEmpty()) {
                        throw new BadInputException("a file name is needed, such as job-%j.out");
                    }
                    return pattern.equalsIgnoreCase("none") ? "/dev/null" : pattern;
                });
    }

    /** The submitter's variables that the job is to have. */
    public static Map<String, String> exported(
            Arguments arguments, Map<String, String> submitters) {
        return Exports.apply(
                arguments.value(EXPORT).filter(list -> !list.isEmpty()).orElse("ALL"), submitters);
    }

    /** The variables of a submitter who has no process; more may be added to the map. */
    public static Map<String, String> loginVariables(String user, String home) {
        return Exports.ofLogin(user, home);
    }

    /** Those of the submitter's limits that the job is to have. */
    public static Map<Setup.Limit, Long> limits(
            Arguments arguments, Map<Setup.Limit, Long> submitters) {
        Set<String> names = arguments.value(PROPAGATE, JobFlags::limitNames).orElse(Set.of("ALL"));
        Map<Setup.Limit, Long> limits = new TreeMap<>(submitters);
        limits.keySet().removeIf(limit -> !names.contains("ALL") && !names.contains(limit.name()));
        return limits;
    }

    private static Set<String> limitNames(String list) {
        List<String> known =
                Stream.concat(
                                Stream.of("ALL", "NONE"),
                                Stream.of(Setup.Limit.values()).map(Enum::name))
                        .toList();
        return Stream.of((list.isEmpty() ? "ALL" : list).split(",", -1))
                .map(
                        name ->
                                Spelling.oneOf(
                                        name.strip().replaceFirst("(?i)^RLIMIT_", ""),
                                        known,
                                        "limit"))
                .collect(Collectors.toSet());
    }

    /** The name that is given, or else that of the program without its folder. */
    public static String name(Arguments arguments, String program) {
        return arguments.value(NAME).orElse(program.substring(program.lastIndexOf('/') + 1));
    }

    /** Empty if none is named. */
    public static String image(Arguments arguments) {
        return arguments.value(IMAGE, Apptainer::image).orElse("");
    }
}
