package dev.berth.controller.eventlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.controller.users.UserFile;
import dev.berth.formats.condor.queue.JobLabels;
import dev.berth.formats.condor.queue.LogEvent;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.condor.queue.UserLogReader;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.User;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A log, as one user writes it. HTCondor's readers and writers take no lock, and rely on appends
 * being whole.
 */
record LogFile(User user, String path) {
    private static final int NEW_FILE_MODE = 0664;

    static LogFile of(Job job) {
        return new LogFile(job.user(), JobLabels.log(job));
    }

    private UserFile file() {
        return new UserFile(Path.of(path));
    }

    void append(String events, int umask) throws IOException {
        file().append(events.getBytes(UTF_8), NEW_FILE_MODE & ~umask);
    }

    /** The last event that it has of each of these jobs. */
    Map<ProcId, LogEvent> lastEvents(Set<ProcId> jobs) throws IOException {
        Map<ProcId, LogEvent> last = new HashMap<>();
        try (FileChannel file = file().open(StandardOpenOption.READ)) {
            UserLogReader reader =
                    new UserLogReader(
                            (offset, limit) -> {
                                ByteBuffer bytes =
                                        ByteBuffer.allocate(
                                                Math.clamp(file.size() - offset, 0, limit));
                                file.read(bytes, offset);
                                return Arrays.copyOf(bytes.array(), bytes.position());
                            });
            for (var entries = reader.next(); !entries.isEmpty(); entries = reader.next()) {
                for (UserLogReader.Entry entry : entries) {
                    if (jobs.contains(entry.id())) {
                        entry.event().ifPresent(event -> last.put(entry.id(), event));
                    }
                }
            }
        }
        return last;
    }
}
