package dev.berth.formats.traces;

import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Names;
import dev.berth.formats.traces.AlibabaTable.Row;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Request;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads a pod list of Alibaba's 2023 GPU trace. Each pod is a job of one task. */
public final class AlibabaPods {
    private static final List<String> COLUMNS =
            List.of("name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli");

    /** The trace names no users. */
    private static final String USER = "trace";

    private final Map<String, Request> requests = new HashMap<>();
    private final List<Arrival> arrivals = new ArrayList<>();
    private int rounded;
    private int neverStarted;

    private AlibabaPods() {}

    public static boolean recognises(String text) {
        return AlibabaTable.hasColumns(text, COLUMNS);
    }

    /** The pods in the file's order. Times count from the epoch; some lists have none. */
    public static Workload read(Source source) {
        AlibabaPods pods = new AlibabaPods();
        AlibabaTable.forEachRow(source, pods::add);
        List<String> notes = new ArrayList<>();
        if (pods.rounded > 0) {
            notes.add(
                    "CPUs are rounded up to whole ones, for %d of %d pods."
                            .formatted(pods.rounded, pods.arrivals.size()));
        }
        if (pods.neverStarted > 0) {
            notes.add(
                    "Pods that never started (%d) are taken to run from creation to deletion."
                            .formatted(pods.neverStarted));
        }
        return new Workload(source.name(), pods.arrivals, notes);
    }

    private void add(Row row) {
        Optional<Instant> created = time(row, "creation_time");
        Optional<Instant> started = time(row, "scheduled_time");
        Optional<Duration> ran =
                started.or(() -> created)
                        .flatMap(
                                start ->
                                        time(row, "deletion_time")
                                                .map(end -> Duration.between(start, end)));
        if (ran.isPresent() && ran.get().isNegative()) {
            throw row.place().fault("deletion_time is before the pod's start");
        }
        neverStarted += ran.isPresent() && started.isEmpty() ? 1 : 0;
        Request request =
                requests.computeIfAbsent(
                        flags(row), flags -> row.place().checked(() -> RequestFlags.parse(flags)));
        arrivals.add(new Arrival(row.text("name"), USER, created, ran, Optional.empty(), request));
    }

    private static Optional<Instant> time(Row row, String column) {
        return row.text(column).isEmpty()
                ? Optional.empty()
                : Optional.of(Instant.ofEpochSecond(row.number(column, 0, Integer.MAX_VALUE)));
    }

    /**
     * The request as a person would type it, so that {@code place --jobs} can be given the same.
     */
    private String flags(Row row) {
        int milliCpus = row.number("cpu_milli", 0, Hardware.MAX_CPUS * AlibabaTable.MILLI);
        int cpus = Math.max(1, Math.ceilDiv(milliCpus, AlibabaTable.MILLI));
        rounded += cpus * AlibabaTable.MILLI == milliCpus ? 0 : 1;
        int memory = row.number("memory_mib", 0, Integer.MAX_VALUE);
        // --mem=0 would book all of the host's.
        String flags = "-n1 -c" + cpus + (memory == 0 ? "" : " --mem=" + memory + "M");
        int gpus = row.number("num_gpu", 0, Hardware.MAX_GPUS);
        if (gpus == 0) {
            return flags;
        }
        int milliGpus = row.number("gpu_milli", 1, AlibabaTable.MILLI);
        if (gpus > 1 && milliGpus < AlibabaTable.MILLI) {
            throw row.place()
                    .fault("a share comes from one card; make num_gpu 1 or gpu_milli 1000");
        }
        return flags
                + (milliGpus < AlibabaTable.MILLI
                        ? " --gpu-share=" + BigDecimal.valueOf(milliGpus, 3)
                        : " --gpus=" + gpus)
                + models(row);
    }

    /**
     * A filter, because the alternatives of --gpus are in order of preference and these are not.
     */
    private static String models(Row row) {
        String spec = row.text("gpu_spec");
        return spec.isEmpty()
                ? ""
                : Arrays.stream(spec.split("\\|", -1))
                        .map(model -> row.place().checked(() -> Names.checked(model.strip())))
                        .distinct()
                        .map(model -> "DeviceName == \"" + model + "\"")
                        .collect(Collectors.joining(" || ", " --require-gpus='", "'"));
    }
}
