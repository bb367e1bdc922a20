package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;

class SqueueCommandTest {
    private final FakeSite site = FakeSite.busy();

    private String squeue(String line) {
        return site.run(new SqueueCommand(site, FakeSite.CLOCK), line);
    }

    @Test
    void jsonIsThatOfScontrol() {
        assertThat(site.run(new SqueueCommand(site, FakeSite.CLOCK), "--json -j4"))
                .startsWith("{\"jobs\":[{")
                .contains("\"job_id\":4")
                .doesNotContain("\"job_id\":5");
    }

    @Test
    void theStandardReports() {
        assertThat(squeue(""))
                .isEqualTo(
                        """
                                     JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)
                                         6       gpu      big       bo PD       0:00      3 (Resources)
                                         7       gpu a-long-j      ana PD       0:00      1 (Priority)
                                         4       gpu    train      ana  R       1:05      1 n1
                                         5       gpu     wide       bo  R       0:10      2 n[2-3]
                        """);
        assertThat(squeue("-l -j 4"))
                .isEqualTo(
                        """
                        Mon Mar 02 11:00:00 2026
                                     JOBID PARTITION     NAME     USER    STATE       TIME TIME_LIMI  NODES NODELIST(REASON)
                                         4       gpu    train      ana  RUNNING       1:05     30:00      1 n1
                        """);
        assertThat(squeue("-s"))
                .isEqualTo(
                        """
                                 STEPID     NAME PARTITION     USER      TIME NODELIST
                                4.batch    batch       gpu      ana      1:05 n1
                                5.batch    batch       gpu       bo      0:10 n2
                        """);
        assertThat(site.assessments).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    --me; 7 4
                    -u bo; 6 5
                    --user=1001,ana; 6 7 4 5
                    --name=big,train; 6 4
                    -t all; 3 2 6 7 4 5
                    --states=r,CD,failed; 2 4 5
                    --job 4,7,99; 7 4
                    -j2;
                    -j 4 -u bo;
                    -w n3; 5
                    -p averylongpartition;
                    -p gpu -M all --all -r; 6 7 4 5
                    -S -i; 7 6 5 4
                    --sort=u,-M; 4 7 5 6
                    --start; 6 7
                    -s 5.batch; 5.batch
                    """)
    void filtersAndOrders(String flags, @Nullable String ids) {
        assertThat(squeue("-ho %i " + flags).replace('\n', ' ').strip())
                .isEqualTo(Objects.requireNonNullElse(ids, ""));
        assertThat(site.status).isZero();
    }

    @Test
    void fieldsByLetterAndByName() {
        assertThat(squeue("-o '[%.4i|%3j] %m %b %C %f %L %e %r' -j 4,6"))
                .isEqualTo(
                        """
                        [JOBI|NAM] MIN_MEMORY TRES_PER_NODE CPUS FEATURES TIME_LEFT END_TIME REASON
                        [   6|big] 1.50G gres:gpu:4 3 nvlink 30:00 N/A Resources
                        [   4|tra] 16G gres:gpu:a100:2 4 (null) 28:55 2026-03-02T11:28:55 None
                        """);
        assertThat(
                        squeue(
                                "-h -j4 --noconvert -O"
                                    + " 'JobID:.3|,state,minmemory:\u001f,tres-alloc:|,stdout:'"))
                .isEqualTo(
                        """
                          4|RUNNING             16384M\u001fcpu=4,mem=16384M,node=1,billing=4,gres/gpu=2|/home/ana/slurm-4.out
                        """);
        assertThat(squeue("-h -t all -j 2 -o '%t %R %Q %p'"))
                .isEqualTo("F (NonZeroExitCode) 1 0.00000000023283\n");
        assertThat(squeue("-t all -o %all").lines())
                .hasSize(7)
                .allMatch(line -> line.split("\\|", -1).length == 52);
    }

    @Test
    void theReasonDoesNotDependOnTheFilter() {
        assertThat(squeue("-h -j 7 -o %r") + squeue("-h --me -t pd -o %r"))
                .isEqualTo("Priority\nPriority\n");
    }

    @Test
    void variablesGiveDefaults() {
        site.environment.putAll(
                Map.of("SQUEUE_FORMAT", "%j", "SQUEUE_USERS", "bo", "SQUEUE_SORT", "-j"));
        assertThat(squeue("-h")).isEqualTo("wide\nbig\n");
        assertThat(squeue("-h -O jobid:2 -u ana")).isEqualTo("4 \n7 \n");
    }

    @Test
    void onlyATerminalGetsExplanations() {
        site.columns = OptionalInt.of(80);
        assertThat(squeue("")).contains("(Resources) It fits the cluster");
        assertThat(squeue("-h -j6 -o %R")).isEqualTo("(Resources)\n");
    }

    @Test
    void aNameStaysText() {
        site.submit(FakeSite.ANA, "a\nb\u001b[2J", "", 0);
        assertThat(squeue("-h -j8 -o %j")).isEqualTo("a\\nb\\x1b[2J\n");
    }

    @Test
    void mistakesGetSlurmsWords() {
        for (String forgotten : List.of("-j 99", "-j 1 -t all")) {
            assertThat(squeue(forgotten)).isEmpty();
            assertThat(site.errors())
                    .isEqualTo("slurm_load_jobs error: Invalid job id specified\n");
            assertThat(site.status).isEqualTo(1);
        }
        assertThat(squeue("-h -j4 -o '%i %1|'")).isEqualTo("4 %1|\n");
        assertThat(site.errors()).isEqualTo("squeue: error: Invalid job format specification: |\n");
        assertThat(squeue("--nope")).isEmpty();
        assertThat(site.errors()).startsWith("squeue: unrecognized option '--nope'\n");
        assertThatThrownBy(() -> squeue("-t nope"))
                .hasMessageStartingWith("Invalid job state specified: nope\n");
        assertThatThrownBy(() -> squeue("-j x")).hasMessage("Invalid job id: x");
        assertThatThrownBy(() -> squeue("4")).hasMessageStartingWith("Unrecognized option: 4\n");
        assertThatThrownBy(() -> squeue("-w zz")).hasMessageStartingWith("Invalid node name zz\n");
        assertThatThrownBy(() -> squeue("-o %i -O jobid")).hasMessageContaining("incompatible");
        assertThatThrownBy(() -> squeue("-o %99999999999i"))
                .hasMessageContaining("at most 4096 wide");
    }

    @Test
    void helpAndVersion() {
        assertThat(squeue("--help")).contains("Example:\n  squeue");
        assertThat(squeue("-V")).matches("slurm \\d+\\.\\d+\\.\\d+\n");
    }
}
