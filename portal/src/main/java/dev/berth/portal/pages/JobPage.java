package dev.berth.portal.pages;

import com.google.common.base.Ascii;

import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.answer.ShorterTime;
import dev.berth.formats.answer.Timeline;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.Placement;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobShelf;
import dev.berth.protocol.JobShelf.Stage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One job, or a whole array.
 *
 * @param note what its state does not say, where there is no {@code answer}
 * @param request the flags that would ask for the same again
 * @param elements of an array
 */
public record JobPage(
        String label,
        String path,
        String name,
        JobTable.Badge badge,
        boolean mayCancel,
        List<Fact> facts,
        String request,
        String note,
        Optional<AnswerView> answer,
        Optional<PlacedView> placed,
        List<StepRow> steps,
        int stepCount,
        List<JobLog> logs,
        List<JobTable> elements) {
    private static final int MAX_STEPS = 50;
    private static final int MAX_TEXT = 1000;

    /** {@code link} may be empty. */
    public record Fact(String name, String value, String link) {}

    public record StepRow(
            String label,
            String name,
            JobTable.Badge badge,
            String time,
            String hardware,
            String ending) {}

    static JobPage of(Visitor visitor) {
        JobAddress address = JobAddress.of(visitor);
        if (address.target() instanceof JobTarget.Whole(long id)) {
            // One record speaks for an array, whose elements may be a million.
            for (Stage stage : Stage.values()) {
                JobListing listing =
                        visitor.controller()
                                .browse(new JobShelf.Query(stage, "", "", id, 0, 1))
                                .listing();
                if (!listing.jobs().isEmpty()) {
                    return array(visitor, address, listing);
                }
            }
        }
        JobListing listing = address.list(visitor);
        Job job = address.in(listing);
        boolean isOwn = JobAddress.mayActOn(visitor, job);
        boolean hasEnded = job.state().isFinal();
        List<Step> steps =
                listing.steps().stream().filter(step -> step.id().job() == job.id()).toList();
        Optional<AnswerView> answer = answer(visitor, job, listing);
        return new JobPage(
                address.target() instanceof JobTarget.Elements
                        ? address.text()
                        : Texts.shorten(ArrayText.label(job)),
                address.path(),
                Texts.shorten(job.spec().name()),
                JobTable.Badge.of(job.state()),
                isOwn && job.progress().outcome().isEmpty(),
                facts(visitor, job, listing.now(), false),
                request(job),
                answer.isPresent() ? "" : note(visitor, job, listing),
                answer,
                job.placement()
                        .map(
                                given ->
                                        PlacedView.of(
                                                visitor,
                                                hasEnded ? "What it had" : "What it has",
                                                given,
                                                hasEnded)),
                steps.stream()
                        .skip(Math.max(0, steps.size() - MAX_STEPS))
                        .map(step -> row(step, listing.now()))
                        .toList(),
                steps.size(),
                JobLog.of(visitor, job, steps),
                List.of());
    }

    private static JobPage array(Visitor visitor, JobAddress address, JobListing listing) {
        Job job = listing.jobs().getFirst();
        boolean hasEnded = job.state().isFinal();
        return new JobPage(
                address.text(),
                address.path(),
                Texts.shorten(job.spec().name()),
                new JobTable.Badge(
                        hasEnded ? "array, ended" : "array", hasEnded ? "plain" : "busy"),
                !hasEnded && JobAddress.mayActOn(visitor, job),
                facts(visitor, job, listing.now(), true),
                request(job),
                "",
                answer(visitor, job, listing),
                Optional.empty(),
                List.of(),
                0,
                List.of(),
                new JobTables(visitor, "", "", job.family()).all());
    }

    private static Optional<AnswerView> answer(Visitor visitor, Job job, JobListing listing) {
        if (job.state() != State.PENDING || listing.obstacle(job).isPresent()) {
            return Optional.empty();
        }
        ControllerClient controller = visitor.controller();
        // Another user's job would be tried with the wrong rights.
        return controller
                .questions()
                .assess(job.id())
                .map(
                        assessment ->
                                AnswerView.of(
                                        visitor,
                                        assessment,
                                        job.user().uid() == visitor.user().uid()
                                                ? ShorterTime.find(
                                                        controller.questions()::assess,
                                                        job.spec(),
                                                        assessment)
                                                : Optional.empty(),
                                        terms(job.spec())));
    }

    private static String note(Visitor visitor, Job job, JobListing listing) {
        return JobText.note(
                job,
                new Timeline(listing.now(), visitor.zone()),
                waiting ->
                        listing.obstacle(waiting)
                                .map(
                                        obstacle ->
                                                ObstacleText.line(
                                                        waiting, obstacle, visitor.zone())),
                Optional.empty());
    }

    private static String request(Job job) {
        return (RequestFlags.print(job.spec().request()) + " " + terms(job.spec())).strip();
    }

    private static String terms(JobSpec spec) {
        return ShellWords.join(
                Stream.of(
                                "--time=" + spec.timeLimit().map(Durations::print).orElse(""),
                                "--account=" + spec.label(JobSpec.Label.ACCOUNT),
                                "--qos=" + spec.label(JobSpec.Label.QOS),
                                "--reservation=" + spec.lease())
                        .filter(flag -> !flag.endsWith("="))
                        .toList());
    }

    public String fitLink() {
        return FitPage.address("/fit", request).orElse("");
    }

    private static List<Fact> facts(Visitor visitor, Job job, Instant now, boolean isArray) {
        JobSpec spec = job.spec();
        Progress progress = job.progress();
        List<Fact> facts = new ArrayList<>();
        BiConsumer<String, String> add =
                (name, value) ->
                        facts.add(
                                new Fact(
                                        name,
                                        Ascii.truncate(Texts.printable(value), MAX_TEXT, "…"),
                                        ""));
        add.accept("User", job.user().name());
        add.accept("Project", spec.label(JobSpec.Label.ACCOUNT));
        add.accept("Partition", job.placement().map(Placement::partition).orElse(""));
        facts.add(new Fact("Lease", spec.lease(), "/leases/" + Visitor.encode(spec.lease())));
        add.accept("Submitted", visitor.moment(progress.submitted()));
        if (isArray) {
            add.accept(
                    "Indices",
                    spec.array()
                            .map(array -> ArrayText.print(array.indices(), array.throttle()))
                            .orElse(""));
        } else {
            job.part()
                    .ifPresent(
                            part ->
                                    facts.add(
                                            new Fact(
                                                    "Array",
                                                    Long.toString(part.array()),
                                                    "/jobs/" + part.array())));
            add.accept("Started", progress.started().map(visitor::moment).orElse(""));
            add.accept("Ended", progress.ended().map(visitor::moment).orElse(""));
            add.accept("Time", progress.started().isPresent() ? JobTables.time(job, now) : "");
            add.accept("Restarts", job.attempt() == 0 ? "" : Integer.toString(job.attempt()));
        }
        add.accept("Command", ShellWords.join(spec.program().arguments()));
        add.accept("Folder", spec.program().directory());
        add.accept("Comment", spec.label(JobSpec.Label.COMMENT));
        facts.removeIf(fact -> fact.value().isEmpty());
        return facts;
    }

    private static StepRow row(Step step, Instant now) {
        return new StepRow(
                step.id().label(),
                Texts.shorten(step.spec().name()),
                JobTable.Badge.of(step.state()),
                Durations.printSqueue(step.progress().elapsed(now)),
                step.placement().map(JobTables::hardware).orElse(""),
                step.state().isFinal() && step.placement().isPresent()
                        ? JobText.exit(step.progress().exit())
                        : "");
    }
}
