package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

final class EventLogTest extends ControllerRig {
    EventLogTest() {
        super(
                described(
                        "hosts: [{name: a, sockets: 1, cores_per_socket: 1, threads_per_core: 1,"
                                + " memory: 1G}]"));
    }

    private Path log() {
        return folder.resolve("job.log");
    }

    private StepId submitLogged(Path log) {
        return submit(job("logged", "-c1", Map.of(JobSpec.Label.EVENT_LOG, log.toString())));
    }

    /** Each event's number and job, as in {@code 005:001}. */
    private List<String> events() throws IOException {
        return Files.readAllLines(log()).stream()
                .filter(line -> line.matches("\\d{3} .*"))
                .map(line -> line.substring(0, 3) + ":" + line.substring(5, 8))
                .toList();
    }

    @Test
    void aSubmissionIsInTheLogBeforeItIsAnswered() throws IOException {
        submitLogged(log());
        assertThat(events()).startsWith("000:001");
    }

    @Test
    void followsJobsThroughHoldsToTheirEnds() throws IOException {
        connectAgent();
        StepId first = submitLogged(log());
        JobTarget second = new JobTarget.One(submitLogged(log()).job());
        client.edit(second, JobEdit.hold(true));
        client.requeue(new JobTarget.One(first.job()), true, true);
        reportEnd(first, 0);
        client.cancel(second, OptionalInt.empty(), Signals.TERMINATE);
        client.edit(new JobTarget.One(first.job()), JobEdit.hold(false));
        reportEnd(new StepId(first.job(), 1, StepId.BATCH), 3);
        assertThat(client.requeue(new JobTarget.One(first.job()), true, true)).isPresent();
        restart();
        assertThat(events())
                .containsExactly(
                        "000:001", "001:001", "000:002", "012:002", "004:001", "012:001", "009:002",
                        "013:001", "001:001", "005:001");
        assertThat(Files.readString(log())).contains("(return value 3)");
    }

    @Test
    void aRestartAddsWhatWasMissedOnce() throws IOException {
        connectAgent();
        StepId first = submitLogged(log());
        submitLogged(log());
        String before = Files.readString(log());
        reportEnd(first, 0);
        stop();
        Files.writeString(log(), before);
        start();
        restart();
        restart();
        assertThat(events())
                .containsExactlyInAnyOrder("000:001", "001:001", "000:002", "005:001", "001:002");
    }

    @Test
    void aFileThatCannotBeWrittenStopsNothing() throws IOException, InterruptedException {
        Path fifo = folder.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor()).isZero();
        // More of them than there are threads to block.
        for (int count = 0; count < 10; count++) {
            submitLogged(Files.createSymbolicLink(folder.resolve("link" + count), fifo));
        }
        submitLogged(folder.resolve("absent/job.log"));
        submitLogged(log());
        assertThat(events()).containsExactly("000:012");
    }
}
