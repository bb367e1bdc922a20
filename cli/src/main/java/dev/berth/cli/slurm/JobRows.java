package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.ReportContext;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A listing as the rows of a report. */
final class JobRows {
    private final JobListing listing;
    private final JobSelection selection;
    private final ReportContext context;
    private final Map<Long, List<Step>> steps;

    JobRows(
            Caller caller,
            ControllerClient controller,
            JobListing listing,
            JobSelection selection,
            SizeUnits units) {
        this.listing = listing;
        this.selection = selection;

        context =
                new ReportContext(
                        listing.now(),
                        caller.timeZone(),
                        units,
                        listing.defaultPartition(),
                        listing.firstWaiting(),
                        listing.throttled(),
                        new QueueOutlook(controller, listing));
        steps = listing.steps().stream().collect(Collectors.groupingBy(step -> step.id().job()));
    }

    /** The selected jobs that pass, by id, with an array's elements together. */
    List<JobRow> jobs(Predicate<JobRow> filter) {
        List<JobRow> rows = new ArrayList<>(listing.jobs().size());
        for (Job job : listing.jobs()) {
            selection.select(JobRow.of(job, context)).filter(filter).ifPresent(rows::add);
        }
        rows.sort(JobRow.BY_ID);
        return rows;
    }

    /** The steps that the job has started. */
    List<StepRow> steps(JobRow job) {
        List<StepRow> rows = new ArrayList<>();
        for (Step step : steps.getOrDefault(job.job().id(), List.of())) {
            if (step.placement().isPresent()) {
                rows.add(new StepRow(job, step));
            }
        }
        return rows;
    }

    /** The selected steps that still run, of the jobs that pass. */
    List<StepRow> runningSteps(Predicate<JobRow> filter) {
        List<StepRow> rows = new ArrayList<>();
        jobs(filter).forEach(job -> rows.addAll(steps(job)));
        rows.removeIf(row -> row.step().activeHosts().isEmpty() || !selection.includes(row));
        return rows;
    }
}
