package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Cancellation;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.SignalNames;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code scancel}. As in Slurm, to cancel a job that is unknown or has ended is no error. */
public final class ScancelCommand extends FlaggedCommand {
    private static final Flag SIGNAL =
            Flag.valued(
                            "signal",
                            "SIGNAL",
                            "Send this signal to the job's steps instead of ending it")
                    .withShort('s');
    private static final Flag BATCH =
            Flag.plain("batch", "Signal only the batch script").withShort('b');
    private static final Flag FULL =
            Flag.plain("full", "Signal the batch script and its children too").withShort('f');
    private static final Flag INTERACTIVE =
            Flag.plain("interactive", "Ask about each job").withShort('i');
    private static final Flag VERBOSE = Flag.plain("verbose", "Report each job").withShort('v');
    private static final Flag QUIET =
            Flag.plain("quiet", "Do not report jobs that have ended").withShort('Q');

    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    ScancelFilter.FLAGS.stream(),
                                    Stream.of(
                                            SIGNAL,
                                            BATCH,
                                            FULL,
                                            INTERACTIVE,
                                            VERBOSE,
                                            QUIET,
                                            Flag.plain("ctld", ""),
                                            Flag.plain("hurry", "").withShort('H'),
                                            Flag.valued("clusters", "NAME", "").withShort('M'),
                                            // To ignore a filter would cancel too much.
                                            Flag.valued("wckey", "KEY", "")
                                                    .refused(
                                                            "jobs' keys are not kept; choose them"
                                                                    + " by --name or --account"),
                                            Flag.valued("sibling", "CLUSTER", "")
                                                    .refused("there is one cluster"),
                                            SlurmVersion.FLAG,
                                            CommonFlags.HELP.withAlias("usage")))
                            .toList());

    private static final InputVariables VARIABLES =
            InputVariables.of(PARSER.flags())
                    .prefixed(
                            "SCANCEL_",
                            "account",
                            "batch",
                            "full",
                            "interactive",
                            "name",
                            "partition",
                            "qos",
                            "state",
                            "user",
                            "verbose",
                            "wckey");

    /** Slurm's scancel exits with the low byte of its error's number, which is 2002. */
    private static final int ACCESS_DENIED = 210;

    private final Instance instance;

    public ScancelCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "scancel [FLAGS] [JOB[_INDEX][.STEP]...]",
                        "End or signal jobs",
                        "An array's id stands for all its elements.",
                        "scancel --me --state=PENDING"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments given) {
        if (given.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        Arguments arguments = given.over(VARIABLES.read(caller.environment()));
        List<JobIds.Target> named = JobIds.targets(arguments.operands());
        if (named.isEmpty() && !ScancelFilter.isGiven(arguments)) {
            throw new BadInputException(
                    "No job identification provided\n"
                            + "Give ids from squeue, or a filter such as --me or --name.");
        }
        Optional<Integer> signal = arguments.value(SIGNAL).map(SignalNames::parse);
        ControllerClient controller = instance.controller(caller);
        ScancelFilter filter = new ScancelFilter(arguments, controller);
        List<Job> listed = Cancellation.active(controller, named, filter.users());
        // Others may have jobs of the same name or state, and those were not meant.
        List<Job> jobs =
                named.isEmpty() && filter.users().isEmpty()
                        ? Cancellation.changeable(controller, listed)
                        : listed;
        List<JobIds.Target> targets =
                ScancelFilter.isGiven(arguments) ? filter.narrow(named, jobs) : named;
        if (arguments.has(INTERACTIVE)) {
            targets = confirmed(caller, targets, jobs);
        }
        if (arguments.has(VERBOSE)) {
            String verb = signal.map(number -> "Signal " + number + " to").orElse("Terminating");
            targets.forEach(
                    target ->
                            caller.printError(
                                    "scancel: " + verb + " job " + target.label() + "\n"));
        }
        Input.Reach reach =
                arguments.has(FULL)
                        ? Input.Reach.EVERYTHING
                        : arguments.has(BATCH) ? Input.Reach.SCRIPT : Input.Reach.STEPS;
        Predicate<JobIds.Target> call =
                target ->
                        signal.orElse(Signals.KILL) == Signals.KILL
                                ? controller.cancel(
                                        target.jobs(),
                                        target.step(),
                                        signal.orElse(Signals.TERMINATE))
                                : controller.signal(
                                        target.jobs(), target.step(), signal.get(), reach);
        Map<JobIds.Target, String> denied = new ConcurrentHashMap<>();
        List<JobIds.Target> missed =
                Cancellation.missed(targets, jobs, Cancellation.noting(denied, call));
        targets.stream()
                .distinct()
                .filter(denied::containsKey)
                .forEach(
                        target ->
                                complain(caller, target, SlurmRefusals.firstLine(Refusal.ACCESS)));
        boolean fails =
                signal.isPresent()
                        && !named.isEmpty()
                        && !missed.isEmpty()
                        && !arguments.has(QUIET);
        if (fails || arguments.has(VERBOSE)) {
            for (JobIds.Target target : missed) {
                complain(caller, target, whyMissed(controller, target, jobs, signal.isPresent()));
            }
        }
        if (!denied.isEmpty()) {
            return ACCESS_DENIED;
        }
        return fails ? ExitStatus.FAILURE : ExitStatus.DONE;
    }

    private static void complain(Caller caller, JobIds.Target target, String why) {
        caller.printError(
                "scancel: error: Kill job error on job id " + target.label() + ": " + why + "\n");
    }

    private static String whyMissed(
            ControllerClient controller,
            JobIds.Target target,
            List<Job> active,
            boolean signalled) {
        if (signalled
                && active.stream()
                        .anyMatch(
                                job ->
                                        job.state() == State.PENDING
                                                && target.jobs().touches(job))) {
            return "Job is pending execution";
        }
        return signalled || controller.job(target.job()).isEmpty()
                ? "Invalid job id specified"
                : "Job/step already completing or completed";
    }

    /** The end of the input means no to the rest. */
    private static List<JobIds.Target> confirmed(
            Caller caller, List<JobIds.Target> targets, List<Job> jobs) {
        List<JobIds.Target> confirmed = new ArrayList<>();
        StringBuilder typed = new StringBuilder();
        for (JobIds.Target target : targets) {
            Optional<Job> job = jobs.stream().filter(target.jobs()::touches).findFirst();
            if (job.isEmpty()) {
                continue;
            }
            caller.print(
                    "Cancel job_id="
                            + target.label()
                            + " name="
                            + Texts.printable(job.get().spec().name())
                            + " [y/n]? ");
            caller.flush();
            while (typed.indexOf("\n") < 0) {
                String more =
                        caller.foreground()
                                .read()
                                .map(chunk -> chunk.bytes().toStringUtf8())
                                .orElse("");
                if (more.isEmpty() || typed.length() > BatchScript.MAX_BYTES) {
                    return confirmed;
                }
                typed.append(more);
            }
            if (Character.toLowerCase(typed.charAt(0)) == 'y') {
                confirmed.add(target);
            }
            typed.delete(0, typed.indexOf("\n") + 1);
        }
        return confirmed;
    }
}
