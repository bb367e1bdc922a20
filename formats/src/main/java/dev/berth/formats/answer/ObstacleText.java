package dev.berth.formats.answer;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.slurm.job.DependencyText;
import dev.berth.formats.slurm.report.SlurmTimes;
import dev.berth.formats.text.Durations;
import dev.berth.placement.answer.Verdict;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;

import java.time.ZoneId;
import java.util.List;

/** Why a waiting job is not asking for hardware yet, in one line. */
public final class ObstacleText {
    private static final int MAX_NAMED = 3;

    private ObstacleText() {}

    public static String line(Job job, Obstacle obstacle, ZoneId zone) {
        Conditions conditions = job.spec().conditions();
        Dependencies dependencies = conditions.dependencies();
        return switch (obstacle) {
            case HELD ->
                    (conditions.heldByAdministrator()
                                    ? "An administrator held it; their"
                                    : "It is held;")
                            + " `berth release "
                            + (job.part().filter(ArrayPart::isOne).isPresent()
                                    ? ArrayText.label(job)
                                    : Long.toString(job.family()))
                            + "` lets it go.";
            case DEPENDENCY ->
                    "It waits for "
                            + events(
                                    dependencies.terms().stream()
                                            .filter(term -> !term.failed())
                                            .toList(),
                                    dependencies.anyOne())
                            + ".";
            case DEPENDENCY_NEVER_MET ->
                    "It waits for "
                            + events(
                                    dependencies.terms().stream()
                                            .filter(Dependency::failed)
                                            .toList(),
                                    dependencies.anyOne())
                            + ", which can no longer happen. Cancel it, or clear that with"
                            + " `scontrol update JobId="
                            + job.id()
                            + " Dependency=`.";
            case BEGIN_TIME ->
                    "It may not start before "
                            + conditions
                                    .begin()
                                    .map(time -> SlurmTimes.print(time, zone))
                                    .orElse("its begin time")
                            + ".";
            case THROTTLE ->
                    "Its array may run "
                            + Words.count(job.spec().array().orElseThrow().throttle(), "element")
                            + " at once.";
        };
    }

    private static String events(List<Dependency> terms, boolean anyOne) {
        return Words.some(
                terms.stream().map(ObstacleText::event).toList(), MAX_NAMED, anyOne ? "or" : "and");
    }

    private static String event(Dependency term) {
        String job = "job " + DependencyText.job(term);
        return switch (term.kind()) {
            case AFTER_START ->
                    job
                            + (term.delay().isZero()
                                    ? " to start"
                                    : " to have started "
                                            + Durations.print(term.delay())
                                            + " before");
            case AFTER_END -> job + " to end";
            case AFTER_SUCCESS -> job + " to succeed";
            case AFTER_FAILURE -> job + " to fail";
            case AFTER_CORRESPONDING -> "the same index of " + job + " to succeed";
            case SINGLETON -> "earlier jobs of its name to end";
        };
    }

    public static Verdict verdict(Obstacle obstacle) {
        return obstacle == Obstacle.DEPENDENCY_NEVER_MET ? Verdict.NEVER : Verdict.LATER;
    }
}
