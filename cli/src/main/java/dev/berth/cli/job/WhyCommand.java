package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ElementNames;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.answer.ShorterTime;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.placement.answer.Verdict;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;

import java.util.Collections;
import java.util.Comparator;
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
        JobIds.Target target = JobIds.only(arguments);
        ControllerClient controller = instance.controller(caller);
        JobListing listing = controller.jobs(JobQuery.of(target.job(), false));
        // Of an array, what still waits is what is asked about.
        Job job = Collections.min(JobIds.find(listing, target), Comparator.comparing(Job::state));
        Optional<Obstacle> obstacle = listing.obstacle(job);
        if (obstacle.isPresent()) {
            Verdict verdict = ObstacleText.verdict(obstacle.get());
            String why = ObstacleText.line(job, obstacle.get(), caller.timeZone());
            caller.print(
                    (arguments.has(CommonFlags.JSON)
                                    ? AnswerJson.bare(verdict, why)
                                    : caller.screen().answer(AnswerText.word(verdict) + ": " + why))
                            + "\n");
            return ExitStatus.of(verdict);
        }
        Allocator.Assessment assessment =
                controller
                        .questions()
                        .assess(job.id())
                        .orElseGet(() -> started(caller, controller, job.id(), target.label()));
        // Another user's job would be tried with the wrong rights.
        AnswerText text =
                new AnswerText(
                        assessment,
                        List.of(),
                        caller.timeZone(),
                        job.user().uid() == controller.user().uid()
                                ? ShorterTime.find(
                                        controller.questions()::assess, job.spec(), assessment)
                                : Optional.empty());
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? AnswerJson.write(text) + "\n"
                        : caller.screen().answer(ElementNames.in(text.full(), controller)));
        return ExitStatus.of(assessment.answer().verdict());
    }

    private static Allocator.Assessment started(
            Caller caller, ControllerClient controller, long record, String id) {
        Job job = controller.job(record).orElseThrow(() -> JobIds.unknown(id));
        if (job.state().isFinal()) {
            throw new CommandFailure("job " + id + " has ended; see how with: berth jobs " + id);
        }
        Allocator.Assessment given =
                controller
                        .questions()
                        .assessStarted(job)
                        .orElseThrow(
                                () ->
                                        new CommandFailure(
                                                "job "
                                                        + id
                                                        + " is running on hosts that have left the"
                                                        + " cluster; `berth cancel` ends it"));
        Dialect.BERTH.say(caller, "job " + id + " is running");
        return given;
    }
}
