package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Step;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job or a step, as {@code scontrol show} prints it. */
public final class JobDescription {
    private static final String UNKNOWN = "Unknown";
    private static final String UNLIMITED = "UNLIMITED";

    private static final List<Map.Entry<String, Requirement.Devices.Scope>> DEVICES =
            List.of(
                    Map.entry("TresPerJob", Requirement.Devices.Scope.JOB),
                    Map.entry("TresPerNode", Requirement.Devices.Scope.HOST),
                    Map.entry("TresPerSocket", Requirement.Devices.Scope.SOCKET),
                    Map.entry("TresPerTask", Requirement.Devices.Scope.TASK));

    private final Description text = new Description();
    private final JobRow row;
    private final Job job;
    private final Asked asked;

    private JobDescription(JobRow row) {
        this.row = row;
        job = row.job();
        asked = row.asked();
    }

    /** Given the cluster, it also says exactly what the job has on each host. */
    public static Description of(JobRow row, Optional<ClusterView> cluster) {
        JobDescription parts = new JobDescription(row);
        parts.identity();
        parts.times();
        parts.size();
        cluster.ifPresent(parts::hardware);
        parts.needs();
        parts.program();
        return parts.text;
    }

    public static Description of(StepRow row) {
        Step step = row.step();
        JobRow job = row.parent();
        Amounts amounts = row.amounts();
        return new Description()
                .line("StepId", row.id())
                .and("UserId", job.job().user().uid())
                .and("StartTime", job.context().time(step.progress().started(), UNKNOWN))
                .and(
                        "TimeLimit",
                        step.spec().timeLimit().map(Durations::printSacct).orElse(UNLIMITED))
                .line("State", SlurmState.of(step.state()))
                .and("Partition", job.partition())
                .and("NodeList", JobRow.hostList(step.placement()))
                .line("Nodes", amounts.hosts())
                .and("CPUs", amounts.cpus())
                .and("Tasks", amounts.tasks())
                .and("Name", row.name())
                .and("Network", QueueFields.UNSET)
                .line("TRES", amounts.inAccounts(SizeUnits.FITTING));
    }

    private void identity() {
        text.line("JobId", job.id());
        if (job.part().isPresent()) {
            text.and("ArrayJobId", job.family()).and("ArrayTaskId", row.indices());
            if (row.throttle() > 0) {
                text.and("ArrayTaskThrottle", row.throttle());
            }
        }
        text.and("JobName", job.spec().name())
                .line("UserId", job.user().name() + "(" + job.user().uid() + ")")
                .and("GroupId", job.user().gid() + "(" + job.user().gid() + ")")
                .and("MCS_label", "N/A")
                .line("Priority", row.priority())
                .and("Nice", job.spec().conditions().nice())
                .and("Account", QueueFields.orUnset(job.spec().label(JobSpec.Label.ACCOUNT)))
                .and("QOS", QueueFields.orUnset(job.spec().label(JobSpec.Label.QOS)))
                .line("JobState", row.state())
                .and("Reason", row.reason().replace(' ', '_'))
                .and("Dependency", QueueFields.orUnset(row.dependencies()))
                .line("Requeue", row.isRequeueable() ? 1 : 0)
                .and("Restarts", job.attempt())
                .and("BatchFlag", job.spec().program().isBatch() ? 1 : 0)
                .and("Reboot", 0)
                .and("ExitCode", row.exit().code() + ":" + row.exit().signal());
    }

    private void times() {
        ReportContext context = row.context();
        text.line("RunTime", Durations.printSacct(row.elapsed()))
                .and(
                        "TimeLimit",
                        job.spec().timeLimit().map(Durations::printSacct).orElse(UNLIMITED))
                .and("TimeMin", "N/A")
                .line("SubmitTime", context.time(Optional.of(job.progress().submitted()), UNKNOWN))
                .and("EligibleTime", context.time(row.eligible(), UNKNOWN))
                .line("AccrueTime", context.time(row.eligible(), UNKNOWN))
                .line("StartTime", context.time(row.start(), UNKNOWN))
                .and("EndTime", context.time(row.end(), UNKNOWN))
                .and("Deadline", context.time(job.spec().conditions().deadline(), "N/A"))
                .line("SuspendTime", "None")
                .and("SecsPreSuspend", 0);
    }

    private void size() {
        text.line("Partition", row.partition())
                .line(
                        "ReqNodeList",
                        QueueFields.orUnset(asked.hosts(Requirement.Names.Selector.REQUIRED_HOSTS)))
                .and(
                        "ExcNodeList",
                        QueueFields.orUnset(asked.hosts(Requirement.Names.Selector.EXCLUDED_HOSTS)))
                .line("NodeList", JobRow.hostList(job.placement()));
        if (row.plan().isPresent()) {
            text.and("SchedNodeList", row.plannedHosts());
        }
        row.firstHost().ifPresent(host -> text.line("BatchHost", host));
        Amounts amounts = row.amounts();
        List<Requirement.HostCount> range = asked.request().all(Requirement.HostCount.class);
        boolean open = job.placement().isEmpty() && !range.isEmpty();
        text.line("NumNodes", amounts.hosts() + (open ? "-" + range.getLast().max() : ""))
                .and("NumCPUs", amounts.cpus())
                .and("NumTasks", amounts.tasks())
                .and("CPUs/Task", asked.count(Quantity.CPUS_PER_TASK, 1))
                .and(
                        "ReqB:S:C:T",
                        "0:"
                                + asked.count(Quantity.SOCKETS_PER_HOST, 0)
                                + ":"
                                + asked.countOrAny(Quantity.CORES_PER_SOCKET)
                                + ":"
                                + asked.countOrAny(Quantity.THREADS_PER_CORE))
                .line("TRES", amounts.inQueue(SizeUnits.FITTING))
                .line("Socks/Node", asked.countOrAny(Quantity.SOCKETS_PER_HOST))
                .and(
                        "NtasksPerN:B:S:C",
                        asked.count(Quantity.TASKS_PER_HOST, 0)
                                + ":0:"
                                + asked.countOrAny(Quantity.TASKS_PER_SOCKET)
                                + ":"
                                + asked.countOrAny(Quantity.TASKS_PER_CORE))
                .and("CoreSpec", "*");
    }

    private void hardware(ClusterView cluster) {
        Map<HostPlacement, Hardware> parts = new LinkedHashMap<>();
        for (HostPlacement part : job.placement().map(Placement::hosts).orElse(List.of())) {
            if (cluster.contains(part.host())) {
                parts.put(part, cluster.host(part.host()).host().hardware());
            }
        }
        if (!parts.isEmpty()) {
            text.line("JOB_GRES", QueueFields.orUnset(Gres.totals(parts)));
        }
        parts.forEach(
                (part, hardware) ->
                        text.line("  Nodes", part.host())
                                .and(
                                        "CPU_IDs",
                                        hardware.cpusAreNameless()
                                                ? ""
                                                : Shape.renumbered(
                                                        hardware, part.resources().cpus()))
                                .and("Mem", part.resources().memoryMib())
                                .and("GRES", Gres.given(hardware, part.resources())));
    }

    private void needs() {
        boolean perCpu = asked.request().count(Quantity.MEMORY_PER_CPU).isPresent();
        text.line("MinCPUsNode", asked.leastCpus())
                .and(
                        perCpu ? "MinMemoryCPU" : "MinMemoryNode",
                        SizeUnits.FITTING.printMib(asked.leastMemory()))
                .and(
                        "MinTmpDiskNode",
                        SizeUnits.FITTING.printMib(asked.count(Quantity.DISK_PER_HOST, 0)))
                .line("Features", QueueFields.orUnset(asked.constraints()))
                .and("DelayBoot", "00:00:00");
        optional("Reservation", job.spec().lease());
        text.line("OverSubscribe", asked.overSubscribe())
                .and("Contiguous", 0)
                .and("Licenses", QueueFields.UNSET)
                .and("Network", QueueFields.UNSET);
    }

    private void program() {
        text.line("Command", QueueFields.orUnset(row.command()))
                .line("WorkDir", job.spec().program().directory());
        optional("Comment", job.spec().label(JobSpec.Label.COMMENT));
        if (job.spec().program().isBatch()) {
            text.line("StdErr", row.errorFile())
                    .line("StdIn", row.inputFile())
                    .line("StdOut", row.outputFile());
        }
        text.line("Power", "");
        DEVICES.forEach(scope -> optional(scope.getKey(), asked.devices(scope.getValue())));
        if (!job.spec().label(JobSpec.Label.MAIL_TYPE).isEmpty()) {
            text.line(
                            "MailUser",
                            job.spec()
                                    .labels()
                                    .getOrDefault(JobSpec.Label.MAIL_USER, job.user().name()))
                    .and("MailType", job.spec().label(JobSpec.Label.MAIL_TYPE));
        }
    }

    private void optional(String key, String value) {
        if (!value.isEmpty()) {
            text.line(key, value);
        }
    }
}
