package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.LiveFields;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Slurm's {@code sstat}. */
public final class SstatCommand extends ReportCommand {
    private static final String STANDARD =
            "JobID,MaxVMSize,MaxRSS,AveRSS,AveCPU,NTasks,MaxDiskRead,MaxDiskWrite";
    private static final Flag JOBS =
            Flag.valued("jobs", "IDS", "These jobs or steps, as in 12,13.0").withShort('j');
    private static final Flag ALL =
            Flag.plain("allsteps", "Every running step, not only the first").withShort('a');
    private static final Flag FORMAT =
            Flag.valued("format", "FIELDS", "Fields by name").withShort('o').withAlias("fields");
    private static final Flag PIDS =
            Flag.plain("pidformat", "Each step's hosts and processes").withShort('i');

    private final Instance instance;

    public SstatCommand(Instance instance) {
        super(
                "sstat",
                "sstat -a -j 12 -o JobID,AveCPU,MaxRSS",
                List.of(
                        JOBS,
                        ALL,
                        FORMAT,
                        PIDS,
                        Delimiters.NO_HEADER,
                        Delimiters.PARSABLE,
                        Delimiters.PARSABLE2,
                        NO_CONVERT.hidden()));
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "Show what running steps use, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        List<String> lists = new ArrayList<>(arguments.values(JOBS));
        lists.addAll(arguments.operands());
        List<String> ids = JobSelection.split(lists);
        if (ids.isEmpty()) {
            throw new BadInputException(
                    "You didn't give me any jobs to stat.\nName one with -j, as in: sstat -j 12");
        }
        Layout<LiveFields.Row> layout =
                LiveFields.ALL.accounting(
                        arguments
                                .value(FORMAT)
                                .orElse(arguments.has(PIDS) ? "JobID,Nodelist,Pids" : STANDARD));
        ControllerClient controller = instance.controller(caller);
        List<LiveFields.Row> rows = new ArrayList<>();
        for (String id : ids) {
            JobSelection selection = JobSelection.parse(List.of(id), "Invalid job id: ");
            JobListing listing =
                    controller.jobs(
                            new JobQuery(
                                    selection.jobs(), Set.of(), Set.of(), Optional.empty(), true));
            List<StepRow> steps =
                    new JobRows(caller, controller, listing, selection, SizeUnits.FITTING)
                            .runningSteps(_ -> true);
            if (steps.isEmpty()) {
                caller.printError(
                        "sstat: error: no steps running for job " + Texts.shorten(id) + "\n");
            } else if (!arguments.has(ALL)) {
                // The first numbered step, or else the script.
                steps =
                        List.of(
                                Collections.min(
                                        steps,
                                        Comparator.comparingLong(
                                                row ->
                                                        Integer.toUnsignedLong(
                                                                row.step().id().number()))));
            }
            steps.forEach(step -> rows.add(measured(controller, step)));
        }
        Delimiters.print(caller, arguments, layout, rows);
        return ExitStatus.DONE;
    }

    private static LiveFields.Row measured(ControllerClient controller, StepRow row) {
        return new LiveFields.Row(
                row,
                row.step().activeHosts().stream()
                        .flatMap(
                                host ->
                                        controller
                                                .streams()
                                                .measure(row.step().id(), host)
                                                .getTasksList()
                                                .stream())
                        .map(
                                task ->
                                        new LiveFields.TaskUse(
                                                task.getPidsList(),
                                                task.getCpuMillis(),
                                                task.getResidentKib(),
                                                task.getPeakResidentKib(),
                                                task.getPeakVirtualKib(),
                                                task.getReadBytes(),
                                                task.getWrittenBytes()))
                        .toList());
    }
}
