package dev.berth.formats.condor.queue;

import dev.berth.formats.slurm.report.Amounts;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Report;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** Words events as HTCondor's user log does, closely enough for its own tools to read them. */
public final class UserLog {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final String submitHost;
    private final ZoneId zone;

    public UserLog(String submitHost, ZoneId zone) {
        this.submitHost = submitHost;
        this.zone = zone;
    }

    /**
     * The event once for each proc of the record.
     *
     * @param used by the run that has ended, where the event is the end of one
     */
    public String write(LogEvent event, Job job, Instant time, Report used) {
        String rest =
                ".000) " + TIME.format(time.atZone(zone)) + " " + body(event, job, used) + "...\n";
        String start = String.format(Locale.ROOT, "%03d (", event.number());
        return ProcId.procs(job).stream()
                .mapToObj(proc -> start + new ProcId(job.family(), proc).padded() + rest)
                .collect(Collectors.joining());
    }

    private String body(LogEvent event, Job job, Report used) {
        return switch (event) {
            case SUBMITTED -> "Job submitted from host: <" + submitHost + ">\n";
            case EXECUTING -> executing(job.placement().orElseThrow());
            case EVICTED ->
                    "Job was evicted.\n\t(0) CPU times\n" + cpuTimes("Run", used) + bytes("Run");
            case TERMINATED ->
                    "Job terminated.\n"
                            + exit(job.progress().exit())
                            + cpuTimes("Run", used)
                            + cpuTimes("Total", used)
                            + bytes("Run")
                            + bytes("Total")
                            + resources(job, used);
            case ABORTED ->
                    "Job was aborted.\n\t" + Texts.printable(JobStatus.removeReason(job)) + "\n";
            case HELD ->
                    "Job was held.\n\t"
                            + JobStatus.HOLD_REASON
                            + "\n\tCode "
                            + JobStatus.HOLD_CODE
                            + " Subcode 0\n";
            case RELEASED -> "Job was released.\n\treleased at a user's request\n";
        };
    }

    private static String executing(Placement placement) {
        String host = placement.hosts().getFirst().host();
        Amounts given = Amounts.of(placement);
        return "Job executing on host: <"
                + host
                + ">\n\tSlotName: "
                + slot(host)
                + "\n\tCpus = "
                + given.cpus()
                + "\n\tGPUs = "
                + given.gpus()
                + "\n\tMemory = "
                + given.memoryMib()
                + "\n";
    }

    /** A host is shown as one partitionable slot. */
    static String slot(String host) {
        return "slot1@" + host;
    }

    private static String exit(Exit exit) {
        return exit.signal() == 0
                ? "\t(1) Normal termination (return value " + exit.code() + ")\n"
                : "\t(0) Abnormal termination (signal " + exit.signal() + ")\n\t(0) No core file\n";
    }

    /** Berth measures user and system time as one. */
    private static String cpuTimes(String span, Report used) {
        Duration time = used.cpuTime();
        return String.format(
                        Locale.ROOT,
                        "\t\tUsr %d %02d:%02d:%02d, Sys 0 00:00:00  -  %s Remote Usage\n",
                        time.toDays(),
                        time.toHoursPart(),
                        time.toMinutesPart(),
                        time.toSecondsPart(),
                        span)
                + "\t\tUsr 0 00:00:00, Sys 0 00:00:00  -  "
                + span
                + " Local Usage\n";
    }

    private static String bytes(String span) {
        return "\t0  -  "
                + span
                + " Bytes Sent By Job\n\t0  -  "
                + span
                + " Bytes Received By Job\n";
    }

    private static String resources(Job job, Report used) {
        Amounts asked = Amounts.of(job.spec().request());
        Amounts given = job.placement().map(Amounts::of).orElse(asked);
        return "\tPartitionable Resources :    Usage  Request Allocated \n"
                + row("Cpus", "", asked.cpus(), given.cpus())
                + row("GPUs", "", asked.gpus(), given.gpus())
                + row(
                        "Memory (MB)",
                        Math.ceilDiv(used.peakMemoryKib(), 1024),
                        asked.memoryMib(),
                        given.memoryMib())
                + row("TimeExecute (s)", job.progress().elapsed(Instant.EPOCH).toSeconds(), "", "");
    }

    private static String row(String name, Object used, Object asked, Object given) {
        return String.format(Locale.ROOT, "\t   %-20s : %8s %8s %9s \n", name, used, asked, given);
    }
}
