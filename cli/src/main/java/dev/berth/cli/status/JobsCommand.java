package dev.berth.cli.status;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.BadInputException;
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
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code berth jobs}: what runs, what waits and why, and how jobs ended. */
public final class JobsCommand implements Command {
    private static final Duration RECENT = Duration.ofDays(7);

    private static final Flag ALL =
            Flag.plain("all", "Add the jobs that ended in the last 7 days").withShort('a');
    private static final Flag USERS =
            Flag.valued("user", "USERS", "Only these users' jobs, by name or number")
                    .withShort('u');
    private static final FlagParser PARSER =
            FlagParser.anyOrder(List.of(ALL, USERS, CommonFlags.JSON, CommonFlags.HELP));

    private final Instance instance;
    private final InstantSource clock;

    public JobsCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    JobsCommand(Instance instance, InstantSource clock) {
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Show what runs, what waits and why";
    }

    @Override
    public int run(Caller caller, List<String> words) {
        Arguments arguments = PARSER.parse(words);
        if (arguments.has(CommonFlags.HELP)) {
            caller.print(
                    PARSER.help(
                            "berth jobs [FLAGS] [ID...]",
                            "Lists the jobs that are running or waiting. A job named by its id is"
                                    + " shown however\n"
                                    + "long ago it ended.",
                            "berth jobs --all --user=$USER"));
            return ExitStatus.DONE;
        }
        List<JobIds.Target> targets = targets(arguments.operands());
        Set<Long> ids = targets.stream().map(JobIds.Target::job).collect(Collectors.toSet());
        Set<String> users = items(arguments.values(USERS)).collect(Collectors.toSet());
        Optional<Instant> since =
                ids.isEmpty()
                        ? Optional.of(clock.instant().minus(RECENT)).filter(_ -> arguments.has(ALL))
                        : Optional.of(Instant.EPOCH);
        ControllerClient controller = instance.controller(caller);
        JobListing listing = controller.jobs(new JobQuery(ids, users, Set.of(), since, false));
        List<Job> jobs =
                listing.jobs().stream()
                        .filter(
                                job ->
                                        targets.isEmpty()
                                                || targets.stream()
                                                        .anyMatch(
                                                                target ->
                                                                        target.jobs().touches(job)))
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
            caller.print(
                    table(jobs, report.timeline(), report.reasons(), report.plans())
                            .render(caller.terminalColumns()));
        } else if (ids.isEmpty()) {
            caller.print(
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
                        .filter(target -> jobs.stream().noneMatch(target.jobs()::touches))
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

    private static List<JobIds.Target> targets(List<String> words) {
        try {
            return JobIds.targets(words);
        } catch (BadInputException fault) {
            throw new BadInputException(
                    fault.getMessage() + "; give one from `berth jobs`, such as 12 or 12_3");
        }
    }

    private static FittedTable table(
            List<Job> jobs,
            Timeline timeline,
            Function<Job, Optional<String>> reasons,
            Map<Long, Claim> plans) {
        FittedTable table =
                new FittedTable("ID", "NAME", "USER", "STATE", "TIME", "HOSTS", "DEVICES", "NOTE");
        for (Job job : jobs) {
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
