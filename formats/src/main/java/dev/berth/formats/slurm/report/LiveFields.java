package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** sstat's fields. A maximum or an average is over a step's tasks. */
public final class LiveFields {
    /** One task's processes, added up. */
    public record TaskUse(
            List<Long> pids,
            long cpuMillis,
            long residentKib,
            long peakResidentKib,
            long peakVirtualKib,
            long readBytes,
            long writtenBytes) {}

    /** A running step, as it was just measured. */
    public record Row(StepRow step, List<TaskUse> tasks) {
        long most(ToLongFunction<TaskUse> figure) {
            return tasks.stream().mapToLong(figure).max().orElse(0);
        }

        long mean(ToLongFunction<TaskUse> figure) {
            return tasks.stream().mapToLong(figure).sum() / Math.max(1, step.amounts().tasks());
        }
    }

    private static final String UNMEASURED =
            "AveCPUFreq AvePages AveVMSize ConsumedEnergy ConsumedEnergyRaw MaxDiskReadNode"
                    + " MaxDiskReadTask MaxDiskWriteNode MaxDiskWriteTask MaxPages MaxPagesNode"
                    + " MaxPagesTask MaxRSSNode MaxRSSTask MaxVMSizeNode MaxVMSizeTask MinCPU"
                    + " MinCPUNode MinCPUTask ReqCPUFreq ReqCPUFreqMin ReqCPUFreqMax ReqCPUFreqGov";

    public static final FieldTable<Row> ALL = table();

    private LiveFields() {}

    private static FieldTable<Row> table() {
        FieldTable<Row> table = new FieldTable<>();
        add(table, "JobID", -12, row -> row.step().id());
        add(table, "NTasks", 8, row -> Long.toString(row.step().amounts().tasks()));
        add(
                table,
                "AveCPU",
                10,
                row -> Durations.printSacct(Duration.ofMillis(row.mean(TaskUse::cpuMillis))));
        add(table, "MaxRSS", 10, row -> row.most(TaskUse::peakResidentKib) + "K");
        add(table, "AveRSS", 10, row -> row.mean(TaskUse::residentKib) + "K");
        add(table, "MaxVMSize", 10, row -> row.most(TaskUse::peakVirtualKib) + "K");
        add(table, "MaxDiskRead", 12, row -> Long.toString(row.most(TaskUse::readBytes)));
        add(table, "AveDiskRead", 12, row -> Long.toString(row.mean(TaskUse::readBytes)));
        add(table, "MaxDiskWrite", 12, row -> Long.toString(row.most(TaskUse::writtenBytes)));
        add(table, "AveDiskWrite", 12, row -> Long.toString(row.mean(TaskUse::writtenBytes)));
        add(table, "Nodelist", 20, row -> JobRow.hostList(row.step().step().placement()));
        add(
                table,
                "Pids",
                20,
                row ->
                        row.tasks().stream()
                                .flatMap(task -> task.pids().stream())
                                .map(String::valueOf)
                                .collect(Collectors.joining(",")));
        add(table, "AllocTRES", 10, row -> row.step().amounts().inAccounts(SizeUnits.FITTING));
        for (String name : UNMEASURED.split(" ", -1)) {
            add(table, name, Math.max(10, name.length()), _ -> "");
        }
        for (String total : List.of("TRESUsageIn", "TRESUsageOut")) {
            for (String kind :
                    List.of(
                            "Ave", "Max", "MaxNode", "MaxTask", "Min", "MinNode", "MinTask",
                            "Tot")) {
                add(table, total + kind, (total + kind).length(), _ -> "");
            }
        }
        return table;
    }

    private static void add(
            FieldTable<Row> table, String name, int width, Function<Row, String> text) {
        table.add(name, Field.sized(name, width, text));
    }
}
