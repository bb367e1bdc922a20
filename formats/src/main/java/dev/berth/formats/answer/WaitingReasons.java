package dev.berth.formats.answer;

import dev.berth.placement.answer.Verdict;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Why jobs wait, for one report. An explanation is a search, so only the first job of each shape is
 * asked about, and only so many shapes.
 */
public final class WaitingReasons {
    public static final int MAX_SHAPES = 20;

    private final LongFunction<Optional<Allocator.Assessment>> assess;
    private final Map<List<Object>, Optional<String>> lines = new HashMap<>();

    /** {@code assess} asks the controller about one waiting job. */
    public WaitingReasons(LongFunction<Optional<Allocator.Assessment>> assess) {
        this.assess = assess;
    }

    /** One line; empty if the job does not wait, or is past the limit. */
    public Optional<String> line(Job job) {
        if (job.state() != State.PENDING) {
            return Optional.empty();
        }
        List<Object> shape =
                List.of(
                        job.spec().request().shape(),
                        job.spec().timeLimit(),
                        job.spec().lease(),
                        job.spec().label(JobSpec.Label.ACCOUNT));
        Optional<String> line = lines.getOrDefault(shape, Optional.empty());
        if (!lines.containsKey(shape) && lines.size() < MAX_SHAPES) {
            line =
                    assess.apply(job.id())
                            .map(
                                    assessment ->
                                            assessment.answer().verdict() == Verdict.NOW
                                                    ? "It fits now, and is tried again when a job"
                                                            + " ends."
                                                    : new AnswerText(assessment).line());
            lines.put(shape, line);
        }
        return line;
    }

    /** The planned starts that have a date, by job. */
    public static Map<Long, Claim> datedPlans(List<Claim> all) {
        Map<Long, Claim> plans = new HashMap<>();
        for (Claim plan : all) {
            if (plan.isDated() && plan.holder() instanceof Holder.OfPlan(long id)) {
                plans.put(id, plan);
            }
        }
        return plans;
    }
}
