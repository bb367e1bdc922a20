package dev.berth.formats.slurm.job;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.scheduler.job.JobSpec;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private static final Flag EXPORT =
            Flag.valued(
                    "export",
                    "LIST",
                    "Variables to pass: ALL (the default), NONE, or [ALL,]NAME[=VALUE],...");

    private static final Map<JobSpec.Label, Flag> LABELS =
            new EnumMap<>(
                    Map.of(
                            JobSpec.Label.ACCOUNT,
                                    Flag.valued(
                                                    "account",
                                                    "NAME",
                                                    "An account to show with the job")
                                            .withShort('A'),
                            JobSpec.Label.COMMENT,
                                    Flag.valued(
                                            "comment", "TEXT", "A comment to show with the job"),
                            JobSpec.Label.QOS,
                                    Flag.valued(
                                                    "qos",
                                                    "NAME",
                                                    "A quality of service to show with the job")
                                            .withShort('q')));

    /** Accepted so that scripts run unchanged. They do nothing, and docs/jobs.md says so. */
    private static final List<Flag> IGNORED =
            List.of(
                    Flag.valued("mail-type", "", ""),
                    Flag.valued("mail-user", "", ""),
                    Flag.valued("wckey", "", ""),
                    Flag.valued("wait-all-nodes", "", ""),
                    Flag.plain("requeue", ""),
                    Flag.plain("no-requeue", ""));

    /** These and the request's flags: all that describes a job. */
    public static final List<Flag> FLAGS =
            Stream.of(
                            RequestFlags.FLAGS,
                            List.of(NAME, TIME, OUTPUT, ERROR, INPUT, OPEN_MODE, DIRECTORY, EXPORT),
                            LABELS.values(),
                            IGNORED)
                    .<Flag>flatMap(Collection::stream)
                    .toList();

    /**
     * What a login would set, which is all that a job has of the submitter's variables unless ALL
     * is exported.
     */
    private static final Set<String> ALWAYS_PASSED = Set.of("HOME", "USER", "LOGNAME", "SHELL");

    private static final String PLAIN_PATH = "/usr/local/bin:/usr/bin:/bin";

    private JobFlags() {}

    /** {@link #FLAGS} after a command's own. */
    public static List<Flag> after(Flag... own) {
        return Stream.concat(Stream.of(own), FLAGS.stream()).toList();
    }

    public static Optional<Duration> timeLimit(Arguments arguments) {
        return arguments.value(TIME, Durations::parseLimit).flatMap(limit -> limit);
    }

    public static Map<JobSpec.Label, String> labels(Arguments arguments) {
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        LABELS.forEach(
                (label, flag) -> arguments.value(flag).ifPresent(text -> labels.put(label, text)));
        return labels;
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
        List<String> items = List.of(arguments.value(EXPORT).orElse("ALL").split(",", -1));
        Map<String, String> variables = new LinkedHashMap<>(submitters);
        if (items.stream().noneMatch("ALL"::equalsIgnoreCase)) {
            variables
                    .keySet()
                    .removeIf(
                            name ->
                                    !ALWAYS_PASSED.contains(name)
                                            && !name.startsWith("SLURM_")
                                            && !items.contains(name));
            variables.putIfAbsent("PATH", PLAIN_PATH);
        }
        for (String item : items) {
            int equals = item.indexOf('=');
            if (equals > 0) {
                variables.put(item.substring(0, equals), item.substring(equals + 1));
            }
        }
        return variables;
    }

    /** The name that is given, or else that of the program without its folder. */
    public static String name(Arguments arguments, String program) {
        return arguments.value(NAME).orElse(program.substring(program.lastIndexOf('/') + 1));
    }
}
