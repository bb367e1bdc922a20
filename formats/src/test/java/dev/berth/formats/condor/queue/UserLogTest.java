package dev.berth.formats.condor.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

final class UserLogTest {
    private static final Instant START = Instant.parse("2026-12-25T11:24:30Z");
    private static final Instant END = START.plusSeconds(26);
    private static final UserLog LOG =
            new UserLog("127.0.0.1:42281?addrs=127.0.0.1-42281&alias=localhost", ZoneOffset.UTC);
    private static final Job JOB =
            Job.submitted(
                    1,
                    new User(7, 7, "ana"),
                    new JobSpec(
                            "sh",
                            RequestFlags.parse("--gpus=2 --mem=1200M"),
                            Optional.empty(),
                            Program.holding("/"),
                            Map.of(JobSpec.Label.EVENT_LOG, "/100%%A/%A.log")),
                    START);

    /** Written by HTCondor 25.14.1. */
    private static byte[] recorded() throws IOException {
        try (InputStream file =
                Objects.requireNonNull(UserLogTest.class.getResourceAsStream("user-log.txt"))) {
            return file.readAllBytes();
        }
    }

    private static UserLogReader reader(byte[] bytes) {
        return new UserLogReader(
                (offset, _) -> Arrays.copyOfRange(bytes, (int) offset, bytes.length));
    }

    private static String end(State state, Exit exit, String note) {
        Job ended = JOB.with(JOB.progress().start(START).end(new Outcome(state, exit, note), END));
        return LOG.write(LogEvent.endOf(ended), ended, END, Report.NOTHING);
    }

    @Test
    void writesTheLinesThatHtcondorWrites() throws IOException {
        List<UserLogReader.Entry> real = reader(recorded()).next();
        assertThat(LOG.write(LogEvent.SUBMITTED, JOB, START.minusSeconds(18), Report.NOTHING))
                .isEqualTo(real.getFirst().text());
        String ours = end(State.COMPLETED, Exit.SUCCESS, "");
        assertThat(real.getLast().text())
                .startsWith(ours.substring(0, ours.indexOf("\n\t   Cpus")))
                .contains(
                        ours.lines()
                                .filter(line -> line.matches(".*(Cpus|GPUs|TimeExecute).*"))
                                .toList());
    }

    @Test
    void everyOutcomeEndsTheLog() {
        assertThat(end(State.FAILED, new Exit(3, 0), ""))
                .startsWith("005 ")
                .contains("\t(1) Normal termination (return value 3)\n");
        assertThat(end(State.FAILED, new Exit(0, 9), ""))
                .contains("\t(0) Abnormal termination (signal 9)\n\t(0) No core file\n");
        assertThat(end(State.TIMEOUT, new Exit(0, 15), ""))
                .isEqualTo(
                        "009 (001.000.000) 2026-12-25 11:24:56 Job was aborted.\n"
                                + "\tit reached its time limit\n"
                                + "...\n");
        assertThat(end(State.CANCELLED, Exit.SUCCESS, "by 7")).contains("\tremoved by user ana\n");
        assertThat(end(State.FAILED, new Exit(1, 0), "cannot open a\n...\nb").lines())
                .hasSize(3)
                .contains("\tit failed (cannot open a\\n...\\nb)");
    }

    @Test
    void readsOnlyWholeEvents() throws IOException {
        byte[] whole = recorded();
        assertThat(reader(whole).next().stream().map(UserLogReader.Entry::event))
                .containsExactly(
                        Optional.of(LogEvent.SUBMITTED),
                        Optional.of(LogEvent.EXECUTING),
                        Optional.empty(),
                        Optional.of(LogEvent.TERMINATED));
        UserLogReader cut =
                reader(Arrays.copyOf(whole, new String(whole, UTF_8).lastIndexOf("...") + 2));
        assertThat(cut.next()).hasSize(3);
        assertThat(cut.next()).isEmpty();
    }

    @Test
    void refusesAnotherKindOfFile() {
        assertThatThrownBy(() -> reader("executable = a\nqueue\n".getBytes(UTF_8)).next())
                .hasMessageContaining("not a user log");
    }

    @Test
    void putsTheClusterInThePath() {
        assertThat(JobLabels.log(JOB)).isEqualTo("/100%A/1.log");
    }
}
