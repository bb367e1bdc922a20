package dev.berth.cli.simulation;

import com.google.protobuf.ByteString;

import dev.berth.controller.store.Content;
import dev.berth.controller.store.MeasuredUse;
import dev.berth.controller.store.Receipt;
import dev.berth.controller.store.Store;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Fence;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.Past;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The database that the controllers share: the last event of each row, and the fencing number. */
public final class MemoryStore {
    /**
     * Ends a controller in the middle of a commit. An error, so that nothing on the way catches it.
     */
    public static final class Crash extends Error {
        Crash() {
            super(null, null, false, false);
        }
    }

    /** A failure that the simulation meant. */
    static final class Refusal extends RuntimeException {
        Refusal(String why) {
            super(why, null, false, false);
        }
    }

    final Map<Long, Job> jobs = new TreeMap<>();
    private final Map<StepId, Step> steps = new TreeMap<>();
    private final Map<String, Member> members = new TreeMap<>();
    private final Map<String, Fence> fences = new TreeMap<>();
    private final RecentPast past = new RecentPast(RecentPast.NONE);
    private final World world;
    private long epoch;
    private long downUntil;

    MemoryStore(World world) {
        this.world = world;
    }

    /** Fences every earlier term. */
    Store newTerm() {
        return new Term(++epoch);
    }

    private void write(Event event) {
        past.hear(event);
        switch (event) {
            case Event.JobChanged(Job job) -> {
                world.note(
                        () ->
                                "stored job "
                                        + job.id()
                                        + " run "
                                        + job.attempt()
                                        + " "
                                        + job.state());
                jobs.put(job.id(), job);
            }
            case Event.StepChanged(Step step) -> steps.put(step.id(), step);
            case Event.MembersSet(List<Member> set) ->
                    set.forEach(member -> members.put(member.name(), member));
            case Event.MemberRemoved(String host) -> members.remove(host);
            case Event.FenceSet(Fence fence) -> fences.put(fence.host(), fence);
            case Event.FenceLifted lifted -> fences.remove(lifted.hostName());
            case Event.OfHost _, Event.OfPolicy _, Event.LeaseChanged _ -> {}
        }
    }

    private final class Term implements Store {
        private final long number;
        private boolean loaded;

        Term(long number) {
            this.number = number;
        }

        @Override
        public long beginEpoch() {
            return number;
        }

        @Override
        public SchedulerState load(ClusterView cluster) {
            if (loaded && world.millis() < downUntil) {
                throw new Refusal("the database is down");
            }
            loaded = true;
            List<Event> rows =
                    new ArrayList<>(List.of(new Event.MembersSet(List.copyOf(members.values()))));
            fences.values().forEach(fence -> rows.add(new Event.FenceSet(fence)));
            jobs.values().stream()
                    .filter(job -> !job.state().isFinal())
                    .forEach(job -> rows.add(new Event.JobChanged(job)));
            steps.values().stream()
                    .filter(step -> !step.state().isFinal())
                    .forEach(step -> rows.add(new Event.StepChanged(step)));
            SchedulerState state = SchedulerState.empty(cluster, jobs.size());
            for (Event row : rows) {
                state = state.apply(row);
            }
            return state;
        }

        @Override
        public void commit(
                List<Event> events,
                List<Content> contents,
                List<Receipt> receipts,
                List<MeasuredUse> uses,
                Instant now) {
            if (world.strikes(Fault.FAILED_COMMIT, 40, number)) {
                downUntil = world.millis() + world.below(world.oneIn(4) ? 40_000 : 100);
            }
            if (number != epoch || world.millis() < downUntil) {
                throw new Refusal("the term is over, or the database is down");
            }
            if (world.strikes(Fault.CRASH_BEFORE_COMMIT, 60, number)) {
                throw new Crash();
            }
            events.forEach(MemoryStore.this::write);
            if (world.strikes(Fault.CRASH_AFTER_COMMIT, 60, number)) {
                throw new Crash();
            }
            if (world.strikes(Fault.UNCONFIRMED_COMMIT, 30, number)) {
                throw new Refusal("the connection broke");
            }
        }

        @Override
        public List<MeasuredUse> loadUse() {
            return List.of();
        }

        @Override
        public ByteString content(String hash) {
            return ByteString.EMPTY;
        }

        @Override
        public Past past() {
            return past;
        }
    }
}
