package dev.berth.bench;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Decision;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Report;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A cluster on which jobs arrive one by one, and end at random whenever 80% of the GPUs are taken.
 */
abstract class Churn<T> {
    private record Running<T>(T job, int gpus) {}

    final Mix mix = new Mix();
    private final List<Running<T>> running = new ArrayList<>();
    private long spare;

    Churn(int hosts) {
        spare = hosts * 8L * 80 / 100;
    }

    /** Empty if it did not fit. */
    abstract Optional<T> start(Request request);

    abstract void end(T job);

    /** Returns how many of so many arrivals started. */
    long run(int arrivals) {
        long started = 0;
        for (int arrival = 0; arrival < arrivals; arrival++) {
            while (spare <= 0) {
                Running<T> ending = mix.removeAny(running);
                end(ending.job());
                spare += ending.gpus();
            }
            Mix.Ask ask = mix.ask();
            Optional<T> job = start(ask.request());
            if (job.isPresent()) {
                running.add(new Running<>(job.get(), ask.gpus()));
                spare -= ask.gpus();
                started++;
            }
        }
        return started;
    }

    /** The placer, and its view's changes at a job's start and end. */
    static final class OfPlacer extends Churn<Placement> {
        private final Placer placer = new Placer();
        private ClusterView view;

        OfPlacer(int hosts) {
            super(hosts);
            view = ClusterView.empty(Machines.cluster(hosts));
        }

        @Override
        Optional<Placement> start(Request request) {
            view = view.learn(request);
            if (placer.place(view, request) instanceof Decision.Placed(Placement placement)) {
                view = view.take(placement);
                return Optional.of(placement);
            }
            return Optional.empty();
        }

        @Override
        void end(Placement placement) {
            view = view.release(placement);
        }
    }

    /**
     * The scheduler's whole answers to a submission, with the checker's confirmation, and to an
     * end.
     */
    static final class OfScheduler extends Churn<Job> {
        private final Scheduler scheduler = new Scheduler(new Allocator());
        private SchedulerState state;
        private Instant now = Mix.START;

        OfScheduler(int hosts) {
            super(hosts);
            state = SchedulerState.empty(ClusterView.empty(Machines.cluster(hosts)), 0);
        }

        @Override
        Optional<Job> start(Request request) {
            now = now.plusMillis(1);
            Transition transition =
                    scheduler.decide(
                            state,
                            RecentPast.NONE,
                            new Input.Submit(mix.user(), mix.spec("job", request)),
                            now);
            if (transition.reply() instanceof Reply.JobAccepted(Job job)
                    && job.placement().isPresent()) {
                state = transition.state();
                return Optional.of(job);
            }
            return Optional.empty();
        }

        @Override
        void end(Job job) {
            state = scheduler.decide(state, RecentPast.NONE, ending(job), now).state();
        }
    }

    static Input ending(Job job) {
        return new Input.StepEnded(
                job.mainStep(),
                job.placement().orElseThrow().hostNames().getFirst(),
                Report.NOTHING);
    }
}
