package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The job that a foreground command is to be a step of. */
public final class ParentJob {
    private ParentJob() {}

    /**
     * That of --jobid, or else the one that the caller is in. SLURM_JOB_ID may also be set by hand.
     */
    static Optional<JobIds.Target> named(Caller caller, Arguments arguments) {
        Map<String, String> environment = new HashMap<>(caller.environment());
        environment.putIfAbsent("SLURM_CLUSTER_NAME", "berth");
        return arguments
                .value(StepFlags.JOB, JobIds::target)
                .or(
                        () ->
                                JobVariables.currentJob(environment).stream()
                                        .mapToObj(
                                                id ->
                                                        new JobIds.Target(
                                                                new JobTarget.One(id),
                                                                OptionalInt.empty()))
                                        .findFirst());
    }

    /**
     * Empty if the command is to be a job of its own.
     *
     * @throws CommandFailure unless the job is running
     */
    public static Optional<Job> find(
            Caller caller, Arguments arguments, ControllerClient controller, Dialect dialect) {
        return named(caller, arguments).map(target -> running(target, controller, dialect));
    }

    static Job running(JobIds.Target target, ControllerClient controller, Dialect dialect) {
        // An array's id is also that of one element, and a step is of one job.
        Optional<Job> job =
                target.jobs() instanceof JobTarget.Elements
                        ? controller.jobs(JobQuery.of(target.job(), false)).jobs().stream()
                                .filter(target.jobs()::touches)
                                .findFirst()
                        : controller.job(target.job());
        String id = target.label();
        if (job.isEmpty()) {
            throw dialect == Dialect.BERTH
                    ? JobIds.unknown(id)
                    : unconfirmed(id, "Invalid job id specified");
        }
        if (Cancellation.changeable(controller, List.of(job.get())).isEmpty()) {
            throw dialect == Dialect.BERTH
                    ? new CommandFailure(
                            "job "
                                    + id
                                    + " belongs to "
                                    + job.get().user().name()
                                    + "; name a job of your own")
                    : unconfirmed(id, SlurmRefusals.firstLine(Refusal.ACCESS));
        }
        if (job.get().state() == State.PENDING) {
            throw dialect == Dialect.BERTH
                    ? new CommandFailure(
                            "job " + id + " has not started; see why with: berth why " + id)
                    : unconfirmed(id, "Job is pending execution");
        }
        if (job.get().state() != State.RUNNING) {
            throw new CommandFailure(
                    (dialect == Dialect.BERTH
                                    ? "job " + id + " has ended"
                                    : "Slurm job " + id + " has expired")
                            + "\nIf this shell was the job's, leave it to start a new one");
        }
        return job.get();
    }

    private static CommandFailure unconfirmed(String id, String reason) {
        return new CommandFailure("Unable to confirm allocation for job " + id + ": " + reason);
    }
}
