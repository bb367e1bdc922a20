package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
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
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** {@code berth cancel}. */
public final class CancelCommand extends FlaggedCommand {
    private static final Flag ALL = Flag.plain("all", "Cancel all of your jobs").withShort('a');
    private static final Flag NOW = Flag.plain("now", "Kill at once, with no time to clean up");

    private final Instance instance;

    public CancelCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(ALL, NOW, CommonFlags.HELP)),
                new Usage(
                        "berth cancel JOB[.STEP]... | --all",
                        "End jobs",
                        "Their processes get SIGTERM, and those left after 10 seconds are killed.",
                        "berth cancel 12 13"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = arguments.operands().stream().map(JobIds::target).toList();
        if (targets.isEmpty() != arguments.has(ALL)) {
            throw new BadInputException("give either job ids or --all; `berth jobs` lists them");
        }
        ControllerClient controller = instance.controller(caller);
        if (arguments.has(ALL)) {
            List<Job> jobs =
                    controller
                            .jobs(
                                    new JobQuery(
                                            Set.of(),
                                            Set.of(controller.user().name()),
                                            Set.of(),
                                            Optional.empty(),
                                            false))
                            .jobs();
            Cancellation.cancelAll(controller, jobs);
            if (arguments.has(NOW)) {
                jobs.forEach(job -> controller.cancel(job.id(), OptionalInt.empty(), Signals.KILL));
            }
        }
        int status = ExitStatus.DONE;
        for (JobIds.Target target : targets) {
            if (controller.cancel(
                    target.job(),
                    target.step(),
                    arguments.has(NOW) ? Signals.KILL : Signals.TERMINATE)) {
                continue;
            }
            if (controller.job(target.job()).isPresent()) {
                Dialect.BERTH.say(
                        caller,
                        (target.step().isPresent() ? "that step of job " : "job ")
                                + target.job()
                                + " is not waiting or running");
            } else {
                Dialect.BERTH.say(caller, "error: " + JobIds.unknown(target.job()).getMessage());
                status = ExitStatus.FAILURE;
            }
        }
        return status;
    }
}
