package dev.berth.formats.slurm.report;

import dev.berth.formats.slurm.Constraints;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A job, as squeue and sacct see it.
 *
 * @param partition the one that it runs in, or all that it waits in
 * @param explanation Berth's own words on why it waits; empty to show Slurm's word alone
 */
public record JobRow(Job job, ReportContext context, String partition, String explanation) {
    /** Slurm's priority for job 0 when jobs start in order of arrival. */
    private static final long TOP_PRIORITY = 0xffff0000L;

    public static JobRow of(Job job, ReportContext context) {
        List<String> named = job.spec().request().names(Requirement.Names.Selector.PARTITIONS);
        String partition =
                job.placement().isPresent()
                        ? job.placement().get().partition()
                        : String.join(",", named);
        return new JobRow(
                job, context, partition.isEmpty() ? context.defaultPartition() : partition, "");
    }

    public JobRow explained(String why) {
        return new JobRow(job, context, partition, why);
    }

    public SlurmState state() {
        return SlurmState.of(job.state());
    }

    /** Whether it runs or waits in any of these. */
    public boolean isIn(Set<String> partitions) {
        return !Collections.disjoint(partitions, Arrays.asList(partition.split(",", -1)));
    }

    /** Whether it was given any of these. */
    public boolean isOn(Set<String> hosts) {
        return job.placement().isPresent()
                && !Collections.disjoint(hosts, job.placement().get().hostNames());
    }

    Request request() {
        return job.spec().request();
    }

    Amounts amounts() {
        return job.placement().map(Amounts::of).orElseGet(() -> Amounts.of(request()));
    }

    long hostCount() {
        return job.placement().isPresent()
                ? job.placement().get().hosts().size()
                : Amounts.hosts(request());
    }

    long priority() {
        return Math.max(1, TOP_PRIORITY - job.id());
    }

    Duration elapsed() {
        return job.progress().elapsed(context.now());
    }

    /** Slurm shows the signal that stopped a job on its steps alone. */
    Exit exit() {
        return switch (job.state()) {
            case COMPLETED, FAILED, HOST_FAILED -> job.progress().exit();
            case PENDING, RUNNING, COMPLETING, CANCELLED, TIMEOUT, DEADLINE, REQUEUED ->
                    Exit.SUCCESS;
        };
    }

    String reason() {
        return switch (job.state()) {
            case PENDING -> job.id() == context.firstWaiting() ? "Resources" : "Priority";
            case FAILED -> exit().signal() == 0 ? "NonZeroExitCode" : "JobLaunchFailure";
            case TIMEOUT -> "TimeLimit";
            case HOST_FAILED -> "NodeDown";
            case DEADLINE -> "DeadLine";
            case RUNNING, COMPLETING, COMPLETED, CANCELLED, REQUEUED -> "None";
        };
    }

    String constraints() {
        StringJoiner text = new StringJoiner("&");
        request()
                .all(Requirement.Features.class)
                .forEach(features -> text.add(Constraints.print(features.expression())));
        return text.toString();
    }

    static String hostList(Optional<Placement> placement) {
        if (placement.isEmpty()) {
            return "";
        }
        List<HostPlacement> hosts = placement.get().hosts();
        return hosts.size() == 1
                ? hosts.getFirst().host()
                : HostLists.compress(placement.get().hostNames());
    }
}
