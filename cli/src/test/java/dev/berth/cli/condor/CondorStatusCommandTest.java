package dev.berth.cli.condor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CondorStatusCommandTest {
    private final FakeSite site = FakeSite.busy();

    private String status(String line) {
        return site.run(new CondorStatusCommand(site), line);
    }

    @Test
    void aHostIsAPartitionableSlotAndEachJobADynamicOne() {
        assertThat(status("n1"))
                .isEqualTo(
                        """
                        Name                               OpSys      Arch     State     Activity LoadAv Mem    ActvtyTime

                        slot1@n1                           LINUX      X86_64   Unclaimed Idle      0.000 47616  0+00:00:00
                        slot1_1@n1                         LINUX      X86_64   Claimed   Busy      0.000 16384  0+00:01:05

                                       Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle

                          X86_64/LINUX     2     0       1         1       0          0      0        0      0

                                 Total     2     0       1         1       0          0      0        0      0
                        """);
    }

    @Test
    void theOtherTablesHaveHtcondorsColumns() {
        assertThat(status("-compact n1"))
                .startsWith(
                        """
                        Machine      Platform     Slots Cpus Gpus  TotalGb FreCpu  FreeGb  CpuLoad ST Jobs/Min MaxSlotGb

                        n1           x64/LINUX        1   16    4    62.50     12   46.50     0.00 **     0.00     16.00
                        """);
        assertThat(status("-gpus c1 n1"))
                .startsWith(
                        """
                        Name       ST User      GPUs GPU-Memory GPU-Name

                        slot1@n1   Ui _            2            a100
                        slot1_1@n1 Cb ana@berth    2            a100

                        """);
        assertThat(status("-gpus -compact n1")).contains("a100     4     0         2       2");
        assertThat(status("-total"))
                .contains("Total     7     0       3         3       0          0      1")
                .doesNotContain("slot1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            textBlock =
                    """
                    -avail -af Machine GPUs;                              c1 0|n1 2|n2 3|
                    -claimed -af JobId AssignedGPUs -limit 1;             4.0 gpu0,gpu1|
                    slot1@n1 -af AvailableGPUs nvlink Nothing;            { GPUs_gpu2,GPUs_gpu3 } true undefined|
                    -const 'State == "Drained"' -af:V, Name DrainReason;  "slot1@n3", "bad fan"|
                    c1 -af:h Cpus Name;                                   Cpus Name    |4    slot1@c1|
                    c1 -af:lrng Name Cpus+1;                              |Name = "slot1@c1"|Cpus+1 = Cpus + 1|
                    c1 -format '%-4s:' Machine -format '%03d\\n' Cpus;    c1  :004|
                    c1 -l -attributes name,Cpus;                          Cpus = 4|Name = "slot1@c1"||
                    c1 n2 -avail -json -attributes GPUs;                  [|{|  "GPUs": 0|}|,|{|  "GPUs": 3|}|]|
                    """)
    void adsAreSelectedAndPrinted(String line, String expected) {
        assertThat(status(line).replace('\n', '|')).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "-schedd, '-schedd'",
        "n9, unknown host",
        "-json -af Name, -af contradicts -json",
        "-af:z Name, -af:z",
        "-constraint, needs a value",
        "-constraint a+, -constraint: "
    })
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> status(line)).hasMessageContaining(message);
    }
}
