package dev.berth.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.text.Screen;
import dev.berth.protocol.GpuRun;
import dev.berth.protocol.Period;
import dev.berth.protocol.UsageTotals;
import dev.berth.scheduler.policy.Account;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

class UsageTest {
    private static final Account ANA = new Account("bio", "ana");

    private static Instant hour(int hour) {
        return Instant.EPOCH.plus(Duration.ofHours(hour));
    }

    private static GpuRun run(Account account, int start, int end, Map<String, Double> gpus) {
        return new GpuRun(1, account, hour(start), hour(end), gpus);
    }

    private static UsageTotals totals(UsageTotals.Key... keys) {
        return new UsageTotals(new Period(hour(10), hour(20)), List.of(keys));
    }

    @Test
    void runsAreCutToThePeriodAndUseIsSpreadOverTheLatest() {
        UsageTotals totals = totals(UsageTotals.Key.MODEL);
        totals.addJob(
                List.of(
                        run(ANA, 8, 11, Map.of("A30", 2.0)),
                        run(ANA, 16, 24, Map.of("A30", 1.0, "T4", 1.0))),
                OptionalDouble.of(8 * 3600));
        totals.addJob(List.of(run(ANA, 12, 14, Map.of("V100", 0.25))), OptionalDouble.empty());
        totals.addJob(List.of(run(ANA, 0, 10, Map.of("K80", 1.0))), OptionalDouble.of(1));
        totals.addLease(run(ANA, 0, 30, Map.of("T4", 2.0)));
        assertThat(UsageCommand.text(totals, "then", "now", Screen.PIPE))
                .isEqualTo(
                        """
                        GPU-hours from then to now

                        MODEL  ALLOCATED  USED     LEASED
                        A30    6.00       2.00     0.00
                        T4     4.00       2.00     20.00
                        V100   0.50       unknown  0.00
                        Total  10.50      4.00     20.00

                        Use was measured for 8.00 of the 10.50 hours allocated.
                        """);
        assertThat(UsageCommand.json(totals, "then", "now"))
                .contains(
                        "{\"model\":\"V100\",\"allocated_gpu_hours\":0.500000,\"used_gpu_hours\":null,");
    }

    @Test
    void noCellIsAFormula() {
        UsageTotals totals = totals(UsageTotals.Key.values());
        totals.addJob(
                List.of(run(new Account("=SUM(1,\"2\")", " @x"), 10, 11, Map.of("a;+b\n-c", 1.0))),
                OptionalDouble.empty());
        assertThat(UsageCommand.csv(totals))
                .isEqualTo(
                        "user,project,model,allocated_gpu_hours,used_gpu_hours,leased_gpu_hours,measured_gpu_hours\r\n"
                            + "' @x,\"'=SUM(1,\"\"2\"\")\",\"a;'+b\\n"
                            + "-c\",1.000000,,0.000000,0.000000\r\n");
    }
}
