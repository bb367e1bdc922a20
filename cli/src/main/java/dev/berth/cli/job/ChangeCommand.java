package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.answer.RefusalText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobEdit;

import java.util.List;
import java.util.Optional;

/** {@code berth hold} and {@code release}. */
public final class ChangeCommand extends FlaggedCommand {
    private final Instance instance;
    private final boolean holds;

    private ChangeCommand(Instance instance, String name, String summary, boolean holds) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.HELP)),
                new Usage(
                        "berth " + name + " JOB...",
                        summary,
                        "",
                        "berth " + name + " 12 '14_[1-5]'"));
        this.instance = instance;
        this.holds = holds;
    }

    public static ChangeCommand hold(Instance instance) {
        return new ChangeCommand(instance, "hold", "Keep waiting jobs from starting", true);
    }

    public static ChangeCommand release(Instance instance) {
        return new ChangeCommand(instance, "release", "Let held jobs start", false);
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<JobIds.Target> targets = JobIds.wholeJobs(arguments);
        ControllerClient controller = instance.controller(caller);
        int status = ExitStatus.DONE;
        for (JobIds.Target target : targets) {
            Optional<Reply.Refused> refused = controller.edit(target.jobs(), JobEdit.hold(holds));
            if (refused.isPresent()) {
                Dialect.BERTH.say(
                        caller, "error: " + target.label() + ": " + RefusalText.of(refused.get()));
                status = ExitStatus.FAILURE;
            }
        }
        return status;
    }
}
