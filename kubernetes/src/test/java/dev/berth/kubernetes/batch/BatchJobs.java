package dev.berth.kubernetes.batch;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Job 7, running on two hosts with four CPUs and 2 GiB on each. */
final class BatchJobs {
    static final User ADA = new User(1234, 100, "ada");
    static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

    private BatchJobs() {}

    static Host host(int rank) {
        return Host.of("node" + rank, Hardware.builder().cores(1, 8, 1).memoryMib(8192).build());
    }

    static Program program(String directory, Streams streams, String image, String... arguments) {
        List<String> words = new ArrayList<>(List.of("train.sh"));
        words.addAll(List.of(arguments));
        return new Program(
                words,
                "script",
                "environment",
                directory,
                027,
                streams,
                false,
                Setup.NONE.in(image));
    }

    static Streams to(String output, boolean append) {
        return new Streams("/dev/null", output, output, append, false);
    }

    static Job job(User user, String name, Program program) {
        IdSet cpus = IdSet.range(0, 3);
        List<HostPlacement> parts = new ArrayList<>();
        for (int rank = 0; rank < 2; rank++) {
            parts.add(
                    new HostPlacement(
                            host(rank).name(),
                            new Resources(cpus, Map.of(0, 2048L), 0, Set.of(), Map.of()),
                            List.of(new Task(rank, cpus, cpus, List.of(), IdSet.EMPTY))));
        }
        return Job.submitted(
                        7,
                        user,
                        new JobSpec(name, Request.EMPTY, Optional.empty(), program, Map.of()),
                        START)
                .start(new Placement(parts, "kubernetes"), START);
    }

    static <T> T read(String yaml, Class<T> type) {
        return new KubernetesSerialization().unmarshal("---\n" + yaml, type);
    }
}
