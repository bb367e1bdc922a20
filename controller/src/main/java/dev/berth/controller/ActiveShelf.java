package dev.berth.controller;

import dev.berth.protocol.JobShelf;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Picks one page of the waiting or the running jobs from a snapshot. */
final class ActiveShelf {
    private final List<Job> matching = new ArrayList<>();
    private final Map<Long, Integer> places = new HashMap<>();
    private final List<Job> jobs;

    ActiveShelf(SchedulerState state, JobShelf.Query query, Instant now) {
        boolean waiting = query.stage() == JobShelf.Stage.WAITING;
        for (Job job :
                query.array() == 0
                        ? state.jobs()
                        : state.jobs(new JobTarget.Whole(query.array()))) {
            if ((job.state() == State.PENDING) == waiting && query.matches(job)) {
                matching.add(job);
            }
        }
        matching.sort(
                waiting
                        ? Comparator.comparingLong(Job::id)
                        : Comparator.comparing((Job job) -> job.progress().started().orElse(now))
                                .thenComparingLong(Job::id)
                                .reversed());
        jobs =
                waiting
                        ? inQueueOrder(state, query, now)
                        : matching.stream().skip(query.offset()).limit(query.limit()).toList();
    }

    /** The queue is walked only as far as the page's end, or the last job that matches. */
    private List<Job> inQueueOrder(SchedulerState state, JobShelf.Query query, Instant now) {
        long[] ids = matching.stream().mapToLong(Job::id).toArray();
        long end = Math.min(ids.length, (long) query.offset() + query.limit());
        BitSet queued = new BitSet();
        List<Job> page = new ArrayList<>();
        int passed = 0;
        Iterator<Long> queue = new Priorities(state, now).queue();
        for (int place = 1; passed < end && queue.hasNext(); place++) {
            int at = Arrays.binarySearch(ids, queue.next());
            if (at >= 0) {
                queued.set(at);
                if (passed++ >= query.offset()) {
                    page.add(matching.get(at));
                    places.put(ids[at], place);
                }
            }
        }
        for (int at = queued.nextClearBit(0); passed < end; at = queued.nextClearBit(at + 1)) {
            if (passed++ >= query.offset()) {
                page.add(matching.get(at));
            }
        }
        return page;
    }

    List<Job> jobs() {
        return jobs;
    }

    int total() {
        return matching.size();
    }

    Map<Long, Integer> places() {
        return places;
    }
}
