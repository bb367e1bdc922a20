package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@code berth hold}, {@code release} and {@code requeue}. */
public final class ChangeCommand extends FlaggedCommand {
    private final Instance instance;
    private final BiFunction<ControllerClient, JobTarget, Optional<Reply.Refused>> change;

    private ChangeCommand(
            Instance instance,
            String name,
            String summary,
            BiFunction<ControllerClient, JobTarget, Optional<Reply.Refused>> change) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.HELP)),
                new Usage(
                        "berth " + name + " JOB...",
                        summary,
                        "",
                        "berth " + name + " 12 14_[1-5]"));
        this.instance = instance;
        this.change = change;
    }

    public static ChangeCommand hold(Instance instance) {
        return new ChangeCommand(
                instance,
                "hold",
                "Keep waiting jobs from starting",
                (controller, jobs) -> controller.edit(jobs, JobEdit.hold(true)));
    }

    public static ChangeCommand release(Instance instance) {
        return new ChangeCommand(
                instance,
                "release",
                "Let held jobs start",
                (controller, jobs) -> controller.edit(jobs, JobEdit.hold(false)));
    }

    public static ChangeCommand requeue(Instance instance) {
        return new ChangeCommand(
                instance,
                "requeue",
                "Run batch jobs again from the start",
                (controller, jobs) -> controller.requeue(jobs, false));
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = JobIds.targets(arguments.operands());
        if (targets.isEmpty() || targets.stream().anyMatch(target -> target.step().isPresent())) {
            throw new BadInputException("give the ids of whole jobs; `berth jobs` lists them");
        }
        ControllerClient controller = instance.controller(caller);
        int status = ExitStatus.DONE;
        for (JobIds.Target target : targets) {
            Optional<Reply.Refused> refused = change.apply(controller, target.jobs());
            if (refused.isPresent()) {
                Dialect.BERTH.say(
                        caller, "error: " + target.label() + ": " + refused.get().detail());
                status = ExitStatus.FAILURE;
            }
        }
        return status;
    }
}
