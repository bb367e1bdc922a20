package dev.berth.cli.condor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;

import org.junit.jupiter.api.Test;

import java.util.Map;
import java.util.Optional;

final class QueueCommandsTest {
    private final FakeSite site = FakeSite.busy();

    private String queue(String line) {
        return site.run(new CondorQueueCommand(site), line);
    }

    private String history(String line) {
        return site.run(new CondorHistoryCommand(site), line);
    }

    /** Job 8, of which the first ten elements are done. */
    private void addArray(int size, Map<JobSpec.Label, String> labels) {
        Job job = site.submit(FakeSite.ANA, "sweep", "--gpus=1", 3);
        JobSpec spec =
                job.spec().withArray(Optional.of(new JobArray(Indices.range(0, size - 1, 1), 0)));
        for (Map.Entry<JobSpec.Label, String> label : labels.entrySet()) {
            spec = spec.withLabel(label.getKey(), label.getValue());
        }
        site.jobs.put(
                job.id(), job.with(spec).withElements(job.id(), Indices.range(10, size - 1, 1)));
    }

    @Test
    void sumsUpTheCallersBatches() {
        addArray(1_000_000, Map.of());
        assertThat(queue("").lines().map(String::stripTrailing))
                .containsExactly(
                        "",
                        "",
                        "-- Schedd: berth@login : <berth> @ 03/02/26 11:00:00",
                        "OWNER BATCH_NAME        SUBMITTED   DONE   RUN    IDLE  TOTAL JOB_IDS",
                        "ana   train            3/2  10:58      _      1      _      1 4.0",
                        "ana   a-long-job-name  3/2  10:59      _      _      1      1 7.0",
                        "ana   sweep            3/2  10:59     10      _ 999990 1000000"
                                + " 8.10-999999",
                        "",
                        "Total for query: 999992 jobs; 0 completed, 0 removed, 999991 idle, 1"
                                + " running, 0 held, 0 suspended",
                        "Total for all users: 999994 jobs; 0 completed, 0 removed, 999992 idle, 2"
                                + " running, 0 held, 0 suspended",
                        "");
    }

    @Test
    void listsEachJobInHtcondorsColumns() {
        assertThat(queue("-nobatch bo 4"))
                .contains(
                        """
                         ID      OWNER            SUBMITTED     RUN_TIME ST PRI SIZE CMD
                           4.0   ana             3/2  10:58   0+00:01:05 R  0    0.0 job.sh
                           5.0   bo              3/2  10:59   0+00:00:10 R  0    0.0 job.sh
                           6.0   bo              3/2  10:59   0+00:00:00 I  0    0.0 job.sh
                        """);
        assertThat(queue("-run"))
                .endsWith("HOST(S)\n   4.0   ana             3/2  10:58   0+00:01:05 slot1@n1\n");
        assertThat(queue("-all -idle -af:j Owner")).isEqualTo("6.0 bo\n7.0 ana\n");
    }

    @Test
    void aSlurmJobHasAnAd() {
        assertThat(
                        queue(
                                "4 -af JobStatus RequestCpus RequestMemory RequestGPUs NumJobStarts"
                                        + " RemoteWallClockTime Iwd"))
                .isEqualTo("2 4 16384 2 1 65.0 /home/ana\n");
        assertThat(queue("4 -af 'size(split(AssignedGPUs, \",\"))'")).isEqualTo("2\n");
    }

    @Test
    void whatWasSubmittedCannotOverrideWhatBerthKnows() {
        addArray(
                12,
                Map.of(
                        JobSpec.Label.DESCRIPTION,
                        "Cmd = \"/bin/x\"\n"
                                + "Out = \"o.%A.100%%\"\n"
                                + "Owner = \"root\"\n"
                                + "Twice = ProcId * 2\n"));
        assertThat(queue("8 -af Owner Out Twice")).isEqualTo("ana o.8.100% 20\nana o.8.100% 22\n");
        assertThat(queue("-constraint 'Twice == 22' -af:j Cmd")).isEqualTo("8.11 /bin/x\n");
        assertThat(queue("8")).contains("ana   ID: 8 ");
    }

    @Test
    void picksFromALongArray() {
        addArray(1_000_000, Map.of());
        assertThat(queue("8.765432 8.3 -af ProcId")).isEqualTo("765432\n");
        assertThat(queue("8 -limit 2 -constraint 'ProcId % 7 == 0' -af ProcId"))
                .isEqualTo("14\n21\n");
        assertThat(queue("-totals -constraint 'JobBatchName == \"sweep\"'"))
                .contains("query: 999990 jobs");
        assertThatThrownBy(() -> queue("-long")).hasMessageContaining("at most 50000 ads");
        assertThat(queue("-better-analyze 8"))
                .contains("008.010:  Run analysis summary.", "999989 more of 8.10-999999");
        assertThat(site.assessments).isOne();
    }

    @Test
    void historyGoesBackwards() {
        assertThat(history(""))
                .isEqualTo(
                        """
                         ID          OWNER            SUBMITTED   RUN_TIME   ST   COMPLETED CMD
                        3.0          bo              3/2  10:58   0+00:00:10 X              job.sh
                        2.0          ana             3/2  10:58   0+00:00:10 C   3/2  10:58 job.sh
                        1.0          ana             3/2  10:50   0+00:03:20 X              job.sh
                        """);
        assertThat(history("ana -match 1 -af ExitCode ExitBySignal LastRemoteHost"))
                .isEqualTo("5 false slot1@c1\n");
        assertThat(history("-forwards -limit 1 -af RemoveReason"))
                .isEqualTo("it reached its time limit\n");
    }

    @Test
    void refusesWhatItDoesNotKnowByName() {
        assertThatThrownBy(() -> queue("-dag")).hasMessageContaining("'-dag'");
        assertThatThrownBy(() -> history("-since 4")).hasMessageContaining("'-since'");
        assertThatThrownBy(() -> queue("8_3")).hasMessageContaining("one job as 12.3");
        assertThatThrownBy(
                        () -> site.run(new JobActionCommand(site, JobAction.REMOVE), "4 -forcex"))
                .hasMessageContaining("'-forcex'");
    }

    @Test
    void anActionSaysWhatItCouldNotDo() {
        assertThat(
                        site.run(
                                new JobActionCommand(site, JobAction.RELEASE),
                                "7.0 99.0 99 nobody -constraint false"))
                .isEmpty();
        assertThat(site.status).isOne();
        assertThat(site.errors().lines().filter(line -> !line.isEmpty()))
                .containsExactly(
                        "Job 7.0 not held to be released",
                        "Job 99.0 not found",
                        "Couldn't find/release all jobs in cluster 99",
                        "Couldn't find/release all jobs of user \"nobody\"",
                        "Couldn't find/release all jobs matching constraint (false)");
    }
}
