package dev.berth.formats.traces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;

class TracesTest {
    private static final Traces.Target TARGET = new Traces.Target(8, Set.of("gpu"));
    private static final String PHILLY =
            """
            timestamp,duration,num_gpus,gpu_time,cluster
            2017-10-09 07:01:55,66.0,1,66.0,aa
            2017-10-09 06:00:00,30.5,20,610.0,bb
            """;

    private static Workload read(byte[] bytes) {
        return new Traces(Source.of("trace", bytes), ZoneOffset.UTC, RequestFlags::read).on(TARGET);
    }

    private static Workload read(String text) {
        return read(text.getBytes(UTF_8));
    }

    private static List<String> jobs(Workload workload) {
        return workload.arrivals().stream()
                .map(
                        job ->
                                String.join(
                                        " ",
                                        job.user(),
                                        job.submitted().map(Instant::toString).orElse("-"),
                                        job.ran().map(Durations::print).orElse("-"),
                                        job.limit().map(Durations::print).orElse("-"),
                                        RequestFlags.print(job.request())))
                .toList();
    }

    @Test
    void spreadsAPhillyJobThatNoHostCanHold() {
        assertThat(jobs(read(PHILLY)))
                .containsExactly(
                        "aa 2017-10-09T07:01:55Z 1m6s - --gpus=1",
                        "bb 2017-10-09T06:00:00Z 30s - --nodes=3 --gpus=20");
    }

    @Test
    void readsATableAsASpreadsheetSavesIt() {
        String saved =
                "Export\r\n\r\n"
                        + PHILLY.replaceAll("[^,\n]+", "\"$0\"")
                                .replace(',', ';')
                                .replace("\n", ";\r\n;;;\r\n");
        assertThat(jobs(read(saved.getBytes(UTF_16)))).isEqualTo(jobs(read(PHILLY)));
    }

    @Test
    void readsAPastedOrResavedAlibabaList() {
        String clean = "name,cpu_milli,memory_mib,num_gpu,gpu_milli\np,2000,512,1,250\n";
        assertThat(
                        jobs(
                                read(
                                        "```\n"
                                                + clean.replace(',', ';')
                                                        .replace("512", "\"512.0\"")
                                                + ";;;;\n```\n")))
                .isEqualTo(jobs(read(clean)))
                .containsExactly("trace - - - -n1 -c2 --mem=512M --gpu-share=0.250");
    }

    @Test
    void doesNotGuessWhichNumberIsTheMonth() {
        assertThat(read(PHILLY + "01/02/2017 10:00,5,1,5,aa\n").notes())
                .contains(
                        "1 row left out: could not be read (line 4: timestamp: '01/02/2017 10:00'"
                                + " is not a time like 2026-03-01T14:30:00)");
    }

    @Test
    void accountsForEveryRowOfSacct() {
        Workload workload =
                read(
                        """
                        AllocTRES|Start|JobID|Submit|Eligible|End|User|Timelimit|Partition|
                        cpu=8,gres/gpu=2,mem=1.50G,node=1|2026-03-01T10:00:00|7_1|2026-03-01T08:00:00|2026-03-01T09:00:00|2026-03-01T11:00:00|ana|1-00:00:00|gpu|
                        cpu=8,node=1|2026-03-01T10:00:00|7_1.batch|2026-03-01T10:00:00||2026-03-01T11:00:00||||
                        |Unknown|7_[2-9]|2026-03-01T08:00:00|Unknown|Unknown|ana|1-00:00:00|gpu|
                        cpu=2,node=1|2026-03-01T10:00:00|8|2026-03-01T08:00:00|Unknown|2026-03-01T10:00:05|bo|Partition_Limit|old|
                        cpu=2,node=1|2026-03-01T10:00:00|8|2026-03-01T08:00:00|Unknown|2026-03-01T10:00:05|bo|UNLIMITED||
                        cpu=2,node=1|2026-03-01T10:00:00|9
                        """);
        assertThat(jobs(workload))
                .containsExactly(
                        "ana 2026-03-01T09:00:00Z 1h 1d --cpus-per-task=8 --gpus=2 --mem=1536M"
                                + " --partition=gpu",
                        "bo 2026-03-01T08:00:00Z 5s - --cpus-per-task=2");
        assertThat(workload.notes())
                .containsExactly(
                        "1 row left out: a step, which its job covers (line 3)",
                        "1 row left out: never started, so its length is unknown (line 4)",
                        "1 row left out: repeats an earlier row's job (line 6)",
                        "1 row left out: not the 9 columns of the headings (line 7)",
                        "1 row: the cluster has no partition 'old', so the default is used (line"
                                + " 5)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    ReqTRES|AllocTRES; cpu=1,gres/gpu:a100=8,node=2|cpu=64,gres/gpu=8,mem=8G,node=2; --nodes=2 --cpus-per-task=32 --gpus-per-node=a100:4 --mem=4096M
                    AllocTRES; cpu=5,gres/gpu:a100=3,node=2; --nodes=2 --ntasks=5 --gpus=3
                    AllocTRES; cpu=1,gres/shard=6,gres/gpumem=0,node=1; --cpus-per-task=1 --gres=shard:6
                    NNodes|AllocCPUS|ReqMem|AllocGRES; 1|4|2Gc|gpu:v100:2; --cpus-per-task=4 --gpus=2 --mem-per-cpu=2048M
                    NNodes|NCPUS|ReqMem|ReqGRES; 2|4|3Gn|gpu:2; --nodes=2 --cpus-per-task=2 --gpus-per-node=2 --mem=3072M
                    NCPUS|ReqMem; 2K|0?; --ntasks=2048
                    """)
    void turnsAccountingIntoFlags(String headings, String cells, String flags) {
        assertThat(jobs(read("JobID|Submit|ElapsedRaw|" + headings + "\n1|1772359200|60|" + cells)))
                .containsExactly(" 2026-03-01T10:00:00Z 1m - " + flags);
    }

    @Test
    void readsFixedColumnsButNotAValueThatTheyCutShort() {
        Workload workload =
                read(
                        """
                        JobID           JobName              Submit    Elapsed               AllocTRES
                        ------------ ---------- ------------------- ---------- -----------------------
                        12            two words 2026-03-01T08:00:00   00:10:00 cpu=4,gres/gpu=1,node=1
                        13           long name+ 2026-03-01T08:00:00 1-00:00:00 cpu=4,gres/gpu=1,mem=1+
                        """);
        assertThat(jobs(workload))
                .containsExactly(" 2026-03-01T08:00:00Z 10m - --cpus-per-task=4 --gpus=1");
        assertThat(workload.notes()).singleElement().asString().contains("run it with -P (line 4)");
    }

    @Test
    void givesTheSacctLineWhenColumnsAreLacking() {
        assertThatThrownBy(() -> read("JobID|JobName|AllocCPUS|State\n1|a|2|COMPLETED\n"))
                .hasMessage(
                        "trace: this sacct output lacks Submit and Elapsed. Make it with:\n"
                                + SacctJobs.COMMAND);
    }

    @Test
    void readsTheStandardWorkloadFormat() {
        Workload workload =
                read(
                        """
                        ; Version: 2.2
                          1  10 5 600  4 -1 -1  4 3600 2048 1 7 1 -1 1 -1 -1 -1
                          2  20 5  -1 -1 -1 -1  4   -1   -1 5 7 1 -1 1 -1 -1 -1
                          3  30 5  60 -1 -1 -1 16   -1   -1 1 8 1 -1 1 -1 -1 -1
                          3  30 5  20 16 -1 -1 16   -1   -1 2 8 1 -1 1 -1 -1 -1
                          4  40
                        """);
        assertThat(jobs(workload))
                .containsExactly(
                        "7 1970-01-01T00:00:10Z 10m 1h --ntasks=4 --mem-per-cpu=2M",
                        "8 1970-01-01T00:00:30Z 1m - --ntasks=16");
        assertThat(workload.notes()).hasSize(3);
    }

    @Test
    void readsBerthsOwnHistory() {
        Workload workload =
                read(
                        """
                        {"jobs": [
                         {"id": 1, "user": "ana", "flags": "--gpus=2 --gpu-link=NV", "time_limit_seconds": 600,
                          "submitted": "2026-03-01T10:00:00.000+01:00", "started": "2026-03-01T10:01:00.000+01:00",
                          "ended": "2026-03-01T10:03:00.000+01:00", "elapsed_seconds": 120},
                         {"id": 2, "user": "bo", "flags": "-c2", "submitted": "2026-03-01T10:00:00.000+00:00",
                          "started": "2026-03-01T10:00:00.000+00:00", "elapsed_seconds": 9},
                         {"id": 3, "user": "bo", "flags": "", "submitted": "2026-03-01T10:00:00.000+00:00", "elapsed_seconds": 0}]}
                        """);
        assertThat(jobs(workload))
                .containsExactly(
                        "ana 2026-03-01T09:00:00Z 2m 10m --gpus=2 --gpu-link=NV",
                        "bo 2026-03-01T10:00:00Z 9s - -c2");
        assertThat(workload.notes()).hasSize(2);
    }

    @Test
    void readsRequestLines() {
        Workload workload =
                read("# two jobs\n--gpus=2 --time=1h -J name\n\n--gpsu=2\n-c4  # small\n");
        assertThat(jobs(workload)).containsExactly(" - - 1h --gpus=2", " - - - -c4");
        assertThat(workload.notes()).singleElement().asString().contains("line 4", "--gpsu");
    }

    @Test
    void refusesWhatHoldsNoJob() {
        assertThatThrownBy(() -> read("")).hasMessage("trace has no job to replay");
        assertThatThrownBy(() -> read("hosts:\n  - name: a\n"))
                .hasMessageContaining("this is not a workload");
    }
}
