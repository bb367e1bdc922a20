package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.answer.RefusalText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Durations;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Past;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.job.JobTarget;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** {@code berth requeue}. */
public final class RequeueCommand extends FlaggedCommand {

    private final Instance instance;

    public RequeueCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(FailedJobs.FLAG, CommonFlags.HELP)),
                new Usage(
                        "berth requeue [--failed] JOB...",
                        "Run batch jobs again from the start",
                        "A job that has ended can be run again for "
                                + Durations.print(Past.REQUEUE_WINDOW)
                                + ", and an element for as long as its array goes on.",
                        "berth requeue 12 '14_[1-5]'\nberth requeue --failed 14"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = JobIds.wholeJobs(arguments);
        ControllerClient controller = instance.controller(caller);
        int status = ExitStatus.DONE;
        for (JobIds.Target target : targets) {
            Optional<String> error =
                    arguments.has(FailedJobs.FLAG)
                            ? requeueFailed(caller, controller, target)
                            : requeue(controller, target);
            if (error.isPresent()) {
                Dialect.BERTH.say(caller, "error: " + error.get());
                status = ExitStatus.FAILURE;
            }
        }
        return status;
    }

    private static Optional<String> requeueFailed(
            Caller caller, ControllerClient controller, JobIds.Target target) {
        Instant before = controller.jobs(JobQuery.of(target.job(), false)).now();
        Optional<JobIds.Target> failed = FailedJobs.of(controller, target, before);
        if (failed.isEmpty()) {
            Dialect.BERTH.say(caller, "nothing of " + target.label() + " has failed");
            return Optional.empty();
        }
        // The scheduler is content if it can repeat any of them.
        Optional<String> error =
                requeue(controller, failed.get())
                        .or(
                                () ->
                                        FailedJobs.of(controller, failed.get(), before)
                                                .map(RequeueCommand::tooLate));
        if (error.isEmpty()) {
            Dialect.BERTH.say(caller, failed.get().label() + " will run again");
        }
        return error;
    }

    private static Optional<String> requeue(ControllerClient controller, JobIds.Target target) {
        return controller
                .requeue(target.jobs(), false)
                .map(
                        refused ->
                                refused.reason() == Refusal.ALREADY_ENDED
                                        ? tooLate(target)
                                        : target.label() + ": " + RefusalText.of(refused));
    }

    private static String tooLate(JobIds.Target target) {
        return target.label()
                + " has ended, and its script and variables are no longer kept; submit it again"
                + (target.jobs() instanceof JobTarget.Elements elements
                        ? " with --array=" + ArrayText.print(elements.indices())
                        : "");
    }
}
