package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.Job;

import java.util.List;
import java.util.Optional;

/** {@code berth why}: {@code place}'s answer, for a job in the queue. */
public final class WhyCommand extends FlaggedCommand {
    private final Instance instance;

    public WhyCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth why [--json] JOB",
                        "Say why a job waits, and what would start sooner",
                        "For a job that has started, it shows what the job got. Exit status as for"
                                + " place.",
                        "berth why 12"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        long id = JobIds.only(arguments);
        ControllerClient controller = instance.controller(caller);
        Allocator.Assessment assessment =
                controller.assess(id).orElseGet(() -> started(caller, controller, id));
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? AnswerJson.write(assessment) + "\n"
                        : new AnswerText(assessment).full());
        return ExitStatus.of(assessment.answer().verdict());
    }

    private static Allocator.Assessment started(
            Caller caller, ControllerClient controller, long id) {
        Job job = controller.job(id).orElseThrow(() -> JobIds.unknown(id));
        if (job.state().isFinal()) {
            throw new CommandFailure("job " + id + " has ended; see how with: berth jobs " + id);
        }
        Placement placement = job.placement().orElseThrow();
        ClusterView hosts = controller.cluster(placement.hostNames());
        if (!placement.hostNames().stream().allMatch(hosts::contains)) {
            throw new CommandFailure(
                    "job " + id + " is running on hosts that have left the cluster");
        }
        Dialect.BERTH.say(caller, "job " + id + " is running");
        Answer answer =
                new Answer(
                        Verdict.NOW,
                        Optional.of(placement),
                        List.of(),
                        Optional.empty(),
                        Optional.empty());
        return new Allocator.Assessment(
                hosts.release(placement), job.spec().request(), answer, List.of());
    }
}
