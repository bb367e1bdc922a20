package dev.berth.kubernetes.batch;

import dev.berth.controller.Audience;
import dev.berth.controller.users.UserFile;
import dev.berth.controller.users.UserThreads;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Job;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A job's files, reached with its user's rights. A file system that hangs costs one wait. */
final class OutputFiles {
    static final String NOWHERE = "/dev/null";

    private static final int NEW_FILE_MODE = 0666;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    // A job has one piece of work at a time, so the limits on jobs bound what waits here.
    private static final UserThreads WRITERS = new UserThreads("pod output", 4, Integer.MAX_VALUE);

    private final Audience audience;
    private final Job job;
    private Future<?> last = CompletableFuture.completedFuture(true);

    OutputFiles(Audience audience, Job job) {
        this.audience = audience;
        this.job = job;
    }

    /** Makes the file, and empties it unless the job appends. */
    void begin(String path) throws IOException {
        append(path, new byte[0]);
        if (!job.spec().program().streams().append()) {
            run(
                    path,
                    file -> {
                        try (FileChannel emptied =
                                file.open(
                                        StandardOpenOption.WRITE,
                                        StandardOpenOption.TRUNCATE_EXISTING)) {
                            return emptied.size();
                        }
                    });
        }
    }

    long size(String path) throws IOException {
        return run(path, file -> Files.exists(file.path()) ? Files.size(file.path()) : 0);
    }

    void append(String path, byte[] bytes) throws IOException {
        run(
                path,
                file -> {
                    file.append(bytes, NEW_FILE_MODE & ~job.spec().program().umask());
                    return bytes.length;
                });
    }

    private interface Work {
        long on(UserFile file) throws IOException;
    }

    private long run(String path, Work work) throws IOException {
        if (path.equals(NOWHERE)) {
            return 0;
        }
        if (!last.isDone()) {
            throw failure(path, new TimeoutException());
        }
        FutureTask<Long> task =
                new FutureTask<>(
                        () ->
                                audience.accounts()
                                        .asUnlessOwner(
                                                job.user(),
                                                audience.ownerUid(),
                                                () -> work.on(new UserFile(Path.of(path)))));
        last = task;
        WRITERS.of(job.user().uid()).execute(task);
        try {
            return task.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failure) {
            throw failure(path, Objects.requireNonNullElse(failure.getCause(), failure));
        } catch (TimeoutException late) {
            throw failure(path, late);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw failure(path, stopping);
        }
    }

    private static IOException failure(String path, Throwable cause) {
        String reason =
                switch (cause) {
                    case NoSuchFileException _ ->
                            "its folder does not exist on the controller's machine";
                    case AccessDeniedException _ -> "permission denied";
                    case TimeoutException _ -> "its file system does not answer";
                    case InterruptedException _ -> "Berth is stopping";
                    default -> String.valueOf(cause.getMessage());
                };
        return new IOException(Texts.printable("cannot write " + path + ": " + reason), cause);
    }
}
