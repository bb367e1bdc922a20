package dev.berth.cli.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.DependencyText;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.ShellWords;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The changes in {@code scontrol update JobId=12 ...}, read and checked before any is made. */
final class JobUpdate {
    static final Keyword SUBJECT = new Keyword("JobId", 3);

    private static final int DEFAULT_NICE = 100;

    /** What can be changed. One with a flag changes the request as that flag of sbatch's would. */
    private enum Key {
        NAME("Name", 2, ""),
        JOB_NAME("JobName", 4, ""),
        TIME_LIMIT("TimeLimit", 5, ""),
        START_TIME("StartTime", 2, ""),
        ELIGIBLE_TIME("EligibleTime", 2, ""),
        DEPENDENCY("Dependency", 1, ""),
        NICE("Nice", 2, ""),
        COMMENT("Comment", 3, ""),
        ACCOUNT("Account", 1, ""),
        QOS("QOS", 2, ""),
        RESERVATION("ReservationName", 3, ""),
        MAIL_TYPE("MailType", 5, ""),
        MAIL_USER("MailUser", 5, ""),
        THROTTLE("ArrayTaskThrottle", 10, ""),
        REQUEUE("Requeue", 4, ""),
        PARTITION("Partition", 2, "partition"),
        NODES("NumNodes", 4, "nodes"),
        TASKS("NumTasks", 4, "ntasks"),
        TASKS_PER_NODE("TasksPerNode", 2, "ntasks-per-node"),
        CPUS_PER_TASK("CPUsPerTask", 6, "cpus-per-task"),
        CPUS_PER_NODE("MinCPUsNode", 4, "mincpus"),
        MEMORY("MinMemoryNode", 10, "mem"),
        MEMORY_PER_CPU("MinMemoryCPU", 10, "mem-per-cpu"),
        DISK("MinTmpDiskNode", 5, "tmp"),
        GRES("Gres", 2, "gres"),
        TRES_PER_NODE("TresPerNode", 8, "gres"),
        FEATURES("Features", 1, "constraint"),
        REQUIRED("ReqNodeList", 8, "nodelist"),
        NODE_LIST("NodeList", 8, "nodelist"),
        EXCLUDED("ExcNodeList", 3, "exclude");

        private final String word;
        private final int least;
        private final String flag;

        Key(String word, int least, String flag) {
            this.word = word;
            this.least = least;
            this.flag = flag;
        }
    }

    /** Slurm words this as a refusal of the job, unlike other bad values. */
    static final class BadDependency extends RuntimeException {
        BadDependency(BadInputException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final List<String> jobs = new ArrayList<>();
    private final Map<Key, String> values = new EnumMap<>(Key.class);
    private final Instant now;
    private final ZoneId zone;

    JobUpdate(List<Assignment> assignments, Instant now, ZoneId zone) {
        this.now = now;
        this.zone = zone;
        for (Assignment each : assignments) {
            // TimeLimit+=5 and TimeLimit=+5 are the same.
            boolean signed = each.key().endsWith("+") || each.key().endsWith("-");
            int end = each.key().length() - (signed ? 1 : 0);
            if (SUBJECT.matches(each.key())) {
                jobs.add(each.value());
            } else {
                values.put(
                        Keyword.among(
                                        Key.values(),
                                        key -> new Keyword(key.word, key.least),
                                        each.key().substring(0, end))
                                .filter(key -> !signed || key == Key.TIME_LIMIT)
                                .orElseThrow(() -> Complaint.unsupported(each.text(), supported())),
                        each.key().substring(end) + each.value());
            }
        }
        if (values.isEmpty()) {
            throw new Complaint("No changes specified");
        }
    }

    private static String supported() {
        return Arrays.stream(Key.values()).map(key -> key.word).collect(Collectors.joining(", "));
    }

    List<String> jobs() {
        return jobs;
    }

    JobEdit edit(Request current) {
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        read(Key.COMMENT, text -> text).ifPresent(text -> labels.put(JobSpec.Label.COMMENT, text));
        read(Key.ACCOUNT, text -> text).ifPresent(text -> labels.put(JobSpec.Label.ACCOUNT, text));
        read(Key.QOS, text -> text).ifPresent(text -> labels.put(JobSpec.Label.QOS, text));
        read(Key.RESERVATION, text -> text)
                .ifPresent(text -> labels.put(JobSpec.Label.LEASE, text));
        read(Key.MAIL_TYPE, JobFlags::mailEvents)
                .ifPresent(text -> labels.put(JobSpec.Label.MAIL_TYPE, text));
        read(Key.MAIL_USER, text -> text)
                .ifPresent(text -> labels.put(JobSpec.Label.MAIL_USER, text));
        boolean relative = values.getOrDefault(Key.TIME_LIMIT, "").matches("[+-].*");
        Function<String, Instant> moment = text -> Moments.parseNext(text, now, zone);
        return new JobEdit(
                read(Key.NAME, text -> text).or(() -> read(Key.JOB_NAME, text -> text)),
                relative
                        ? Optional.empty()
                        : read(
                                Key.TIME_LIMIT,
                                text -> Durations.parseLimit(text).orElse(Duration.ZERO)),
                relative ? read(Key.TIME_LIMIT, JobUpdate::signed).orElseThrow() : Duration.ZERO,
                request(current),
                labels,
                Optional.empty(),
                read(Key.START_TIME, moment).or(() -> read(Key.ELIGIBLE_TIME, moment)),
                dependencies(),
                read(
                        Key.NICE,
                        text ->
                                text.isEmpty()
                                        ? DEFAULT_NICE
                                        : Numbers.parse(
                                                text, -Integer.MAX_VALUE, Integer.MAX_VALUE)),
                read(Key.REQUEUE, text -> Numbers.parse(text, 0, 1) == 1),
                read(Key.THROTTLE, text -> Numbers.parse(text, 0, Integer.MAX_VALUE)));
    }

    private Optional<Dependencies> dependencies() {
        try {
            return Optional.ofNullable(values.get(Key.DEPENDENCY)).map(DependencyText::parse);
        } catch (BadInputException fault) {
            throw new BadDependency(fault);
        }
    }

    private static Duration signed(String text) {
        Duration length = Durations.parse(text.substring(1));
        return text.startsWith("-") ? length.negated() : length;
    }

    boolean changesRequest() {
        return values.keySet().stream().anyMatch(key -> !key.flag.isEmpty());
    }

    /** The new flags over those that the job has. An empty value takes its flag away. */
    private Optional<Request> request(Request current) {
        if (!changesRequest()) {
            return Optional.empty();
        }
        Arguments changed = Arguments.NONE;
        List<Match> kept =
                new ArrayList<>(
                        FlagParser.anyOrder(RequestFlags.FLAGS)
                                .parse(ShellWords.split(RequestFlags.print(current)))
                                .matches());
        for (Map.Entry<Key, String> entry : values.entrySet()) {
            if (!entry.getKey().flag.isEmpty()) {
                Flag flag = RequestFlags.named(entry.getKey().flag);
                kept.removeIf(match -> match.is(flag));
                if (!entry.getValue().isEmpty()) {
                    changed =
                            changed.followedBy(
                                    Arguments.of(flag, entry.getValue(), entry.getKey().word));
                }
            }
        }
        return Optional.of(RequestFlags.read(changed.over(new Arguments(kept, List.of()))));
    }

    private <T> Optional<T> read(Key key, Function<String, T> reader) {
        try {
            return Optional.ofNullable(values.get(key)).map(reader);
        } catch (BadInputException fault) {
            throw new BadInputException("Invalid " + key.word + " value\n" + fault.getMessage());
        }
    }
}
