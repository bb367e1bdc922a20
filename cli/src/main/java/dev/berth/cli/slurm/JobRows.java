package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.ReportContext;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.placement.cluster.Partition;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a listing into the rows of a report. */
final class JobRows {
    private JobRows() {}

    static List<JobRow> of(
            Caller caller,
            ControllerClient controller,
            JobQuery query,
            JobListing listing,
            SizeUnits units) {
        boolean unplaced = listing.jobs().stream().anyMatch(job -> job.placement().isEmpty());
        String partition =
                unplaced
                        ? controller
                                .cluster()
                                .cluster()
                                .defaultPartition()
                                .map(Partition::name)
                                .orElse("")
                        : "";
        boolean whole = query.ids().isEmpty() && query.users().isEmpty() && query.names().isEmpty();
        long firstWaiting =
                (whole || !unplaced ? listing : controller.jobs(JobQuery.ACTIVE))
                        .jobs().stream()
                                .filter(job -> job.state() == State.PENDING)
                                .mapToLong(Job::id)
                                .findFirst()
                                .orElse(0);
        ReportContext context =
                new ReportContext(listing.now(), caller.timeZone(), units, partition, firstWaiting);
        List<JobRow> rows = new ArrayList<>(listing.jobs().size());
        listing.jobs().forEach(job -> rows.add(JobRow.of(job, context)));
        return rows;
    }

    static Map<Long, List<Step>> stepsByJob(JobListing listing) {
        return listing.steps().stream().collect(Collectors.groupingBy(step -> step.id().job()));
    }
}
