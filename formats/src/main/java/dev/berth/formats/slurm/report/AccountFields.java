package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Progress;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** sacct's fields, in the order in which the start of a name is looked up. */
public final class AccountFields {
    public static final FieldTable<AccountRow> ALL = new FieldTable<>();

    private static final String UNKNOWN = "Unknown";
    private static final String UNLIMITED = "UNLIMITED";

    static {
        add("Account", 10, row -> row.parent().job().spec().label(JobSpec.Label.ACCOUNT));
        count("AllocCPUS", 10, row -> row.placement().isPresent() ? row.amounts().cpus() : 0);
        count("AllocNodes", 10, row -> row.placement().isPresent() ? row.amounts().hosts() : 0);
        add("AllocTRES", 10, row -> row.placement().isPresent() ? totals(row, row.amounts()) : "");
        unmeasured(10, "AveCPU");
        unmeasured(14, "AveDiskRead", "AveDiskWrite");
        unmeasured(10, "AveRSS", "AveVMSize");
        add("Cluster", 10, _ -> ReportContext.CLUSTER);
        ofJob("Comment", 14, job -> job.job().spec().label(JobSpec.Label.COMMENT));
        ofJob("Constraints", 19, job -> job.asked().constraints());
        add("CPUTime", 10, row -> Durations.printSacct(Duration.ofSeconds(cpuSeconds(row))));
        count("CPUTimeRAW", 10, AccountFields::cpuSeconds);
        add("Elapsed", 10, row -> Durations.printSacct(row.elapsed()));
        count("ElapsedRaw", 10, row -> row.elapsed().toSeconds());
        add(
                "Eligible",
                19,
                row ->
                        row.parent()
                                .context()
                                .time(
                                        row.step().isPresent()
                                                ? row.progress().started()
                                                : row.parent().eligible(),
                                        UNKNOWN));
        time("End", Progress::ended);
        add("ExitCode", 8, AccountRow::exitCode);
        ofJob("GID", 6, job -> Long.toString(job.job().user().gid()));
        ofJob("Group", 9, job -> Long.toString(job.job().user().gid()));
        add("JobID", -12, row -> row.step().map(StepRow::id).orElseGet(row.parent()::id));
        add(
                "JobIDRaw",
                -12,
                row ->
                        row.parent().job().id()
                                + row.step().map(step -> "." + step.number()).orElse(""));
        add(
                "JobName",
                10,
                row -> row.step().map(StepRow::name).orElse(row.parent().job().spec().name()));
        unmeasured(12, "MaxDiskRead", "MaxDiskWrite");
        add("MaxRSS", 10, AccountFields::peakMemory);
        unmeasured(10, "MaxVMSize");
        count("NCPUS", 10, row -> row.amounts().cpus());
        count("NNodes", 8, row -> row.amounts().hosts());
        add(
                "NodeList",
                15,
                row ->
                        row.placement().isPresent()
                                ? JobRow.hostList(row.placement())
                                : "None assigned");
        add("NTasks", 8, row -> row.step().isPresent() ? Long.toString(row.amounts().tasks()) : "");
        ofJob("Partition", 10, JobRow::partition);
        ofJob("Priority", 10, job -> Long.toString(job.priority()));
        ofJob("QOS", 10, job -> job.job().spec().label(JobSpec.Label.QOS));
        ofJob("Reason", 22, job -> job.state() == SlurmState.PENDING ? job.reason() : "None");
        count("ReqCPUS", 8, row -> asked(row).cpus());
        ofJob(
                "ReqMem",
                10,
                job -> job.context().units().printMib(Amounts.of(job.request()).memoryMib()));
        count("ReqNodes", 8, row -> asked(row).hosts());
        add("ReqTRES", 10, row -> row.step().isPresent() ? "" : totals(row, asked(row)));
        ofJob("Reservation", 20, job -> job.job().spec().lease());
        ofJob("Restarts", 8, job -> Integer.toString(job.job().attempt()));
        time("Start", progress -> progress.started().or(progress::ended));
        add("State", 10, AccountRow::state);
        time("Submit", progress -> Optional.of(progress.submitted()));
        add("Suspended", 10, _ -> Durations.printSacct(Duration.ZERO));
        ofJob(
                "Timelimit",
                10,
                job -> job.job().spec().timeLimit().map(Durations::printSacct).orElse(UNLIMITED));
        ofJob(
                "TimelimitRaw",
                10,
                job ->
                        job.job()
                                .spec()
                                .timeLimit()
                                .map(limit -> Long.toString(Math.ceilDiv(limit.toSeconds(), 60)))
                                .orElse(UNLIMITED));
        add("TotalCPU", 10, row -> precisely(row.cpuTime()));
        ofJob("UID", 6, job -> Long.toString(job.job().user().uid()));
        ofJob("User", 9, job -> job.job().user().name());
        add("WCKey", 10, _ -> "");
        ofJob("WorkDir", 20, job -> job.job().spec().program().directory());
    }

    private AccountFields() {}

    private static void add(String name, int width, Function<AccountRow, String> text) {
        ALL.add(name, Field.sized(name, width, text));
    }

    private static void count(String name, int width, ToLongFunction<AccountRow> count) {
        add(name, width, row -> Long.toString(count.applyAsLong(row)));
    }

    /** Blank on a step's line. */
    private static void ofJob(String name, int width, Function<JobRow, String> text) {
        add(name, width, row -> row.step().isPresent() ? "" : text.apply(row.parent()));
    }

    private static void time(String name, Function<Progress, Optional<Instant>> time) {
        add(name, 19, row -> row.parent().context().time(time.apply(row.progress()), UNKNOWN));
    }

    /** Blank, as in a Slurm that does not gather them. */
    private static void unmeasured(int width, String... names) {
        for (String name : names) {
            add(name, width, _ -> "");
        }
    }

    private static Amounts asked(AccountRow row) {
        return row.step().isPresent() ? row.amounts() : Amounts.of(row.parent().request());
    }

    private static String totals(AccountRow row, Amounts amounts) {
        return (row.step().isPresent() ? "" : "billing=" + amounts.cpus() + ",")
                + amounts.inAccounts(row.parent().context().units());
    }

    private static long cpuSeconds(AccountRow row) {
        return row.elapsed().toSeconds() * row.amounts().cpus();
    }

    private static String peakMemory(AccountRow row) {
        return row.step()
                .map(StepRow::step)
                .filter(step -> step.state().isFinal())
                .map(step -> row.parent().context().units().printKib(step.report().peakMemoryKib()))
                .orElse("");
    }

    /** Under an hour, the hours give way to milliseconds. */
    private static String precisely(Duration time) {
        String clock = Durations.printSacct(time);
        return time.toHours() > 0 || time.toMillis() == 0
                ? clock
                : clock.substring("00:".length())
                        + "."
                        + Long.toString(1000L + time.toMillisPart()).substring(1);
    }
}
