package dev.berth.portal.api;

import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.JobsJson;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.answer.ShorterTime;
import dev.berth.formats.answer.Timeline;
import dev.berth.formats.answer.WaitingReasons;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.BatchScript;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.slurm.job.Submitter;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.formats.tree.Node;
import dev.berth.placement.answer.Verdict;
import dev.berth.portal.web.Problem;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.NativeText;
import dev.berth.protocol.OverviewClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import io.javalin.http.HttpStatus;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Jobs, and the dry run of one. */
final class JobCalls {
    private static final FlagParser PARSER =
            FlagParser.anyOrder(JobFlags.after(JobFlags.ARRAY, ScriptFlags.IGNORE_PBS));
    private static final String SCRIPT = "script";

    private JobCalls() {}

    static void list(Call call) {
        Optional<Instant> since = call.endedSince();
        Set<State> states = call.several("state", JobCalls::state);
        if (since.isEmpty() && states.stream().anyMatch(State::isFinal)) {
            throw new BadInputException(
                    "jobs that have ended are listed only with ended_since, as in"
                            + " ended_since=2027-03-01");
        }
        OverviewClient.Page page =
                call.controller()
                        .overview()
                        .walk(
                                new JobQuery(
                                        call.several("array", Call::id),
                                        call.several("user", name -> name),
                                        Set.of(),
                                        since,
                                        false),
                                states,
                                call.afterId(),
                                call.limit());
        call.page(
                "jobs",
                page.listing().jobs(),
                json(call, page.listing())::write,
                page.last().stream().mapToObj(Long::toString).findFirst());
    }

    private static State state(String word) {
        List<String> known = JobsJson.STATES.stream().map(JobText::word).toList();
        return JobsJson.STATES.get(known.indexOf(Spelling.oneOf(word, known, "state")));
    }

    private static JobsJson json(Call call, JobListing listing) {
        ControllerClient controller = call.controller();
        return JobsJson.of(
                listing.jobs(),
                new Timeline(listing.now(), call.zone()),
                listing::obstacle,
                new WaitingReasons(controller.questions()::assessBriefly),
                controller.policy()::plans);
    }

    static void show(Call call) {
        call.answer(one(call, Call.id(call.inPath("id"))));
    }

    private static String one(Call call, long id) {
        JobListing listing = call.controller().jobs(JobQuery.of(id, false));
        Job job =
                listing.jobs().stream()
                        .filter(each -> each.id() == id)
                        .findFirst()
                        .orElseThrow(() -> unknown(id));
        return JsonWriter.object(json -> json(call, listing).write(json, job));
    }

    private static Problem unknown(long id) {
        return Problem.notFound("there is no job " + id);
    }

    static void cancel(Call call) {
        long id = Call.id(call.inPath("id"));
        var _ =
                call.controller()
                        .cancel(new JobTarget.Whole(id), OptionalInt.empty(), Signals.TERMINATE);
        call.answer(one(call, id));
    }

    static void why(Call call) {
        long id = Call.id(call.inPath("id"));
        ControllerClient controller = call.controller();
        JobListing listing = controller.jobs(JobQuery.of(id, false));
        // Of an array, what still waits is what is asked about.
        Job job =
                listing.jobs().stream()
                        .min(Comparator.comparing(Job::state))
                        .orElseThrow(() -> unknown(id));
        Optional<Obstacle> obstacle = listing.obstacle(job);
        if (obstacle.isPresent()) {
            call.answer(
                    AnswerJson.bare(
                            ObstacleText.verdict(obstacle.get()),
                            ObstacleText.line(job, obstacle.get(), call.zone())));
            return;
        }
        Allocator.Assessment assessment =
                controller
                        .questions()
                        .assess(job.id())
                        .or(
                                () ->
                                        controller
                                                .job(job.id())
                                                .flatMap(controller.questions()::assessStarted))
                        .orElseThrow(
                                () ->
                                        new Problem(
                                                HttpStatus.CONFLICT,
                                                "job "
                                                        + id
                                                        + " has ended, or its hosts have left the"
                                                        + " cluster"));
        // Another user's job would be tried with the wrong rights.
        call.answer(
                answer(
                        call,
                        assessment,
                        Optional.of(job.spec())
                                .filter(_ -> job.user().uid() == controller.user().uid())));
    }

    static void place(Call call) {
        JobSpec spec = asking(call, Call.words(call.body().required("flags", "\"--gpus=1\"")));
        Allocator.Assessment assessment = call.controller().questions().assess(spec, false);
        if (assessment.answer().verdict() == Verdict.INVALID) {
            throw unplaceable(assessment);
        }
        call.answer(answer(call, assessment, Optional.of(spec)));
    }

    /** The job that a dry run of these flags tries. */
    static JobSpec asking(Call call, List<String> words) {
        Arguments flags = flags(words);
        return JobFlags.asking(RequestFlags.read(flags), flags, Instant.now(), call.zone());
    }

    private static String answer(
            Call call, Allocator.Assessment assessment, Optional<JobSpec> toShorten) {
        return AnswerJson.write(
                new AnswerText(
                        assessment,
                        List.of(),
                        call.zone(),
                        toShorten.flatMap(
                                spec ->
                                        ShorterTime.find(
                                                call.controller().questions()::assess,
                                                spec,
                                                assessment))));
    }

    static Problem unplaceable(Allocator.Assessment assessment) {
        return Refusals.of(
                assessment.answer().verdict(),
                new AnswerText(assessment).why(),
                AnswerJson.write(assessment));
    }

    private static Arguments flags(List<String> words) {
        Arguments flags = PARSER.parse(words);
        if (!flags.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(flags.operands().getFirst())
                            + " is not a flag; write flags such as --gpus=1");
        }
        return flags;
    }

    static void submit(Call call) {
        Fields body = call.body();
        String script =
                BatchScript.checked(
                        body.required(SCRIPT, "\"#!/bin/sh\\nhostname\"").text(), SCRIPT);
        Arguments flags =
                flags(body.optional("flags").map(Call::words).orElse(List.of()))
                        .over(BatchScript.directives(script, SCRIPT, PARSER));
        ScriptFlags.foreign(script, SCRIPT, flags)
                .ifPresent(
                        why -> {
                            throw new BadInputException(why);
                        });
        List<String> arguments = new ArrayList<>(List.of(SCRIPT));
        body.list("arguments").forEach(argument -> arguments.add(Call.text(argument)));
        Submitter submitter =
                call.visitor().backend().submitter(call.visitor().user(), call.zone());
        Map<String, String> own =
                JobFlags.loginVariables(call.visitor().user().name(), submitter.directory());
        for (Node variable : body.optional("environment").map(Node::entries).orElse(List.of())) {
            if (!variable.key().matches("[^=\\x00]+")) {
                throw variable.fault("a variable needs a name with no = in it");
            }
            own.put(variable.key(), Call.text(variable));
        }
        JobSpec spec =
                submitter.batchJob(
                        flags, RequestFlags.read(flags), arguments, "berth", Instant.now());
        switch (call.controller()
                .submit(
                        spec,
                        NativeText.encode(script),
                        submitter.batchVariables(flags, spec.request(), own))) {
            case ControllerClient.Admission.Accepted(StepId step, boolean _) ->
                    call.created("/jobs/" + step.job(), one(call, step.job()));
            case ControllerClient.Admission.Unplaceable(Allocator.Assessment assessment) ->
                    throw unplaceable(assessment);
            case ControllerClient.Admission.Refused(Reply.Refused refusal) ->
                    throw Refusals.of(refusal);
        }
    }
}
