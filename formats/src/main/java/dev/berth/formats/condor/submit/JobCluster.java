package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.condor.queue.JobLabels;
import dev.berth.formats.text.Spelling;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The jobs of one submission, in the order of their ProcIds. */
public final class JobCluster {
    private static final String NOWHERE = "/dev/null";
    private static final List<String> NOTIFICATIONS =
            List.of("Never", "Always", "Complete", "Error", "Start");
    private static final List<String> MAIL_TYPES =
            List.of("NONE", "END,FAIL,REQUEUE", "END,FAIL", "FAIL", "BEGIN");
    private static final int MAX_PRIORITY = 1_000_000_000;
    private static final int VANILLA_UNIVERSE = 5;
    private static final long MAX_CHARACTERS = 128 << 20;

    /** One job, as the controller is to be given it. Jobs with one script share the same string. */
    public record Proc(JobSpec spec, String script, Map<String, String> environment) {}

    private final Submitter submitter;
    private final FileChecks files;
    private final HostChoice hosts;
    private final List<Proc> procs = new ArrayList<>();
    private final List<String> warnings;
    private final Map<Requirement, List<Setting>> lines = new HashMap<>();
    private final int topPriority;
    private long characters;

    JobCluster(List<Commands> jobs, List<String> warnings, Submitter submitter) {
        this.submitter = submitter;
        this.warnings = new ArrayList<>(warnings);
        files = new FileChecks(submitter);
        hosts = new HostChoice(submitter, this.warnings::add);
        topPriority = Math.max(0, jobs.stream().mapToInt(JobCluster::priority).max().orElse(0));
        jobs.forEach(this::add);
    }

    public List<Proc> procs() {
        return Collections.unmodifiableList(procs);
    }

    public List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    /** A job's ad, an attribute a line, once the cluster has its number. */
    public String ad(long cluster, int proc) {
        return "ClusterId = "
                + cluster
                + "\nProcId = "
                + proc
                + "\n"
                + JobLabels.filledIn(
                        procs.get(proc).spec().label(JobSpec.Label.DESCRIPTION), cluster);
    }

    /** The lines that these clauses of a job's request came from, each with its place. */
    public List<String> linesOf(List<Clause> clauses) {
        return clauses.stream()
                .flatMap(clause -> lines.getOrDefault(clause.requirement(), List.of()).stream())
                .map(Setting::label)
                .distinct()
                .toList();
    }

    private void add(Commands commands) {
        ClassAd custom = custom(commands);
        Needs needs = new Needs(commands, custom);
        Payload payload = Payload.of(commands, custom, submitter.directory(), files);
        ClassAd asked =
                ClassAd.builder()
                        .put("Iwd", payload.folder())
                        .putAll(needs.ad())
                        .putAll(custom)
                        .build();
        ClassAd ad = ad(commands, payload, asked);

        HostChoice.Choice choice = hosts.choose(commands, ad);
        Map<Requirement, List<Setting>> requirements = new LinkedHashMap<>(needs.lines());
        if (!choice.allowed().isEmpty()) {
            requirements.put(
                    new Requirement.Names(
                            Requirement.Names.Selector.ALLOWED_HOSTS, choice.allowed()),
                    commands.get(Key.REQUIREMENTS).stream().toList());
        }
        requirements.forEach(lines::putIfAbsent);
        Stream.concat(Stream.of(choice.allowed()), choice.preferred().stream())
                .flatMap(List::stream)
                .forEach(host -> characters += host.length());

        String name =
                ad.value("JobBatchName") instanceof Value.Text(String batch)
                        ? batch
                        : payload.name();
        JobSpec spec =
                new JobSpec(
                        ClusterNumber.shown(name),
                        Request.of(requirements.keySet().toArray(Requirement[]::new)),
                        timeLimit(commands, custom),
                        program(commands, payload),
                        labels(commands, payload, ad),
                        conditions(commands),
                        commands.read(
                                Key.MAX_MATERIALIZE,
                                text ->
                                        new JobArray(
                                                Indices.of(0),
                                                Constants.whole(
                                                        text, custom, 1, Integer.MAX_VALUE))),
                        choice.preferred());
        Map<String, String> environment =
                JobEnvironment.of(
                        commands,
                        submitter.environment(),
                        needs.cpus(),
                        payload.image().isPresent());
        keep(
                new Proc(
                        spec,
                        LaunchScript.of(payload, environment, asked, needs.hasGpus()),
                        environment),
                commands);
    }

    private void keep(Proc proc, Commands commands) {
        characters += 2L * proc.spec().label(JobSpec.Label.DESCRIPTION).length();
        Proc last = procs.isEmpty() ? null : procs.getLast();
        if (last != null
                && last.script().equals(proc.script())
                && last.environment().equals(proc.environment())) {
            procs.add(new Proc(proc.spec(), last.script(), last.environment()));
        } else {
            characters += proc.script().length();
            proc.environment()
                    .forEach((name, value) -> characters += name.length() + value.length());
            procs.add(proc);
        }
        if (characters > MAX_CHARACTERS) {
            throw new BadInputException(
                            "the jobs' words, hosts and environments come to more than 128 MiB;"
                                    + " submit fewer than "
                                    + procs.size()
                                    + " at a time")
                    .at(commands.place());
        }
    }

    private static ClassAd custom(Commands commands) {
        ClassAd.Builder ad = ClassAd.builder();
        for (Setting setting : commands.custom()) {
            String name = Keys.attribute(setting.key()).orElseThrow();
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw setting.fault("an attribute's name has letters, digits and _ only");
            }
            ad.put(name, setting.read(Constants::expression));
        }
        return ad.build();
    }

    private static ClassAd ad(Commands commands, Payload payload, ClassAd asked) {
        ClassAd.Builder ad =
                ClassAd.builder()
                        .put("Cmd", payload.program())
                        .put("JobUniverse", VANILLA_UNIVERSE);
        boolean isOld =
                commands.read(Key.ARGUMENTS, text -> !Words.isNewSyntax(text)).orElse(false);
        ad.put(
                isOld ? "Args" : "Arguments",
                isOld ? String.join(" ", payload.arguments()) : Words.join(payload.arguments()));
        ad.put("In", commands.get(Key.INPUT).map(Setting::value).orElse(NOWHERE));
        ad.put("Out", commands.get(Key.OUTPUT).map(Setting::value).orElse(NOWHERE));
        ad.put("Err", commands.get(Key.ERROR).map(Setting::value).orElse(NOWHERE));
        ad.put("JobPrio", priority(commands));
        ad.put("ShouldTransferFiles", payload.staging().isPresent() ? "YES" : "NO");
        commands.read(Key.LOG, path -> FileChecks.resolve(payload.folder(), path))
                .ifPresent(path -> ad.put("UserLog", path));
        commands.read(Key.REQUIREMENTS, Constants::expression)
                .ifPresent(test -> ad.put("Requirements", test));
        commands.read(Key.RANK, Constants::expression).ifPresent(rank -> ad.put("Rank", rank));
        payload.image().ifPresent(image -> ad.put("ContainerImage", image));
        BiConsumer<Key, String> copy =
                (key, name) ->
                        commands.get(key).ifPresent(setting -> ad.put(name, setting.unquoted()));
        copy.accept(Key.BATCH_NAME, "JobBatchName");
        copy.accept(Key.DESCRIPTION, "JobDescription");
        copy.accept(Key.ACCOUNTING_GROUP, "AcctGroup");
        copy.accept(Key.NOTIFY_USER, "NotifyUser");
        copy.accept(Key.TRANSFER_INPUT_FILES, "TransferInput");
        copy.accept(Key.TRANSFER_OUTPUT_FILES, "TransferOutput");
        copy.accept(Key.TRANSFER_OUTPUT_REMAPS, "TransferOutputRemaps");
        return ad.putAll(asked).build();
    }

    private Program program(Commands commands, Payload payload) {
        List<String> arguments =
                Stream.concat(Stream.of(payload.program()), payload.arguments().stream())
                        .map(ClusterNumber::shown)
                        .toList();
        Streams streams =
                new Streams(
                        file(commands, Key.INPUT, payload).orElse(NOWHERE),
                        file(commands, Key.OUTPUT, payload).orElse(NOWHERE),
                        file(commands, Key.ERROR, payload).orElse(NOWHERE),
                        false,
                        false);
        return new Program(arguments, "", "", payload.folder(), submitter.umask(), streams, false);
    }

    /** As a pattern, once it is known that the file or its folder is there. */
    private Optional<String> file(Commands commands, Key key, Payload payload) {
        return commands.get(key)
                .map(
                        setting -> {
                            String path = FileChecks.resolve(payload.folder(), setting.value());
                            if (path.contains("\\")
                                    || setting.value().contains("://")
                                    || path.endsWith("/")) {
                                throw setting.fault(
                                        "name a file on the shared file system, with no backslash"
                                                + " in its path");
                            }
                            if (key == Key.INPUT) {
                                files.requireFile(path, setting);
                            } else {
                                files.requireFolder(
                                        path.substring(0, path.lastIndexOf('/')), setting);
                            }
                            return ClusterNumber.pattern(path);
                        });
    }

    private Map<JobSpec.Label, String> labels(Commands commands, Payload payload, ClassAd ad) {
        Map<JobSpec.Label, String> labels = new EnumMap<>(JobSpec.Label.class);
        labels.put(JobSpec.Label.DESCRIPTION, ClusterNumber.pattern(ad.printLong()));
        file(commands, Key.LOG, payload)
                .ifPresent(path -> labels.put(JobSpec.Label.EVENT_LOG, path));
        commands.get(Key.ACCOUNTING_GROUP)
                .ifPresent(group -> labels.put(JobSpec.Label.ACCOUNT, group.unquoted()));
        commands.get(Key.NOTIFY_USER)
                .ifPresent(user -> labels.put(JobSpec.Label.MAIL_USER, user.unquoted()));
        commands.read(
                        Key.NOTIFICATION,
                        text -> NOTIFICATIONS.indexOf(Spelling.oneOf(text, NOTIFICATIONS, "value")))
                .filter(index -> index > 0)
                .ifPresent(
                        index ->
                                labels.put(
                                        JobSpec.Label.MAIL_TYPE,
                                        MAIL_TYPES.get(index) + ",ARRAY_TASKS"));
        return labels;
    }

    private static Optional<Duration> timeLimit(Commands commands, ClassAd custom) {
        return Stream.of(Key.ALLOWED_EXECUTE_DURATION, Key.ALLOWED_JOB_DURATION)
                .flatMap(
                        key ->
                                commands
                                        .read(
                                                key,
                                                text ->
                                                        Constants.whole(
                                                                text, custom, 1, Integer.MAX_VALUE))
                                        .stream())
                .min(Comparator.naturalOrder())
                .map(Duration::ofSeconds);
    }

    private static int priority(Commands commands) {
        return commands.read(
                        Key.PRIORITY,
                        text -> Constants.whole(text, ClassAd.EMPTY, -MAX_PRIORITY, MAX_PRIORITY))
                .orElse(0);
    }

    /** A priority orders one's own jobs, and must not put any ahead of other people's. */
    private Conditions conditions(Commands commands) {
        return new Conditions(
                commands.isTrue(Key.HOLD, false),
                Optional.empty(),
                Optional.empty(),
                Dependencies.NONE,
                false,
                topPriority - priority(commands),
                Optional.empty(),
                true);
    }
}
