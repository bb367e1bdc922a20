package dev.berth.bench;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Jobs of mixed sizes, CPUs, memory and time limits, from 50 users. */
final class Mix {
    static final Instant START = Instant.parse("2027-01-04T00:00:00Z");
    static final Program SCRIPT =
            new Program(List.of("job"), "script", "", "/", 0, Streams.RELAYED, false);

    /** Half of the jobs take one GPU, and a tenth a whole host's. */
    private static final int[] SIZES = {1, 1, 1, 1, 1, 2, 2, 4, 4, 8};

    record Ask(int gpus, Request request) {}

    private final List<Ask> asks = new ArrayList<>();
    private final Random random = new Random(1);

    Mix() {
        for (int gpus : SIZES) {
            for (int cpus : new int[] {4, 8, 12, 16}) {
                for (int memory : new int[] {32, 64, 120}) {
                    asks.add(
                            new Ask(
                                    gpus,
                                    RequestFlags.parse(
                                            "--gpus=%d -c%d --mem=%dG"
                                                    .formatted(gpus, gpus * cpus, gpus * memory))));
                }
            }
        }
    }

    Ask ask() {
        return asks.get(random.nextInt(asks.size()));
    }

    User user() {
        int number = random.nextInt(50);
        return new User(number, number, "user" + number);
    }

    JobSpec spec(String name, Request request) {
        return new JobSpec(
                name,
                request,
                Optional.of(Duration.ofHours(1 + random.nextInt(12))),
                SCRIPT,
                Map.of());
    }

    <T> T removeAny(List<T> items) {
        Collections.swap(items, random.nextInt(items.size()), items.size() - 1);
        return items.removeLast();
    }
}
