package dev.berth.controller.eventlog;

import dev.berth.controller.store.History;
import dev.berth.controller.users.Accounts;
import dev.berth.controller.users.UserThreads;
import dev.berth.formats.condor.queue.JobLabels;
import dev.berth.formats.condor.queue.LogEvent;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.condor.queue.UserLog;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Progress;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes each job's events to its user log, in order. A file has a line of its own and is written
 * by one of its user's threads at a time, with that user's rights. So a slow one delays neither the
 * caller nor other users. Thread-safe.
 */
public final class EventLogs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventLogs.class);
    private static final int THREADS_PER_USER = 4;
    private static final int MAX_WAITING = 200_000;
    private static final int EVENTS_PER_WRITE = 1000;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private record Happening(LogEvent event, Job job, Instant time) {}

    /** What waits for one file. */
    private static final class Line {
        final Deque<Happening> waiting = new ArrayDeque<>();
        final CompletableFuture<Boolean> emptied = new CompletableFuture<>();
        long dropped;
    }

    private final Map<LogFile, Line> lines = new HashMap<>();
    private final UserLog format = new UserLog("berth", ZoneId.systemDefault());
    private final History history;
    private final Accounts accounts;
    private final long ownUid;
    // A job has one log, so the limits on jobs bound what waits here.
    private final UserThreads writers =
            new UserThreads("event log", THREADS_PER_USER, Integer.MAX_VALUE);

    /** By file, the jobs of which an earlier daemon may not have written everything. */
    private final CompletableFuture<Map<LogFile, List<Job>>> inDoubt;

    /** {@code ownUid} is the daemon's user, whose logs need no change of rights. */
    public EventLogs(
            SchedulerState inherited,
            History history,
            Instant start,
            Accounts accounts,
            long ownUid) {
        this.history = history;
        this.accounts = accounts;
        this.ownUid = ownUid;
        inDoubt =
                CompletableFuture.supplyAsync(
                        () -> recover(inherited, start), Thread.ofPlatform().daemon()::start);
    }

    private <T> T asUser(LogFile file, Accounts.FileWork<T> work) throws IOException {
        return accounts.asUnlessOwner(file.user(), ownUid, work);
    }

    private Map<LogFile, List<Job>> recover(SchedulerState inherited, Instant start) {
        Map<LogFile, List<Job>> jobs = new ConcurrentHashMap<>();
        try {
            jobs.putAll(MissedEvents.inDoubt(inherited, history, start));
        } catch (RuntimeException fault) {
            LOG.error("Cannot look for events that user logs have missed", fault);
        }
        jobs.keySet().forEach(this::line);
        return jobs;
    }

    /** Takes a committed notice. It neither waits nor throws. */
    public void hear(Notice notice, Instant time) {
        if (notice instanceof Notice.OfJob(Notice.Kind kind, Job job, _)
                && !JobLabels.log(job).isEmpty()) {
            event(kind, job).ifPresent(event -> add(new Happening(event, job, time)));
        }
    }

    private static Optional<LogEvent> event(Notice.Kind kind, Job job) {
        return switch (kind) {
            case JOB_SUBMITTED -> Optional.of(LogEvent.SUBMITTED);
            case JOB_STARTED -> Optional.of(LogEvent.EXECUTING);
            case JOB_REQUEUED -> Optional.of(LogEvent.EVICTED);
            case JOB_HELD -> Optional.of(LogEvent.HELD);
            case JOB_RELEASED -> Optional.of(LogEvent.RELEASED);
            case JOB_ENDED -> Optional.of(LogEvent.endOf(job));
            case LEASE_BOOKED,
                    LEASE_STARTED,
                    LEASE_ENDING,
                    LEASE_ENDED,
                    LEASE_MOVED,
                    LEASE_IMPAIRED ->
                    Optional.empty();
        };
    }

    private synchronized void add(Happening happening) {
        Line line = line(LogFile.of(happening.job()));
        if (line.waiting.size() < MAX_WAITING) {
            line.waiting.add(happening);
        } else {
            line.dropped++;
        }
    }

    private synchronized Line line(LogFile file) {
        Line line = lines.get(file);
        if (line == null) {
            Line opened = new Line();
            lines.put(file, opened);
            writers.of(file.user().uid()).execute(() -> drain(file, opened));
            return opened;
        }
        return line;
    }

    /** Completes once the logs of these jobs have all that was heard, or have taken too long. */
    public synchronized CompletableFuture<?> written(List<Job> jobs) {
        return whenEmptied(
                jobs.stream().map(LogFile::of).distinct().map(lines::get).filter(Objects::nonNull));
    }

    private static CompletableFuture<?> whenEmptied(Stream<Line> some) {
        return CompletableFuture.allOf(
                        some.map(line -> line.emptied).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void drain(LogFile file, Line line) {
        List<Job> doubted = inDoubt.join().remove(file);
        if (doubted != null) {
            append(file, missed(file, doubted));
        }
        for (List<Happening> some = take(file, line); !some.isEmpty(); some = take(file, line)) {
            append(file, some);
        }
        if (line.dropped > 0) {
            LOG.warn(
                    "The user log {} was too slow, and missed {} events",
                    Texts.printable(file.path()),
                    line.dropped);
        }
        line.emptied.complete(true);
    }

    /** Taking nothing closes the line. */
    private synchronized List<Happening> take(LogFile file, Line line) {
        List<Happening> some = new ArrayList<>();
        while (some.size() < EVENTS_PER_WRITE && !line.waiting.isEmpty()) {
            some.add(line.waiting.remove());
        }
        if (some.isEmpty()) {
            lines.remove(file);
        }
        return some;
    }

    private List<Happening> missed(LogFile file, List<Job> jobs) {
        List<Happening> missed = new ArrayList<>();
        try {
            Set<ProcId> wanted =
                    jobs.stream().map(EventLogs::firstProc).collect(Collectors.toSet());
            Map<ProcId, LogEvent> last = asUser(file, () -> file.lastEvents(wanted));
            for (Job job : jobs) {
                for (LogEvent event : MissedEvents.after(last.get(firstProc(job)), job)) {
                    Progress progress = job.progress();
                    missed.add(
                            new Happening(
                                    event,
                                    job,
                                    event == LogEvent.SUBMITTED
                                            ? progress.submitted()
                                            : progress.started().orElse(progress.submitted())));
                }
            }
        } catch (NoSuchFileException _) {
            // Nobody waits on a log that has been removed.
        } catch (IOException | RuntimeException failure) {
            warn("read", file, failure);
        }
        return missed;
    }

    private static ProcId firstProc(Job job) {
        return new ProcId(job.family(), ProcId.procs(job).first());
    }

    private void append(LogFile file, List<Happening> happenings) {
        if (happenings.isEmpty() || file.path().equals("/dev/null")) {
            return;
        }
        try {
            String events = happenings.stream().map(this::text).collect(Collectors.joining());
            int umask = happenings.getFirst().job().spec().program().umask();
            asUser(
                    file,
                    () -> {
                        file.append(events, umask);
                        return true;
                    });
        } catch (IOException | RuntimeException failure) {
            warn("write", file, failure);
        }
    }

    private String text(Happening happening) {
        Job job = happening.job();
        LogEvent event = happening.event();
        Optional<Step> run =
                switch (event) {
                    case TERMINATED -> history.step(job.mainStep());
                    case EVICTED ->
                            history.step(new StepId(job.id(), job.attempt() - 1, StepId.BATCH));
                    case SUBMITTED, EXECUTING, ABORTED, HELD, RELEASED -> Optional.empty();
                };
        return format.write(
                event,
                job,
                event.isEnd() ? job.progress().ended().orElseThrow() : happening.time(),
                run.map(Step::report).orElse(Report.NOTHING));
    }

    private static void warn(String verb, LogFile file, Exception failure) {
        LOG.warn(
                "Cannot {} the user log {}: {}",
                verb,
                Texts.printable(file.path()),
                Texts.printable(failure.toString()));
    }

    /** What a slow file still lacks is made up at the next start. */
    @Override
    public void close() {
        inDoubt.join();
        CompletableFuture<?> emptied;
        synchronized (this) {
            emptied = whenEmptied(lines.values().stream());
        }
        emptied.join();
    }
}
