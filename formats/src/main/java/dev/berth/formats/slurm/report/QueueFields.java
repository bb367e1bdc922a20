package dev.berth.formats.slurm.report;

import static dev.berth.formats.slurm.report.Field.fixed;
import static dev.berth.formats.slurm.report.Field.number;
import static dev.berth.formats.slurm.report.Field.text;

import dev.berth.formats.text.Durations;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Names.Selector;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Progress;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** squeue's fields. Those that Berth has no use for show what Slurm shows when they are unset. */
public final class QueueFields {
    public static final FieldTable<JobRow> JOBS = jobs();
    public static final FieldTable<StepRow> STEPS = steps();

    static final String UNSET = "(null)";
    private static final String NONE = "N/A";
    private static final String UNLIMITED = "UNLIMITED";

    private QueueFields() {}

    /** The lettered fields are in the order of {@code %all}. */
    private static FieldTable<JobRow> jobs() {
        return new FieldTable<JobRow>()
                .add("a Account", label("ACCOUNT", JobSpec.Label.ACCOUNT))
                .add("b tres-per-node Gres", devices("TRES_PER_NODE", Scope.HOST))
                .add("c MinCpus", number("MIN_CPUS", row -> row.asked().leastCpus()))
                .add(
                        "d MinTmpDisk",
                        size("MIN_TMP_DISK", row -> row.asked().count(Quantity.DISK_PER_HOST, 0)))
                .add("e EndTime", time("END_TIME", JobRow::end))
                .add("f Feature", text("FEATURES", row -> orUnset(row.asked().constraints())))
                .add("g GroupName", number("GROUP", row -> row.job().user().gid()))
                .add("h OverSubscribe", text("OVER_SUBSCRIBE", row -> row.asked().overSubscribe()))
                .add("i JobArrayID", text("JOBID", JobRow::id).orderedAs(JobRow.BY_ID))
                .add("j Name", text("NAME", row -> row.job().spec().name()))
                .add("k Comment", label("COMMENT", JobSpec.Label.COMMENT))
                .add("l TimeLimit", limit("TIME_LIMIT", row -> row.job().spec().timeLimit()))
                .add("m MinMemory", size("MIN_MEMORY", row -> row.asked().leastMemory()))
                .add("n ReqNodes", hosts("REQ_NODES", Selector.REQUIRED_HOSTS))
                .add("o Command", text("COMMAND", row -> orUnset(row.command())))
                .add(
                        "p Priority",
                        Field.<JobRow>text("PRIORITY", QueueFields::priorityFraction)
                                .orderedBy(JobRow::rank))
                .add("q QOS", label("QOS", JobSpec.Label.QOS))
                .add("r Reason", text("REASON", JobRow::reason))
                .add("s", fixed("", ""))
                .add("t StateCompact", text("ST", row -> row.state().code()))
                .add("u UserName", text("USER", row -> row.job().user().name()))
                .add("v Reservation", label("RESERVATION", JobSpec.Label.LEASE))
                .add("w WCKey", fixed("WCKEY", UNSET))
                .add("x ExcNodes", hosts("EXC_NODES", Selector.EXCLUDED_HOSTS))
                .add("y Nice", number("NICE", row -> row.job().spec().conditions().nice()))
                .add("z SCT", text("S:C:T", QueueFields::socketsCoresThreads))
                .add("A JobID", number("JOBID", row -> row.job().id()))
                .add("B BatchHost", text("EXEC_HOST", row -> row.firstHost().orElse("n/a")))
                .add("C NumCPUs", number("CPUS", row -> row.amounts().cpus()))
                .add("D NumNodes", number("NODES", JobRow::hostCount))
                .add("E Dependency", text("DEPENDENCY", row -> orUnset(row.dependencies())))
                .add("F ArrayJobID", number("ARRAY_JOB_ID", row -> row.job().family()))
                .add("G GroupID", number("GROUP", row -> row.job().user().gid()))
                .add(
                        "H Sockets",
                        text(
                                "SOCKETS_PER_NODE",
                                row -> row.asked().countOrAny(Quantity.SOCKETS_PER_HOST)))
                .add(
                        "I Cores",
                        text(
                                "CORES_PER_SOCKET",
                                row -> row.asked().countOrAny(Quantity.CORES_PER_SOCKET)))
                .add(
                        "J Threads",
                        text(
                                "THREADS_PER_CORE",
                                row -> row.asked().countOrAny(Quantity.THREADS_PER_CORE)))
                .add(
                        "K ArrayTaskID",
                        text("ARRAY_TASK_ID", JobRow::indices).orderedAs(JobRow.BY_ID))
                .add("L TimeLeft", limit("TIME_LEFT", QueueFields::timeLeft))
                .add("M TimeUsed", limit("TIME", row -> Optional.of(row.elapsed())))
                .add("N NodeList", text("NODELIST", row -> JobRow.hostList(row.job().placement())))
                .add("O Contiguous", fixed("CONTIGUOUS", "0"))
                .add("P Partition", text("PARTITION", JobRow::partition))
                .add(
                        "Q PriorityLong",
                        Field.<JobRow>number("PRIORITY", JobRow::priority).orderedBy(JobRow::rank))
                .add("R ReasonList", text("NODELIST(REASON)", QueueFields::hostsOrReason))
                .add("S StartTime", time("START_TIME", JobRow::start))
                .add("T State", text("STATE", row -> row.state().name()))
                .add("U UserID", number("UID", row -> row.job().user().uid()))
                .add("V SubmitTime", time("SUBMIT_TIME", QueueFields::submitted))
                .add("W Licenses", fixed("LICENSES", UNSET))
                .add("X CoreSpec", fixed("CORE_SPEC", NONE))
                .add("Y SchedNodes", text("SCHEDNODES", row -> orUnset(row.plannedHosts())))
                .add("Z WorkDir", text("WORK_DIR", row -> program(row).directory()))
                .add("BatchFlag", number("BATCH_FLAG", row -> program(row).isBatch() ? 1 : 0))
                .add("Cluster", fixed("CLUSTER", ReportContext.CLUSTER))
                .add(
                        "cpus-per-task",
                        number(
                                "CPUS_PER_TASK",
                                row -> row.asked().count(Quantity.CPUS_PER_TASK, 1)))
                .add("EligibleTime", time("ELIGIBLE_TIME", JobRow::eligible))
                .add("Deadline", time("DEADLINE", row -> row.job().spec().conditions().deadline()))
                .add("Requeue", number("REQUEUE", row -> row.isRequeueable() ? 1 : 0))
                .add(
                        "exit_code",
                        number("EXIT_CODE", row -> 256L * row.exit().code() + row.exit().signal()))
                .add("NumTasks", number("TASKS", row -> row.amounts().tasks()))
                .add("PendingTime", number("PENDING_TIME", QueueFields::secondsWaited))
                .add("RestartCnt", number("RESTART_COUNT", row -> row.job().attempt()))
                .add("StdErr", text("STDERR", JobRow::errorFile))
                .add("StdIn", text("STDIN", JobRow::inputFile))
                .add("StdOut", text("STDOUT", JobRow::outputFile))
                .add(
                        "tres-alloc tres",
                        text("TRES_ALLOC", row -> row.amounts().inQueue(row.context().units())))
                .add("tres-per-job", devices("TRES_PER_JOB", Scope.JOB))
                .add("tres-per-socket", devices("TRES_PER_SOCKET", Scope.SOCKET))
                .add("tres-per-task", devices("TRES_PER_TASK", Scope.TASK));
    }

    private static FieldTable<StepRow> steps() {
        Field<StepRow> id =
                new Field<>(
                        "STEPID",
                        0,
                        StepRow::id,
                        // Slurm numbers the batch step after all the others.
                        Comparator.comparing(StepRow::parent, JobRow.BY_ID)
                                .thenComparingLong(
                                        row -> Integer.toUnsignedLong(row.step().id().number())));
        return new FieldTable<StepRow>()
                .add("i StepID", id)
                .add("j StepName Name", text("NAME", StepRow::name))
                .add("l TimeLimit", limit("TIME_LIMIT", row -> row.step().spec().timeLimit()))
                .add("u UserName", text("USER", row -> row.parent().job().user().name()))
                .add("A NumTasks", number("TASKS", row -> row.amounts().tasks()))
                .add("M TimeUsed", limit("TIME", row -> Optional.of(row.elapsed())))
                .add(
                        "N Nodes NodeList",
                        text("NODELIST", row -> JobRow.hostList(row.step().placement())))
                .add("P Partition", text("PARTITION", row -> row.parent().partition()))
                .add(
                        "S StartTime",
                        text(
                                "START_TIME",
                                row ->
                                        row.parent()
                                                .context()
                                                .time(row.step().progress().started(), NONE)))
                .add("U UserID", number("UID", row -> row.parent().job().user().uid()))
                .add("JobID", number("JOBID", row -> row.step().id().job()))
                .add("NumCPUs", number("CPUS", row -> row.amounts().cpus()))
                .add("ArrayJobID", number("ARRAY_JOB_ID", row -> row.parent().job().family()))
                .add("ArrayTaskID", text("ARRAY_TASK_ID", row -> row.parent().indices()))
                .add("StepState", text("STATE", row -> SlurmState.of(row.step().state()).name()));
    }

    private static Field<JobRow> label(String heading, JobSpec.Label label) {
        return text(heading, row -> orUnset(row.job().spec().label(label)));
    }

    private static Field<JobRow> hosts(String heading, Selector selector) {
        return text(heading, row -> row.asked().hosts(selector));
    }

    private static Field<JobRow> size(String heading, ToLongFunction<JobRow> mib) {
        return Field.<JobRow>text(
                        heading, row -> row.context().units().printMib(mib.applyAsLong(row)))
                .orderedBy(mib);
    }

    private static Field<JobRow> time(String heading, Function<JobRow, Optional<Instant>> time) {
        return Field.<JobRow>text(heading, row -> row.context().time(time.apply(row), NONE))
                .orderedBy(
                        row -> time.apply(row).map(Instant::getEpochSecond).orElse(Long.MAX_VALUE));
    }

    private static <R> Field<R> limit(String heading, Function<R, Optional<Duration>> length) {
        return Field.<R>text(
                        heading,
                        row -> length.apply(row).map(Durations::printSqueue).orElse(UNLIMITED))
                .orderedBy(
                        row -> length.apply(row).map(Duration::toSeconds).orElse(Long.MAX_VALUE));
    }

    private static Field<JobRow> devices(String heading, Scope scope) {
        return text(
                heading,
                row -> {
                    String entries = row.asked().devices(scope);
                    return entries.isEmpty() ? NONE : entries;
                });
    }

    private static String hostsOrReason(JobRow row) {
        return switch (row.job().state()) {
            case PENDING, FAILED, TIMEOUT, OUT_OF_MEMORY ->
                    "("
                            + row.reason()
                            + (row.explanation().isEmpty() ? ")" : ") " + row.explanation());
            case RUNNING,
                    COMPLETING,
                    COMPLETED,
                    CANCELLED,
                    HOST_FAILED,
                    DEADLINE,
                    REQUEUED,
                    PREEMPTED ->
                    JobRow.hostList(row.job().placement());
        };
    }

    private static String priorityFraction(JobRow row) {
        long scale = 100_000_000_000_000L;
        long digits = Math.round((double) row.priority() / 0xffffffffL * scale);
        return "0." + Long.toString(scale + digits).substring(1);
    }

    private static String socketsCoresThreads(JobRow row) {
        return String.join(
                ":",
                row.asked().countOrAny(Quantity.SOCKETS_PER_HOST),
                row.asked().countOrAny(Quantity.CORES_PER_SOCKET),
                row.asked().countOrAny(Quantity.THREADS_PER_CORE));
    }

    private static Optional<Duration> timeLeft(JobRow row) {
        long used = row.elapsed().toSeconds();
        return row.job()
                .spec()
                .timeLimit()
                .map(limit -> Duration.ofSeconds(Math.max(0, limit.toSeconds() - used)));
    }

    private static long secondsWaited(JobRow row) {
        Progress progress = row.job().progress();
        Instant until = progress.started().or(progress::ended).orElse(row.context().now());
        return Duration.between(progress.submitted(), until).toSeconds();
    }

    private static Optional<Instant> submitted(JobRow row) {
        return Optional.of(row.job().progress().submitted());
    }

    private static Program program(JobRow row) {
        return row.job().spec().program();
    }

    static String orUnset(String text) {
        return text.isEmpty() ? UNSET : text;
    }
}
