package dev.berth.cli.status;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ElementNames;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.FailedJobs;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.JobsJson;
import dev.berth.formats.answer.Timeline;
import dev.berth.formats.answer.WaitingReasons;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code berth jobs}: what runs, what waits and why, and how jobs ended. */
public final class JobsCommand extends FlaggedCommand {
    private static final Duration RECENT = Duration.ofDays(7);

    private static final Flag ALL =
            Flag.plain("all", "Add the jobs that ended in the last 7 days").withShort('a');
    private static final Flag USERS =
            Flag.valued("user", "USERS", "Only these users' jobs, by name or number")
                    .withShort('u');
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    List.of(ALL, FailedJobs.FLAG, USERS, CommonFlags.JSON, CommonFlags.HELP));

    /** An array's elements stay together and in order, whichever ids they drew as they started. */
    private static final Comparator<Job> BY_NAME =
            Comparator.comparingLong(Job::family)
                    .thenComparingInt(
                            job -> job.part().map(part -> part.indices().first()).orElse(0));

    private final Instance instance;
    private final InstantSource clock;

    public JobsCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    JobsCommand(Instance instance, InstantSource clock) {
        super(
                PARSER,
                new Usage(
                        "berth jobs [FLAGS] [JOB...]",
                        "Show what runs, what waits and why",
                        "A job or an array that is named is shown however long ago it ended.",
                        "berth jobs --all --user=$USER\nberth jobs --failed 12"));
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = JobIds.operands(arguments);
        Set<Long> ids = targets.stream().map(JobIds.Target::job).collect(Collectors.toSet());
        Set<String> users = items(arguments.values(USERS)).collect(Collectors.toSet());
        Optional<Instant> since =
                ids.isEmpty()
                        ? Optional.of(clock.instant().minus(RECENT))
                                .filter(_ -> arguments.has(ALL) || arguments.has(FailedJobs.FLAG))
                        : Optional.of(Instant.EPOCH);
        ControllerClient controller = instance.controller(caller);
        JobListing listing = controller.jobs(new JobQuery(ids, users, Set.of(), since, false));
        List<Job> named =
                listing.jobs().stream()
                        .filter(
                                job ->
                                        targets.isEmpty()
                                                || targets.stream()
                                                        .anyMatch(
                                                                target ->
                                                                        target.jobs().touches(job)))
                        .toList();
        List<Job> jobs =
                named.stream()
                        .filter(job -> !arguments.has(FailedJobs.FLAG) || FailedJobs.includes(job))
                        .toList();
        JobsJson report =
                JobsJson.of(
                        jobs,
                        new Timeline(listing.now(), caller.timeZone()),
                        listing::obstacle,
                        new WaitingReasons(controller.questions()::assessBriefly),
                        controller.policy()::plans);
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(report.list(jobs) + "\n");
        } else if (!jobs.isEmpty()) {
            Map<String, String> renamed = new HashMap<>();
            Function<Job, Optional<String>> reasons =
                    job ->
                            report.reasons()
                                    .apply(job)
                                    .map(
                                            reason ->
                                                    renamed.computeIfAbsent(
                                                            reason,
                                                            _ ->
                                                                    ElementNames.in(
                                                                            reason, controller)));
            caller.print(
                    table(jobs, report.timeline(), reasons, report.plans())
                            .render(caller.screen()));
            if (caller.screen().isTerminal()) {
                caller.show(footer(jobs, since.isPresent()));
            }
        } else if (arguments.has(FailedJobs.FLAG)) {
            caller.print(
                    ids.isEmpty()
                            ? "No job has failed in the last 7 days.\n"
                            : named.isEmpty() ? "" : "None has failed.\n");
        } else if (ids.isEmpty()) {
            caller.show(
                    (users.isEmpty()
                                    ? "No jobs"
                                    : "No jobs of "
                                            + Texts.shorten(
                                                    String.join(" or ", new TreeSet<>(users))))
                            + (arguments.has(ALL)
                                    ? " in the last 7 days.\n"
                                    : " are running or waiting. --all adds those that ended.\n"));
        }
        if (listing.cutShort()) {
            caller.printError(
                    "Only the latest " + JobListing.MAX_ENDED_JOBS + " ended jobs are shown.\n");
        }
        List<String> missing =
                targets.stream()
                        .filter(target -> named.stream().noneMatch(target.jobs()::touches))
                        .map(JobIds.Target::label)
                        .distinct()
                        .toList();
        if (!missing.isEmpty()) {
            throw new CommandFailure(
                    "there is no job "
                            + Words.some(missing, 10, "or")
                            + (users.isEmpty() ? "" : " of that user")
                            + "; `berth jobs --all` lists the recent ones");
        }
        return ExitStatus.DONE;
    }

    private static Stream<String> items(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .filter(item -> !item.isEmpty());
    }

    /** How many jobs are in each state, and the command that a person may want next. */
    private static String footer(List<Job> jobs, boolean hasEnded) {
        Optional<Job> element = jobs.stream().filter(job -> job.part().isPresent()).findFirst();
        if (element.isEmpty()) {
            return "";
        }
        if (!hasEnded) {
            return "\n`berth jobs "
                    + element.get().family()
                    + "` adds the elements that have ended.\n";
        }
        Map<State, Long> counts = new EnumMap<>(State.class);
        jobs.forEach(
                job ->
                        counts.merge(
                                job.state(),
                                job.part().map(part -> (long) part.indices().size()).orElse(1L),
                                Long::sum));
        return counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + JobText.word(count.getKey()))
                        .collect(Collectors.joining(", ", "\n", ".\n"))
                + jobs.stream()
                        .filter(FailedJobs::includes)
                        .findFirst()
                        .map(
                                job ->
                                        "Read one with `berth logs "
                                                + ArrayText.label(job)
                                                + "`; run them again with `berth requeue --failed "
                                                + job.family()
                                                + "`.\n")
                        .orElse("");
    }

    private static Table table(
            List<Job> jobs,
            Timeline timeline,
            Function<Job, Optional<String>> reasons,
            Map<Long, Claim> plans) {
        Table table =
                new Table("ID", "NAME", "USER", "STATE", "TIME", "HOSTS", "DEVICES", "NOTE")
                        .cutting("NAME", "USER", "HOSTS", "DEVICES");
        for (Job job : jobs.stream().sorted(BY_NAME).toList()) {
            table.row(
                    ArrayText.label(job),
                    job.spec().name(),
                    job.user().name(),
                    JobText.word(job.state()),
                    job.progress().started().isPresent()
                            ? Durations.printSqueue(job.progress().elapsed(timeline.now()))
                            : "-",
                    job.placement().map(given -> Words.hosts(given.hostNames())).orElse("-"),
                    job.placement().map(JobText::devices).orElse("-"),
                    JobText.note(job, timeline, reasons, Optional.ofNullable(plans.get(job.id()))));
        }
        return table;
    }
}
