package dev.berth.cli.simulate;

import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.traces.Arrival;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Action;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.User;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Plays a script through the production scheduler. It stands in for the clock, the users and the
 * hosts, and decides nothing. For one run on one thread.
 */
final class Replay {
    private record End(long time, long job) {}

    private final Variant variant;
    private final Script script;
    private final Scheduler scheduler;
    private final Tally tally;
    private final Gauges gauges;
    private final Refusals refusals;
    private final Runnable afterEachJob;
    private final Map<String, User> users = new HashMap<>();

    /** The place in the script of each job that waits or runs, by its id. */
    private final Map<Long, Integer> waiting = new HashMap<>();

    private final Set<Long> running = new HashSet<>();
    private final PriorityQueue<End> ends =
            new PriorityQueue<>(Comparator.comparingLong(End::time).thenComparingLong(End::job));
    private SchedulerState state;
    private long now;

    /** {@code afterEachJob} hears of each job that starts or never will, and may throw to stop. */
    Replay(Variant variant, Script script, boolean keepsPlacements, Runnable afterEachJob) {
        this.variant = variant;
        this.script = script;
        this.afterEachJob = afterEachJob;
        Allocator allocator = new Allocator(CardPredicates.INSTANCE);
        scheduler = new Scheduler(allocator);
        refusals = new Refusals(allocator);
        tally = new Tally(variant, script, keepsPlacements);
        gauges = new Gauges(variant, script);
        state = SchedulerState.empty(variant.view(), 0);
    }

    Result run() {
        if (script.isFill()) {
            fill();
        } else {
            followTheClock();
        }
        return tally.result(gauges, refusals.explained());
    }

    private void fill() {
        long demand = 0;
        for (int at = 0; at < script.jobs().size(); at++) {
            submit(at);
            for (long id : List.copyOf(waiting.keySet())) {
                waiting.remove(id);
                User owner = state.job(id).orElseThrow().user();
                decide(
                        new Input.Cancel(
                                owner,
                                new JobTarget.One(id),
                                OptionalInt.empty(),
                                Signals.TERMINATE));
                afterEachJob.run();
            }
            demand += variant.demand(script.jobs().get(at));
            gauges.sample(demand);
            gauges.markLastArrival();
        }
    }

    /** At one moment, ends come first, then the scheduler's timers, then arrivals. */
    private void followTheClock() {
        int next = 0;
        while (true) {
            long end = ends.isEmpty() ? Long.MAX_VALUE : ends.element().time();
            long timer = state.nextDeadline().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
            long arrival = next < script.jobs().size() ? script.times().get(next) : Long.MAX_VALUE;
            long soonest = Math.min(end, Math.min(timer, arrival));
            if (soonest == Long.MAX_VALUE) {
                return;
            }
            now = Math.max(now, soonest);
            if (soonest == end) {
                decide(new Input.Release(ends.remove().job(), Exit.SUCCESS));
            } else if (soonest == timer) {
                decide(new Input.TimePassed());
            } else {
                submit(next++);
                gauges.markLastArrival();
            }
            gauges.sample(now);
        }
    }

    private void submit(int at) {
        Arrival arrival = arrival(at);
        User user =
                users.computeIfAbsent(arrival.user(), name -> new User(users.size() + 1, 1, name));
        Transition transition =
                transition(
                        new Input.Submit(
                                user,
                                JobSpec.asking(arrival.request(), arrival.limit(), Map.of())));
        if (transition.reply() instanceof Reply.JobAccepted(Job job)) {
            waiting.put(job.id(), at);
            gauges.joined(variant.need(script.jobs().get(at)));
            follow(transition);
        } else {
            refusals.add(arrival, transition.reply());
            tally.refused(at);
            afterEachJob.run();
        }
    }

    private Arrival arrival(int at) {
        return variant.workload().arrivals().get(script.jobs().get(at));
    }

    private void decide(Input input) {
        follow(transition(input));
    }

    private Transition transition(Input input) {
        Transition transition =
                scheduler.decide(state, RecentPast.NONE, input, Instant.ofEpochMilli(now));
        if (!transition.faults().isEmpty()) {
            throw transition.faults().getFirst();
        }
        state = transition.state();
        return transition;
    }

    private void follow(Transition transition) {
        for (Event event : transition.events()) {
            if (event instanceof Event.JobChanged(Job job) && job.placement().isPresent()) {
                changed(job, job.placement().get());
            }
        }
        // The only steps are the site's prolog and epilog, which take no time here.
        for (Action action : transition.actions()) {
            if (action instanceof Action.Launch) {
                Report report =
                        new Report(
                                List.of(),
                                Duration.ZERO,
                                0,
                                "",
                                false,
                                false,
                                Instant.ofEpochMilli(now));
                decide(new Input.StepEnded(action.step().id(), action.host(), report));
            }
        }
    }

    private void changed(Job job, Placement placement) {
        Integer at = waiting.remove(job.id());
        if (at != null) {
            running.add(job.id());
            gauges.started(variant.need(script.jobs().get(at)));
            tally.started(at, now, placement);
            if (!script.isFill()) {
                ends.add(new End(now + arrival(at).ran().orElseThrow().toMillis(), job.id()));
            }
            afterEachJob.run();
        }
        if (job.state().isFinal() && running.remove(job.id())) {
            tally.ended(now, job.state());
        }
        gauges.measure(state.ledger().view(), placement);
    }
}
