package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.Job;

import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

import java.util.function.UnaryOperator;

/**
 * The queue: waiting jobs in order of arrival, grouped by the shape of their requests. If the first
 * of a shape cannot start, none of it can, so a pass costs one search a shape however long the
 * queue is. Immutable.
 */
final class WaitingJobs {
    static final WaitingJobs NONE = new WaitingJobs(HashTreePMap.empty(), TreePSet.empty());

    private final PMap<Request.Shape, TreePSet<Long>> byShape;
    private final TreePSet<Long> heads;

    private WaitingJobs(PMap<Request.Shape, TreePSet<Long>> byShape, TreePSet<Long> heads) {
        this.byShape = byShape;
        this.heads = heads;
    }

    /** The first job after this id that leads its shape. */
    @Nullable Long headAfter(long id) {
        return heads.higher(id);
    }

    /** The next job of the same shape. */
    @Nullable Long follower(Job job) {
        return group(job.spec().request().shape()).higher(job.id());
    }

    WaitingJobs plus(Job job) {
        return change(job, group -> group.plus(job.id()));
    }

    WaitingJobs minus(Job job) {
        return change(job, group -> group.minus(job.id()));
    }

    private TreePSet<Long> group(Request.Shape shape) {
        return byShape.getOrDefault(shape, TreePSet.empty());
    }

    private WaitingJobs change(Job job, UnaryOperator<TreePSet<Long>> change) {
        Request.Shape shape = job.spec().request().shape();
        TreePSet<Long> before = group(shape);
        TreePSet<Long> after = change.apply(before);
        TreePSet<Long> others = before.isEmpty() ? heads : heads.minus(before.first());
        return after.isEmpty()
                ? new WaitingJobs(byShape.minus(shape), others)
                : new WaitingJobs(byShape.plus(shape, after), others.plus(after.first()));
    }
}
