package dev.berth.scheduler;

import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;

/** The scheduler's answer to an input. */
public sealed interface Reply {
    record Done() implements Reply {}

    record JobAccepted(Job job) implements Reply {}

    record StepAccepted(Step step) implements Reply {}

    /** The lease as it now stands. */
    record LeaseAccepted(Lease lease) implements Reply {}

    /**
     * The request is invalid or can never fit. The placer can explain why from this view, off the
     * scheduler's thread.
     */
    record Unplaceable(ClusterView view, Request request) implements Reply {}

    /** {@code detail} is for the user, and says what to do where that is known. */
    record Refused(Refusal reason, String detail) implements Reply {}

    /** The job or step is unknown, has ended, or is not yet running when it must be. */
    record NotActive() implements Reply {}
}
