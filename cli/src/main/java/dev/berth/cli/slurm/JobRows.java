package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.ReportContext;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a listing into the rows of a report. */
final class JobRows {
    private JobRows() {}

    static List<JobRow> of(Caller caller, JobListing listing, SizeUnits units) {

        ReportContext context =
                new ReportContext(
                        listing.now(),
                        caller.timeZone(),
                        units,
                        listing.defaultPartition(),
                        listing.firstWaiting());
        List<JobRow> rows = new ArrayList<>(listing.jobs().size());
        listing.jobs().forEach(job -> rows.add(JobRow.of(job, context)));
        return rows;
    }

    static Map<Long, List<Step>> stepsByJob(JobListing listing) {
        return listing.steps().stream().collect(Collectors.groupingBy(step -> step.id().job()));
    }
}
