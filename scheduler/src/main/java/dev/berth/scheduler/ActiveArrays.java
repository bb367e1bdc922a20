package dev.berth.scheduler;

import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The records of each array that have not ended. Immutable. */
record ActiveArrays(PMap<Long, Parts> byArray) {
    static final ActiveArrays NONE = new ActiveArrays(HashTreePMap.empty());

    /** By job id. */
    record Parts(TreePSet<Long> waiting, TreePSet<Long> started, int throttle) {
        static final Parts NONE = new Parts(TreePSet.empty(), TreePSet.empty(), 0);

        boolean isEmpty() {
            return waiting.isEmpty() && started.isEmpty();
        }

        boolean isFull() {
            return throttle > 0 && started.size() >= throttle;
        }
    }

    /** Each of the jobs is part of an array, and none has ended. */
    static ActiveArrays of(List<Job> jobs) {
        Map<Long, List<Job>> families = new HashMap<>();
        for (Job job : jobs) {
            families.computeIfAbsent(job.family(), _ -> new ArrayList<>()).add(job);
        }
        Map<Long, Parts> byArray = new HashMap<>();
        families.forEach(
                (array, records) -> {
                    List<Long> waiting = new ArrayList<>();
                    List<Long> started = new ArrayList<>();
                    records.forEach(
                            job ->
                                    (job.state() == State.PENDING ? waiting : started)
                                            .add(job.id()));
                    byArray.put(
                            array,
                            new Parts(
                                    Trees.set(waiting),
                                    Trees.set(started),
                                    records.getLast().spec().array().orElseThrow().throttle()));
                });
        return new ActiveArrays(HashTreePMap.from(byArray));
    }

    Parts of(long array) {
        return byArray.getOrDefault(array, Parts.NONE);
    }

    ActiveArrays with(Job job) {
        if (job.part().isEmpty()) {
            return this;
        }
        Parts before = of(job.family());
        boolean waits = job.state() == State.PENDING;
        Parts after =
                new Parts(
                        waits ? before.waiting().plus(job.id()) : before.waiting().minus(job.id()),
                        waits || job.state().isFinal()
                                ? before.started().minus(job.id())
                                : before.started().plus(job.id()),
                        job.spec().array().orElseThrow().throttle());
        return new ActiveArrays(
                after.isEmpty() ? byArray.minus(job.family()) : byArray.plus(job.family(), after));
    }
}
