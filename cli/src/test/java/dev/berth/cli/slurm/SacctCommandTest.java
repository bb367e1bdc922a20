package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class SacctCommandTest {
    private final FakeSite site = FakeSite.busy();

    private String sacct(String line) {
        return site.run(new SacctCommand(site, FakeSite.CLOCK), line);
    }

    @Test
    void theStandardReport() {
        assertThat(sacct("-j 3 -j 7"))
                .isEqualTo(
                        """
                        JobID           JobName  Partition    Account  AllocCPUS      State ExitCode\s
                        ------------ ---------- ---------- ---------- ---------- ---------- --------\s
                        3               stopped        gpu                     1 CANCELLED+      0:0\s
                        3.batch           batch                                1  CANCELLED     0:15\s
                        7            a-long-jo+        gpu                     0    PENDING      0:0\s
                        """);
    }

    @Test
    void statesAndExitCodes() {
        assertThat(sacct("-anP -o JobID,State,ExitCode -j 1,2,3,4,6"))
                .isEqualTo(
                        """
                        1|TIMEOUT|0:0
                        1.batch|CANCELLED|0:15
                        2|FAILED|5:0
                        2.batch|FAILED|5:0
                        3|CANCELLED by 1001|0:0
                        3.batch|CANCELLED|0:15
                        4|RUNNING|0:0
                        4.batch|RUNNING|0:0
                        6|PENDING|0:0
                        """);
    }

    @Test
    void widthsDelimitersAndUnits() {
        assertThat(sacct("-Xj2 -o jobid%4,jobname%-3 -o stat%4"))
                .isEqualTo("JobI Job Stat \n---- --- ---- \n   2 br+ FAI+ \n");
        assertThat(sacct("-npj2 -o Elapsed,TotalCPU,MaxRSS,Start,NodeList"))
                .isEqualTo(
                        """
                        00:00:10|00:01.250||2026-03-02T10:58:20|c1|
                        00:00:10|00:01.250|3000K|2026-03-02T10:58:20|c1|
                        """);
        assertThat(sacct("-nXP --delimiter ' ' --units G -j 4,6 -o reqmem,reqtres,end,timelimit"))
                .isEqualTo(
                        """
                        16G billing=4,cpu=4,gres/gpu=2,mem=16G,node=1 Unknown 00:30:00
                        4.50G billing=3,cpu=3,gres/gpu=12,mem=4.50G,node=3 Unknown 00:30:00
                        """);
        assertThat(sacct("-aPo all").lines().map(line -> line.split("\\|", -1).length).distinct())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            textBlock =
                    """
                    --clusters all; 1 2 4 7
                    -u bo; 3 5 6
                    -a --name=big,old; 1 6
                    -a -N n2; 5
                    -a -S 10:58:45; 3 4 5 6 7
                    -a -S now-1min --endtime now; 4 5 6 7
                    -a -S 2026-03-02T10:00 -E 03/02/26-10:58:30; 1 2
                    -a -S 0302 -E 10:55am; 1
                    -a -s running; 4 5
                    -a -s r -S 10:58:25; 2
                    -a -s f,to -S today -E now; 1 2
                    -s ca -j 2,3; 3
                    --job '5,99,7_1'; 5
                    """)
    void filters(String flags, String ids) {
        assertThat(sacct("-nXP -o jobid " + flags).replace('\n', ' ').strip()).isEqualTo(ids);
    }

    @Test
    void aNamedStepLeavesOutTheOthers() {
        assertThat(sacct("-nP -o jobid -j 2.batch,3.0")).isEqualTo("2\n2.batch\n3\n");
    }

    @Test
    void mistakes() {
        assertThatThrownBy(() -> sacct("-o Elapsd"))
                .hasMessage("Invalid field requested: \"Elapsd\"\nDid you mean Elapsed?");
        assertThatThrownBy(() -> sacct("-j x")).hasMessage("Bad job/step specified: x");
        assertThatThrownBy(() -> sacct("--units=x"))
                .hasMessageStartingWith("Invalid unit type 'x'");
        assertThatThrownBy(() -> sacct("-S noon -E 09:00")).hasMessageContaining("after end time");
        for (String time : List.of("soon", "2026-02-30", "25:00", "now-3years")) {
            assertThatThrownBy(() -> sacct("-S " + time))
                    .hasMessageStartingWith("Invalid time specification: " + time);
        }
    }
}
