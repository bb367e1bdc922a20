package dev.berth.cli.simulate;

import dev.berth.formats.text.Durations;

import java.time.Duration;
import java.util.Locale;

/** The figures of a report, in its order. A figure's key in JSON is its name in lower case. */
enum Measure {
    HOSTS("Hosts", Unit.COUNT),
    GPUS("GPUs", Unit.COUNT),
    LOAD_PERCENT("Offered load", Unit.PERCENT),
    JOBS("Jobs", Unit.COUNT),
    STARTED("  started", Unit.COUNT),
    NEVER("  could never run", Unit.COUNT),
    DROPPED("  did not fit", Unit.COUNT),
    LEFT_WAITING("  left waiting", Unit.COUNT),
    TIMED_OUT("  reached their time limit", Unit.COUNT),
    GPU_ALLOCATION_MEAN_PERCENT("GPU allocation, mean", Unit.PERCENT),
    GPU_ALLOCATION_FINAL_PERCENT("GPU allocation, final", Unit.PERCENT),
    CPU_ALLOCATION_MEAN_PERCENT("CPU allocation, mean", Unit.PERCENT),
    WAIT_MEAN_SECONDS("Wait, mean", Unit.SECONDS),
    WAIT_MEDIAN_SECONDS("Wait, median", Unit.SECONDS),
    WAIT_P95_SECONDS("Wait, 95th percentile", Unit.SECONDS),
    LAST_END_SECONDS("Last job ends after", Unit.SECONDS),
    STRANDED_GPUS_MEAN("Stranded GPUs, mean", Unit.AMOUNT),
    STARVED_GPUS_MEAN("  for want of CPUs or memory", Unit.AMOUNT),
    STRANDED_GPUS_FINAL("Stranded GPUs, final", Unit.AMOUNT),
    STARVED_GPUS_FINAL("  for want of CPUs or memory", Unit.AMOUNT),
    MULTI_GPU_JOBS("Multi-GPU jobs started", Unit.COUNT),
    BEST_LINK_PERCENT("  got the best link", Unit.PERCENT),
    MISSED_BEST_LINK("  missed it", Unit.COUNT),
    MULTI_GPU_WAIT_MEAN_SECONDS("  wait, mean", Unit.SECONDS);

    enum Unit {
        /** Whole, unless it is a mean of seeds. */
        COUNT,
        AMOUNT,
        PERCENT,
        SECONDS
    }

    final String label;
    private final Unit unit;

    Measure(String label, Unit unit) {
        this.label = label;
        this.unit = unit;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    String print(double value) {
        return switch (unit) {
            case COUNT ->
                    String.format(
                            Locale.ROOT, value == Math.rint(value) ? "%,.0f" : "%,.1f", value);
            case AMOUNT -> String.format(Locale.ROOT, "%,.1f", value);
            case PERCENT -> String.format(Locale.ROOT, "%.2f%%", value);
            case SECONDS -> length(value);
        };
    }

    /** In its two largest units. */
    private static String length(double seconds) {
        long step = seconds >= 86_400 ? 3600 : seconds >= 3600 ? 60 : 1;
        return Durations.print(Duration.ofSeconds(Math.round(seconds / step) * step));
    }
}
