package dev.berth.formats.condor.queue;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.CardAds;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.slurm.report.Amounts;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Progress;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A job's ad: what Berth can say of any job, then what was submitted, then what has become of it.
 */
public final class JobAds {
    public static final String PROC_ID = "ProcId";
    private static final long VANILLA = 5;

    private final Supplier<ClusterView> hosts;
    private final Instant now;

    /** The hosts are asked for only where a job has GPUs. */
    public JobAds(Supplier<ClusterView> hosts, Instant now) {
        this.hosts = hosts;
        this.now = now;
    }

    /** The ad of the record's first proc. Those of the others differ only by {@link #withProc}. */
    public ClassAd of(Job job) {
        ClassAd.Builder ad = ClassAd.builder();
        ClassAd submitted = submitted(job);
        putRequest(ad, job);
        if (submitted.names().isEmpty()) {
            putProgram(ad, job);
        }
        ad.putAll(submitted);
        ad.put("MyType", "Job");
        ad.put("ClusterId", job.family());
        ad.put(PROC_ID, (long) ProcId.procs(job).first());
        ad.put("TotalSubmitProcs", (long) clusterSize(job));
        ad.put("Owner", job.user().name());
        ad.put("ServerTime", now.getEpochSecond());
        putTimes(ad, job);
        putStatus(ad, job);
        job.placement().ifPresent(placement -> putPlace(ad, job, placement));
        return ad.build();
    }

    public static ClassAd withProc(ClassAd ad, int proc) {
        ClassAd.Builder changed = ClassAd.builder();
        changed.putAll(ad);
        changed.put(PROC_ID, (long) proc);
        return changed.build();
    }

    static int clusterSize(Job job) {
        return job.spec().array().map(array -> array.indices().size()).orElse(1);
    }

    private static ClassAd submitted(Job job) {
        String text = JobLabels.filledIn(job, JobSpec.Label.DESCRIPTION);
        try {
            return text.isEmpty() ? ClassAd.EMPTY : ClassAd.parse(text);
        } catch (BadInputException _) {
            // Any client may set the label, and one job must not spoil everybody's listing.
            return ClassAd.EMPTY;
        }
    }

    private static void putRequest(ClassAd.Builder ad, Job job) {
        Amounts asked = Amounts.of(job.spec().request());
        ad.put("JobUniverse", VANILLA);
        ad.put("JobPrio", -(long) job.spec().conditions().nice());
        ad.put("RequestCpus", asked.cpus());
        ad.put("RequestMemory", asked.memoryMib());
        if (asked.gpus() > 0) {
            ad.put("RequestGPUs", asked.gpus());
        }
    }

    private static void putProgram(ClassAd.Builder ad, Job job) {
        Program program = job.spec().program();
        List<String> words = program.isHolding() ? List.of(job.spec().name()) : program.arguments();
        ad.put("JobBatchName", job.spec().name());
        ad.put("Iwd", program.directory());
        ad.put("Cmd", words.getFirst());
        ad.put(
                "Arguments",
                words.stream().skip(1).map(JobAds::quoted).collect(Collectors.joining(" ")));
    }

    private static String quoted(String argument) {
        return argument.matches("[^\\s']+") ? argument : "'" + argument.replace("'", "''") + "'";
    }

    private void putTimes(ClassAd.Builder ad, Job job) {
        Progress progress = job.progress();
        ad.put("QDate", progress.submitted().getEpochSecond());
        ad.put(
                "EnteredCurrentStatus",
                progress.ended()
                        .or(progress::started)
                        .orElse(progress.submitted())
                        .getEpochSecond());
        ad.put("NumJobStarts", job.attempt() + (progress.started().isPresent() ? 1L : 0L));
        ad.put("RemoteWallClockTime", (double) progress.elapsed(now).toSeconds());
        progress.started()
                .ifPresent(
                        start -> {
                            ad.put("JobStartDate", start.getEpochSecond());
                            ad.put("JobCurrentStartDate", start.getEpochSecond());
                        });
    }

    private static void putStatus(ClassAd.Builder ad, Job job) {
        JobStatus status = JobStatus.of(job);
        Exit exit = job.progress().exit();
        ad.put("JobStatus", (long) status.number());
        ad.put("ExitBySignal", exit.signal() != 0);
        if (exit.signal() != 0) {
            ad.put("ExitSignal", (long) exit.signal());
        }
        switch (status) {
            case HELD -> {
                ad.put("HoldReason", JobStatus.HOLD_REASON);
                ad.put("HoldReasonCode", (long) JobStatus.HOLD_CODE);
                ad.put("HoldReasonSubCode", 0L);
            }
            case REMOVED -> ad.put("RemoveReason", JobStatus.removeReason(job));
            case COMPLETED -> {
                ad.put("CompletionDate", job.progress().ended().orElseThrow().getEpochSecond());
                if (exit.signal() == 0) {
                    ad.put("ExitCode", (long) exit.code());
                }
            }
            case IDLE, RUNNING -> {}
        }
    }

    private void putPlace(ClassAd.Builder ad, Job job, Placement placement) {
        ad.put(
                job.state().isFinal() ? "LastRemoteHost" : "RemoteHost",
                UserLog.slot(placement.hosts().getFirst().host()));
        List<String> cards = new ArrayList<>();
        for (HostPlacement part : placement.hosts()) {
            for (String name : part.resources().deviceNames()) {
                if (hosts.get().contains(part.host())) {
                    hosts.get()
                            .host(part.host())
                            .host()
                            .hardware()
                            .device(name)
                            .filter(Device::isGpu)
                            .ifPresent(
                                    card ->
                                            cards.add(
                                                    CardAds.of(card).value("Id")
                                                                    instanceof Value.Text(String id)
                                                            ? id
                                                            : name));
                }
            }
        }
        if (!cards.isEmpty()) {
            ad.put("AssignedGPUs", String.join(",", cards));
        }
    }

    /**
     * An attribute for a table: text without its quotes, and nothing that could steer a terminal.
     */
    static String shown(ClassAd ad, String name, String ifAbsent) {
        Value value = ad.value(name);
        return ad.expression(name).isEmpty()
                ? ifAbsent
                : Texts.printable(value instanceof Value.Text(String text) ? text : value.print());
    }
}
