package dev.berth.formats.traces;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Microsoft's Philly trace as a table: when each job came, for how long, and its GPUs. */
final class PhillyJobs {
    private static final List<String> NEEDED = List.of("timestamp", "duration", "num_gpus");

    private PhillyJobs() {}

    static boolean recognises(Sheet sheet) {
        return NEEDED.stream().allMatch(sheet::hasAny);
    }

    static void read(
            Sheet sheet,
            Traces.Target target,
            Function<String, Request> requests,
            Omissions omissions) {
        sheet.read(
                omissions,
                row -> {
                    Instant submitted =
                            row.read("timestamp", text -> Cells.time(text, ZoneOffset.UTC));
                    Duration ran = row.read("duration", Cells::seconds);
                    int gpus = row.read("num_gpus", Cells::count);
                    if (gpus > Cluster.MAX_HOSTS) {
                        return omissions.leaveOut(
                                row.line(), "more than " + Cluster.MAX_HOSTS + " GPUs");
                    }
                    int hosts =
                            target.gpusPerHost() == 0
                                    ? 1
                                    : Math.ceilDiv(gpus, target.gpusPerHost());
                    if (hosts > 1) {
                        omissions.change(
                                row.line(), "more GPUs than a host has, so on the fewest hosts");
                    }
                    String flags =
                            gpus == 0
                                    ? ""
                                    : (hosts > 1 ? "--nodes=" + hosts : "") + " --gpus=" + gpus;
                    return Optional.of(
                            new Arrival(
                                    "line " + row.line(),
                                    row.text("cluster"),
                                    Optional.of(submitted),
                                    Optional.of(ran),
                                    Optional.empty(),
                                    requests.apply(flags)));
                });
    }
}
