package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** {@code berth cancel}. */
public final class CancelCommand extends FlaggedCommand {
    private static final Flag ALL = Flag.plain("all", "Cancel all of your jobs").withShort('a');
    private static final Flag NOW = Flag.plain("now", "Kill at once, with no time to clean up");

    private static final Flag FORCE =
            Flag.plain("force", "Free the hardware of a job in doubt without waiting for its host");

    private final Instance instance;

    public CancelCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(ALL, NOW, FORCE, CommonFlags.HELP)),
                new Usage(
                        "berth cancel JOB[_INDEX][.STEP]... | --all",
                        "End jobs",
                        "Their processes get SIGTERM, and those left after 10 seconds are killed.",
                        "berth cancel 12 13"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = JobIds.operands(arguments);
        if (targets.isEmpty() != arguments.has(ALL)) {
            throw new BadInputException("give either job ids or --all; `berth jobs` lists them");
        }
        if (arguments.has(FORCE)
                && (targets.isEmpty()
                        || targets.stream().anyMatch(target -> target.step().isPresent()))) {
            throw new BadInputException("--force frees whole jobs; give their ids");
        }
        ControllerClient controller = instance.controller(caller);
        if (arguments.has(FORCE) && !controller.isAdministrator()) {
            throw new CommandFailure(
                    "only an administrator may use --force; --now kills your job at once");
        }
        int signal = arguments.has(NOW) || arguments.has(FORCE) ? Signals.KILL : Signals.TERMINATE;
        List<Job> jobs =
                Cancellation.active(
                        controller,
                        targets,
                        arguments.has(ALL) ? Set.of(controller.user().name()) : Set.of());
        if (arguments.has(ALL)) {
            Cancellation.cancelAll(controller, jobs, signal);
        }
        int status = ExitStatus.DONE;
        Map<JobIds.Target, String> denied = new ConcurrentHashMap<>();
        for (JobIds.Target target :
                Cancellation.missed(
                        targets,
                        jobs,
                        Cancellation.noting(
                                denied,
                                each -> {
                                    boolean active =
                                            controller.cancel(each.jobs(), each.step(), signal);
                                    return (arguments.has(FORCE) && free(controller, each, jobs))
                                            || active;
                                }))) {
            if (controller.jobs(JobQuery.of(target.job(), false)).jobs().stream()
                    .anyMatch(target.jobs()::touches)) {
                Dialect.BERTH.say(
                        caller,
                        (target.step().isPresent() ? "that step of job " : "job ")
                                + target.label()
                                + " is not waiting or running");
            } else {
                Dialect.BERTH.say(caller, "error: " + JobIds.unknown(target.label()).getMessage());
                status = ExitStatus.FAILURE;
            }
        }
        targets.stream()
                .distinct()
                .filter(denied::containsKey)
                .forEach(target -> Dialect.BERTH.say(caller, "error: " + denied.get(target)));
        return denied.isEmpty() ? status : ExitStatus.FAILURE;
    }

    private static boolean free(ControllerClient controller, JobIds.Target target, List<Job> jobs) {
        boolean freed = false;
        for (Job job : jobs) {
            if (job.placement().isPresent() && target.jobs().touches(job)) {
                freed |= controller.free(job.id());
            }
        }
        return freed;
    }
}
