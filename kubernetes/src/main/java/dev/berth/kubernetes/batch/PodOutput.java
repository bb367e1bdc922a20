package dev.berth.kubernetes.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;

import dev.berth.controller.Audience;
import dev.berth.controller.store.Registry;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.kubernetes.batch.LogCursor.Position;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Copies the logs of a running job's pods into its output files. Call {@link #open} when it starts,
 * {@link #copy} every few seconds, {@link #finish} before its pods are removed, and {@link #forget}
 * once its end is committed. One thread calls it. Every method may block, and none throws.
 */
public final class PodOutput {
    private static final Logger LOG = LoggerFactory.getLogger(PodOutput.class);
    private static final String KIND = "pod-output";
    private static final int REQUESTS_AT_ONCE = 32;
    private static final int BYTES_PER_WRITE = 512 << 10;
    private static final long MAX_BYTES_PER_COPY = 256 << 20;

    /** One pod's log. */
    private static final class Log {
        final String key;
        final String host;
        final String path;
        Position position = Position.START;
        boolean complete;

        /** Why its end may be missing; empty if it is not known to have started. */
        String problem = "";

        Log(String key, String host, String path) {
            this.key = key;
            this.host = host;
            this.path = path;
        }
    }

    private final KubernetesClient client;
    private final Registry registry;
    private final Job job;
    private final OutputFiles files;
    private final List<Log> logs = new ArrayList<>();
    private final Set<String> endingMidLine = new HashSet<>();
    private boolean isOpen;
    private boolean hasWarned;

    /** The job must have its placement. */
    public PodOutput(KubernetesClient client, Audience audience, Registry registry, Job job) {
        // The next copy is the retry: the client's own would hold up the job's end.
        this.client =
                client.newClient(
                                new RequestConfigBuilder(
                                                client.getConfiguration().getRequestConfig())
                                        .withRequestRetryBackoffLimit(0)
                                        .build())
                        .adapt(KubernetesClient.class);
        this.registry = registry;
        this.job = job;
        files = new OutputFiles(audience, job);
        Step step = PodVariables.everywhere(job);
        for (String host : job.placement().orElseThrow().hostNames()) {
            int rank = logs.size();
            logs.add(
                    new Log(
                            job.id() + "." + job.attempt() + "." + rank,
                            host,
                            path(job.spec().program().streams().output(), step, host, rank)));
        }
    }

    private String path(String pattern, Step step, String host, int rank) {
        return pattern.isEmpty()
                ? OutputFiles.NOWHERE
                : FilePatterns.path(pattern, job, step, host, rank);
    }

    /**
     * Makes the files, or takes up those that an earlier daemon made. The other methods do so too.
     *
     * @return why that cannot be done, in the user's words
     */
    public Optional<String> open() {
        return attempt(() -> {});
    }

    /** Appends what is new. A pod is known by its rank label, so some may be missing. */
    public void copy(List<Pod> pods) {
        attempt(
                () -> {
                    for (List<Pod> some : Lists.partition(pods, REQUESTS_AT_ONCE)) {
                        copyTogether(some);
                    }
                });
    }

    /** The last copy. It then says in each file whose output may be missing, and why. */
    public void finish(List<Pod> pods) {
        copy(pods);
        attempt(
                () -> {
                    Map<String, List<Log>> byFile =
                            logs.stream()
                                    .filter(log -> !log.problem.isEmpty())
                                    .collect(Collectors.groupingBy(log -> log.path));
                    for (List<Log> cut : byFile.values()) {
                        say(
                                cut.getFirst().path,
                                "berth: output from "
                                        + HostLists.compress(
                                                cut.stream().map(log -> log.host).toList())
                                        + " may be missing: "
                                        + cut.getFirst().problem);
                        for (Log log : cut) {
                            log.problem = "";
                            log.complete = true;
                        }
                    }
                });
    }

    /** Adds a line, as it is given, to the first pod's file. */
    public void say(String line) {
        attempt(() -> say(logs.getFirst().path, line));
    }

    /** Removes what is stored of this run. */
    public void forget() {
        try {
            for (Log log : logs.reversed()) {
                if (registry.get(KIND, log.key).isPresent()) {
                    registry.remove(KIND, log.key);
                }
            }
        } catch (RuntimeException failure) {
            warn(failure);
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private Optional<String> attempt(Work work) {
        try {
            if (!isOpen) {
                // The first pod's bookmark also says that the files have been emptied.
                if (registry.get(KIND, logs.getFirst().key).isPresent()) {
                    resume();
                } else {
                    begin();
                }
                isOpen = true;
            }
            work.run();
            return Optional.empty();
        } catch (IOException | RuntimeException failure) {
            warn(failure);
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }

    private void warn(Exception failure) {
        if (!hasWarned) {
            LOG.warn("The output of job {}: {}", job.id(), Texts.printable(failure.toString()));
        }
        hasWarned = true;
    }

    private void begin() throws IOException {
        List<String> paths = logs.stream().map(log -> log.path).distinct().toList();
        for (String path : paths) {
            files.begin(path);
        }
        Log first = logs.getFirst();
        String errors =
                path(
                        job.spec().program().streams().error(),
                        PodVariables.everywhere(job),
                        first.host,
                        0);
        if (!paths.contains(errors)) {
            files.begin(errors);
            say(
                    errors,
                    "berth: Kubernetes keeps a pod's errors with its output, which goes to "
                            + first.path);
        }
        registry.put(KIND, first.key, Bookmark.at(Position.START).encode());
    }

    /** Settles every write that is in doubt before another changes the sizes. */
    private void resume() throws IOException {
        for (Log log : logs) {
            Optional<Bookmark> bookmark = registry.get(KIND, log.key).map(Bookmark::decode);
            if (bookmark.isPresent()) {
                log.position = bookmark.get().given(files.size(log.path));
                if (!log.position.equals(bookmark.get().after())) {
                    registry.put(KIND, log.key, Bookmark.at(log.position).encode());
                }
            }
        }
    }

    private void copyTogether(List<Pod> pods) throws IOException {
        record Fetch(Log log, LogRequest request, boolean isLast) {}
        List<Fetch> fetches = new ArrayList<>();
        try {
            for (Pod pod : pods) {
                Log log =
                        logs.get(
                                Integer.parseInt(
                                        pod.getMetadata()
                                                .getLabels()
                                                .getOrDefault(JobPods.RANK, "0")));
                if (!log.complete
                        && !log.path.equals(OutputFiles.NOWHERE)
                        && PodEnds.hasStarted(pod)) {
                    fetches.add(
                            new Fetch(
                                    log,
                                    new LogRequest(client, pod, log.position.since()),
                                    PodEnds.hasStopped(pod)));
                }
            }
            for (Fetch fetch : fetches) {
                copy(fetch.log(), fetch.request(), fetch.isLast());
            }
        } finally {
            fetches.forEach(fetch -> fetch.request().close());
        }
    }

    private void copy(Log log, LogRequest request, boolean isLast) throws IOException {
        LogCursor cursor = new LogCursor(log.position);
        try {
            request.readInto(
                    part -> {
                        cursor.add(part);
                        if (cursor.waitingBytes() >= BYTES_PER_WRITE) {
                            write(log, cursor);
                        }
                    },
                    MAX_BYTES_PER_COPY);
            log.problem = isLast ? "" : "its last lines were not read before the pod was removed";
        } catch (IOException failure) {
            log.problem = "its log could not be fetched: " + failure.getMessage();
        }
        write(log, cursor);
        log.complete = log.problem.isEmpty();
    }

    private void write(Log log, LogCursor cursor) throws IOException {
        byte[] text = cursor.take();
        if (text.length == 0) {
            return;
        }
        registry.put(
                KIND,
                log.key,
                new Bookmark(log.position, cursor.position(), files.size(log.path)).encode());
        try {
            files.append(log.path, text);
        } catch (IOException failure) {
            // The write may yet happen, so the file's size must say, as after a restart.
            isOpen = false;
            throw new UncheckedIOException(failure.getMessage(), failure);
        }
        log.position = cursor.position();
        if (text[text.length - 1] == '\n') {
            endingMidLine.remove(log.path);
        } else {
            endingMidLine.add(log.path);
        }
    }

    private void say(String path, String line) throws IOException {
        files.append(
                path,
                ((endingMidLine.remove(path) ? "\n" : "") + Texts.printable(line) + "\n")
                        .getBytes(UTF_8));
    }
}
