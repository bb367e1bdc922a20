package dev.berth.cli.simulate;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Durations;
import dev.berth.formats.traces.Arrival;
import dev.berth.formats.traces.Traces;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Which of a workload's jobs come, in what order and when. It is made for the first variant and
 * played on all, so that they are compared on the same jobs.
 *
 * @param jobs positions in the workload
 * @param times milliseconds from the first arrival; none for a fill, in which no time passes
 */
record Script(List<Integer> jobs, List<Long> times) {
    boolean isFill() {
        return times.isEmpty();
    }

    /** The first jobs of the file, once each. */
    static Script inOrder(Variant variant, int most) {
        return new Script(
                IntStream.range(0, Math.min(most, variant.workload().arrivals().size()))
                        .boxed()
                        .toList(),
                List.of());
    }

    /**
     * These jobs shuffled, then cut short or topped up at random to ask for a share of the GPUs.
     */
    Script resampled(Variant variant, double share, int seed) {
        long wanted = Math.round(share * variant.needs().allGpus());
        if (wanted == 0 || jobs.stream().allMatch(job -> variant.demand(job) == 0)) {
            throw new BadInputException(
                    "--fill counts GPUs, and "
                            + (wanted == 0
                                    ? "the cluster has none"
                                    : "no job that it could hold asks for any")
                            + "; use --fill=once");
        }
        // Neighbouring seeds start Random alike, so they are spread first.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        List<Integer> shuffled = new ArrayList<>(jobs);
        Collections.shuffle(shuffled, random);
        List<Integer> chosen = new ArrayList<>();
        long asked = 0;
        while (chosen.size() <= Traces.MAX_JOBS) {
            int job =
                    shuffled.get(
                            chosen.size() < shuffled.size()
                                    ? chosen.size()
                                    : random.nextInt(shuffled.size()));
            asked += variant.demand(job);
            if (asked > wanted) {
                return new Script(chosen, List.of());
            }
            chosen.add(job);
        }
        throw new BadInputException(
                "that fill takes more than " + Traces.MAX_JOBS + " jobs; give a smaller share");
    }

    /** The earliest jobs, at their own times. */
    static Script timed(Variant variant, int most) {
        List<Arrival> arrivals = variant.workload().arrivals();
        ToLongFunction<Integer> time =
                job -> arrivals.get(job).submitted().orElseThrow().toEpochMilli();
        List<Integer> jobs =
                IntStream.range(0, arrivals.size())
                        .filter(job -> hasTimes(arrivals.get(job)))
                        .boxed()
                        .sorted(Comparator.comparingLong(time))
                        .limit(most)
                        .toList();
        long first = time.applyAsLong(jobs.getFirst());
        return new Script(jobs, jobs.stream().map(job -> time.applyAsLong(job) - first).toList());
    }

    static boolean hasTimes(Arrival arrival) {
        return arrival.submitted().isPresent() && arrival.ran().isPresent();
    }

    /**
     * The work of the jobs that can run, over what the cluster could do between the first arrival
     * and the last. It counts GPUs, or CPUs if no job has a GPU. Empty if either is nothing.
     */
    OptionalDouble load(Variant variant) {
        double gpuWork = 0;
        double cpuWork = 0;
        for (int job : jobs) {
            Arrival arrival = variant.workload().arrivals().get(job);
            Needs.Need need = variant.need(job);
            long ran = arrival.ran().orElseThrow().toMillis();
            double held =
                    need.fits()
                            ? Math.min(ran, arrival.limit().map(Duration::toMillis).orElse(ran))
                            : 0;
            gpuWork += held * need.gpus();
            cpuWork += held * need.cpus();
        }
        double load =
                (gpuWork > 0 ? gpuWork / variant.needs().allGpus() : cpuWork / variant.cpus())
                        / times.getLast();
        return load > 0 && Double.isFinite(load) ? OptionalDouble.of(load) : OptionalDouble.empty();
    }

    /** The same jobs, with the gaps between them stretched or shrunk. */
    Script atLoad(Variant variant, double wanted) {
        double factor =
                load(variant)
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        "--load needs jobs that can run on the"
                                                            + " cluster, and that come at different"
                                                            + " times; leave it out, or use"
                                                            + " --fill"))
                        / wanted;
        if (factor * times.getLast() > Durations.MAX.toMillis()) {
            throw new BadInputException(
                    "at that load the jobs would take over a century to come; give a higher one");
        }
        return new Script(jobs, times.stream().map(time -> Math.round(time * factor)).toList());
    }
}
