package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** All that can happen to the scheduler. All but a {@link Restricted} one is already authorised. */
public sealed interface Input {
    /**
     * The input of a user who is no administrator, which is refused unless it is theirs to give.
     */
    record Restricted(User user, Input input) implements Input {}

    record Submit(User user, JobSpec spec) implements Input {}

    /**
     * Jobs that may differ in anything, as the elements of one array from 0 up. All are accepted or
     * none.
     */
    record SubmitTogether(User user, List<JobSpec> specs) implements Input {}

    record StartStep(long job, StepSpec spec) implements Input {}

    /**
     * Ends a job, or one of its steps, with this signal first. {@link Signals#KILL} cuts a grace
     * period short.
     */
    record Cancel(User by, JobTarget target, OptionalInt step, int signal) implements Input {}

    /** Passes a signal to one running step of a job, or to those in reach. */
    record Signal(JobTarget target, OptionalInt step, int signal, Reach reach) implements Input {}

    /** Which of a job's processes a signal is for. */
    enum Reach {
        /** The tasks of every step but the batch script. */
        STEPS,
        /** The batch script alone. */
        SCRIPT,
        /** Those tasks, the script, and all that the script started. */
        EVERYTHING
    }

    /** A hold that is {@code imposed} is one that only an administrator may release. */
    record Edit(JobTarget target, JobEdit edit, boolean imposed) implements Input {
        public Edit(JobTarget target, JobEdit edit) {
            this(target, edit, false);
        }
    }

    /**
     * Stops batch jobs, or takes ones that ended lately, and has them wait to run again under the
     * same ids.
     *
     * @param onlyUnfinished leaves alone any that has ended or is ending
     * @param imposed as for an {@link Edit}
     */
    record Requeue(JobTarget target, boolean hold, boolean onlyUnfinished, boolean imposed)
            implements Input {
        public Requeue(JobTarget target, boolean hold, boolean onlyUnfinished) {
            this(target, hold, onlyUnfinished, false);
        }
    }

    /** Ends a job that only held hardware, with the status of the command that used it. */
    record Release(long job, Exit exit) implements Input {}

    /** Ends a job without waiting for its hosts to say that its processes have gone. */
    record Free(User by, long job) implements Input {}

    /** {@code onlyOn} names the hosts that this booking may take; none means any. */
    record CreateLease(User user, LeaseSpec spec, Set<String> onlyOn) implements Input {
        public CreateLease {
            onlyOn = Set.copyOf(onlyOn);
        }

        /** On any hosts. */
        public CreateLease(User user, LeaseSpec spec) {
            this(user, spec, Set.of());
        }
    }

    /** Gives a lease a new length, counted from its start. */
    record RenewLease(String name, Duration length) implements Input {}

    /** With {@code force}, its jobs are freed rather than waited for. */
    record ReleaseLease(User by, String name, boolean force) implements Input {}

    /** Adds or replaces projects and qualities of service by name, and removes others. */
    record SetPolicy(
            List<Project> projects,
            List<Quality> qualities,
            List<String> removedProjects,
            List<String> removedQualities)
            implements Input {}

    record StepEnded(StepId step, String host, Report report) implements Input {}

    /**
     * An agent has connected, and may have missed any action.
     *
     * @param claimed the steps that it has a record of, by host; it speaks for every host that is a
     *     key
     * @param joining those of its hosts that are to be added to the cluster
     * @param ended those of the claimed steps that are over
     */
    record AgentConnected(
            Map<String, Set<StepId>> claimed,
            Member.Life life,
            List<HostReported> joining,
            List<StepEnded> ended)
            implements Input {
        public AgentConnected(Map<String, Set<StepId>> claimed) {
            this(claimed, Member.Life.UNKNOWN, List.of(), List.of());
        }
    }

    /**
     * Hosts whose agents are not heard, and since when.
     *
     * @param expired whether it has been so long that their jobs are given up
     */
    record HostsSilent(Map<String, Instant> since, boolean expired) implements Input {}

    /**
     * Takes out a host that joined, and gives up its jobs. Any other is {@link Reply.NotActive}.
     */
    record RemoveHost(String name) implements Input {}

    /** A node as it is now, and how much of it goes to pods that are no jobs. */
    record NodeReport(
            Host host, List<Outage> outages, int cpusUsed, long memoryUsedMib, long diskUsedMib) {}

    /** Some of the {@link Nodes}. The jobs of those that have gone are given up. */
    record NodesChanged(List<NodeReport> present, List<String> gone) implements Input {}

    /** No job may start on a node until it is reported again. */
    record NodesUnwatched() implements Input {}

    /** The main step's pods all exist, so any that is missed from now on was deleted. */
    record Launched(StepId step) implements Input {}

    /**
     * The main step could not begin where it was placed. Its job waits again, with this request.
     */
    record Withdraw(StepId step, Request request, String why) implements Input {}

    /** The time that {@link SchedulerState#nextDeadline} asked for has come. */
    record TimePassed() implements Input {}

    /** Ends a job as failed, for something that it did. */
    record Fail(long job, String note) implements Input {}

    /** A host's hardware as it is now, and what of it is not fit for jobs. */
    record HostReported(Host host, List<Outage> outages) implements Input {}

    record Drain(List<String> hosts, Outage outage) implements Input {}

    /** Lifts the fence on a device of each host, or with no name the one on the host itself. */
    record Resume(List<String> hosts, String device) implements Input {}
}
