package dev.berth.formats.condor.queue;

import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Job;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The parts of condor_q's answer that sum jobs up: its banner, its batches and its totals. */
public final class QueueSummary {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("MM/dd/yy HH:mm:ss", Locale.ROOT);

    private record Batch(String owner, String name) {}

    private QueueSummary() {}

    public static String banner(String host, Instant now, ZoneId zone) {
        return "\n\n-- Schedd: berth@"
                + host
                + " : <berth> @ "
                + TIME.format(now.atZone(zone))
                + "\n";
    }

    public static String totals(String of, List<Procs> jobs) {
        return String.format(
                Locale.ROOT,
                "Total for %s: %d jobs; 0 completed, %d removed, %d idle, %d running, %d held, 0"
                        + " suspended \n",
                of,
                Procs.count(jobs),
                count(jobs, JobStatus.REMOVED),
                count(jobs, JobStatus.IDLE),
                count(jobs, JobStatus.RUNNING),
                count(jobs, JobStatus.HELD));
    }

    private static long count(List<Procs> jobs, JobStatus status) {
        return Procs.count(jobs.stream().filter(procs -> procs.status() == status).toList());
    }

    /**
     * A row for each batch name of a user, or else each cluster.
     *
     * @param queue every job that has not ended, chosen or not, which tells how many are done
     */
    public static String batches(List<Procs> chosen, List<Procs> queue, JobAds ads, ZoneId zone) {
        Map<Long, Integer> unfinished = new HashMap<>();
        queue.forEach(
                procs ->
                        unfinished.merge(
                                procs.job().family(), procs.indices().size(), Integer::sum));
        Map<Long, String> names = new HashMap<>();
        Map<Batch, List<Procs>> batches = new LinkedHashMap<>();
        for (Procs procs : chosen) {
            Job job = procs.job();
            String name =
                    names.computeIfAbsent(
                            job.family(),
                            cluster -> JobAds.shown(ads.of(job), "JobBatchName", "ID: " + cluster));
            batches.computeIfAbsent(
                            new Batch(Texts.printable(job.user().name()), name),
                            _ -> new ArrayList<>())
                    .add(procs);
        }
        int owners =
                batches.keySet().stream()
                        .mapToInt(batch -> batch.owner().length())
                        .reduce(5, Math::max);
        int widest =
                batches.keySet().stream()
                        .mapToInt(batch -> batch.name().length())
                        .reduce(chosen.isEmpty() ? 13 : 11, Math::max);
        boolean showsHeld = chosen.isEmpty() || count(chosen, JobStatus.HELD) > 0;
        StringBuilder text =
                new StringBuilder(
                        padded("OWNER", owners)
                                + " "
                                + padded("BATCH_NAME", widest)
                                + "   SUBMITTED   DONE   RUN    IDLE"
                                + (showsHeld ? "   HOLD" : "")
                                + "  TOTAL JOB_IDS\n");
        batches.forEach(
                (batch, jobs) -> {
                    Map<Long, Integer> sizes = new HashMap<>();
                    jobs.forEach(
                            procs ->
                                    sizes.put(
                                            procs.job().family(), JobAds.clusterSize(procs.job())));
                    long total = sizes.values().stream().mapToLong(size -> size).sum();
                    long left =
                            sizes.keySet().stream()
                                    .mapToLong(cluster -> unfinished.getOrDefault(cluster, 0))
                                    .sum();
                    text.append(padded(batch.owner(), owners))
                            .append(' ')
                            .append(padded(batch.name(), widest))
                            .append(' ')
                            .append(
                                    JobTable.date(
                                            jobs.getFirst().job().progress().submitted(), zone))
                            .append(cell(total - left))
                            .append(cell(count(jobs, JobStatus.RUNNING)))
                            .append(cell(count(jobs, JobStatus.IDLE)))
                            .append(showsHeld ? cell(count(jobs, JobStatus.HELD)) : "")
                            .append(cell(total))
                            .append(' ')
                            .append(range(jobs))
                            .append('\n');
                });
        return text.toString();
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(width - text.length());
    }

    private static String cell(long count) {
        return String.format(Locale.ROOT, " %6s", count == 0 ? "_" : count);
    }

    /** The first and last id of jobs that are in order. */
    public static String range(List<Procs> jobs) {
        ProcId first = jobs.getFirst().first();
        long cluster = jobs.getLast().job().family();
        int last =
                jobs.stream()
                        .filter(procs -> procs.job().family() == cluster)
                        .mapToInt(procs -> procs.indices().last())
                        .max()
                        .orElseThrow();
        if (cluster != first.cluster()) {
            return first.label() + " ... " + new ProcId(cluster, last).label();
        }
        return first.label() + (last == first.proc() ? "" : "-" + last);
    }
}
