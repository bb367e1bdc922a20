package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.job.Dialect;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.slurm.report.SlurmTimes;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.Placement;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.DryRun;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What {@code --test-only} says. */
final class StartEstimate {
    static final Flag FLAG =
            Flag.plain("test-only", "Say where the job would go, and submit nothing");

    /** How long Slurm takes a job without a time limit to run. */
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    private StartEstimate() {}

    /**
     * Prints Slurm's line, with Berth's reason below unless the job could start now. Returns the
     * exit status.
     */
    static int print(Caller caller, ControllerClient controller, JobSpec spec, Dialect dialect) {
        Allocator.Assessment assessment = controller.questions().assess(spec, false);
        Request request = assessment.request();
        if (assessment.answer().verdict() == Verdict.NEVER && assessment.barrier().isPresent()) {
            Reply.Refused refused = assessment.barrier().get();
            return fail(caller, SlurmRefusals.firstLine(refused.reason()), refused.detail() + "\n");
        }
        Answer answer = assessment.answer();
        AnswerText text = new AnswerText(assessment);
        Optional<Claim> plan = assessment.plan();
        Optional<Placement> placement =
                plan.isPresent()
                        ? plan.map(Claim::placement)
                        : answer.verdict() == Verdict.LATER
                                ? DryRun.on(
                                                new Allocator(CardPredicates.INSTANCE),
                                                controller.cluster().emptied(),
                                                false)
                                        .assess(new DryRun.Line(1, request))
                                        .answer()
                                        .placement()
                                : answer.placement();
        if (placement.isEmpty()) {
            // In a dry run Slurm gives the cause only of a request that is invalid.
            answer.invalid()
                    .flatMap(_ -> SlurmRefusals.cause(answer))
                    .ifPresent(cause -> dialect.say(caller, "error: " + cause));
            return fail(caller, SlurmRefusals.firstLine(answer), text.explanation());
        }
        Instant now = assessment.time().orElseGet(Instant::now);
        List<Instant> bounds = new ArrayList<>(List.of(now, spec.conditions().begin().orElse(now)));
        if (plan.isPresent()) {
            bounds.add(plan.get().isDated() ? plan.get().start() : now.plus(NO_LIMIT));
        } else {
            assessment
                    .holders()
                    .forEach(
                            claim ->
                                    bounds.add(
                                            claim.end()
                                                    .filter(_ -> claim.isDated())
                                                    .orElse(now.plus(NO_LIMIT))));
            if (!spec.lease().isEmpty()) {
                controller.leases().current().stream()
                        .filter(lease -> lease.name().equals(spec.lease()))
                        .forEach(
                                lease ->
                                        bounds.add(
                                                lease.slot()
                                                        .map(Slot::start)
                                                        .orElse(now.plus(NO_LIMIT))));
            }
        }
        Placement where = placement.get();
        dialect.say(
                caller,
                "Job 0 to start at "
                        + SlurmTimes.print(Collections.max(bounds), caller.timeZone())
                        + " using "
                        + where.hosts().stream()
                                .mapToInt(
                                        part ->
                                                Math.max(
                                                        part.resources().cpus().size(),
                                                        part.tasks().size()))
                                .sum()
                        + " processors on nodes "
                        + HostLists.compress(where.hostNames())
                        + " in partition "
                        + where.partition());
        if (answer.verdict() != Verdict.NOW) {
            dialect.say(caller, "later: " + text.line());
        }
        return ExitStatus.DONE;
    }

    private static int fail(Caller caller, String slurms, String explanation) {
        caller.printError("allocation failure: " + slurms + "\n" + explanation);
        return ExitStatus.FAILURE;
    }
}
