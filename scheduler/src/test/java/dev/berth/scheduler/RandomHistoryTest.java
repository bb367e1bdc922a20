package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.Rig.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whatever happens, in whatever order, the rules hold. A seed replays its history. */
class RandomHistoryTest {
    private static final Cluster CLUSTER =
            Cluster.of(List.of(host("a", 8, 4), host("b", 4, 2), host("c", 4, 2), host("d", 2, 0)));
    private static final int TURNS = 300;

    private final Rig rig = new Rig(CLUSTER);
    private final Random random = new Random(0);

    /** What the hosts run, and all that they ever have. */
    private final List<Part> live = new ArrayList<>();

    private final List<Part> launched = new ArrayList<>();

    private record Part(StepId step, String host) {}

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("histories", 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theRulesHold(int seed) {
        random.setSeed(seed);
        for (int turn = 0; turn < TURNS; turn++) {
            rig.now = rig.now.plusNanos(random.nextLong(20_000_000_000L));
            act();
            // Now and then a host misses its orders, and hears again when it reconnects.
            if (random.nextInt(20) == 0) {
                reconnect();
            }
            obey();
            check();
        }
        while (!live.isEmpty()) {
            finish();
            obey();
            check();
        }
        assertThat(rig.jobs.values())
                .hasSizeGreaterThan(TURNS / 10)
                .allMatch(job -> job.state().isFinal());
        assertThat(rig.steps.values()).allMatch(step -> step.state().isFinal());
        assertThat(rig.state.nextDeadline()).isEmpty();
        assertThat(rig.state.ledger().view().hosts()).allMatch(host -> host.taken().isEmpty());
    }

    private void act() {
        int choice = random.nextInt(20);
        if (choice < 6 || live.isEmpty()) {
            submit();
        } else if (choice < 9) {
            StepSpec.Sharing sharing = oneOf(List.of(StepSpec.Sharing.values()));
            Requirement[] asked =
                    oneOf(
                            List.of(
                                    needs(),
                                    needs(tasks(1)),
                                    needs(tasks(1), gpus(1)),
                                    needs(tasks(2))));
            rig.send(
                    new Input.StartStep(
                            oneOf(live).step().job(), stepSpec(sharing, random.nextInt(3), asked)));
        } else if (choice < 16) {
            finish();
        } else if (choice < 17) {
            OptionalInt step =
                    random.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(random.nextInt(2));
            rig.send(
                    new Input.Cancel(
                            USER,
                            new JobTarget.One(oneOf(List.copyOf(rig.state.jobs())).id()),
                            step,
                            oneOf(List.of(Signals.TERMINATE, Signals.KILL))));
        } else if (choice < 19) {
            rig.send(new Input.TimePassed());
            assertThat(rig.state.nextDeadline().orElse(Instant.MAX))
                    .isAfter(rig.now.truncatedTo(ChronoUnit.MILLIS));
        } else {
            Part part = oneOf(launched);
            Reply reply = rig.report(part.step(), part.host(), Exit.SUCCESS, rig.now);
            assertThat(reply instanceof Reply.Done).isEqualTo(live.remove(part));
        }
    }

    private void submit() {
        Requirement[] asked =
                oneOf(
                        List.of(
                                needs(cpus(1 + random.nextInt(9))),
                                needs(gpus(1)),
                                needs(gpus(1 + random.nextInt(5)), cpus(2)),
                                needs(tasks(2 + random.nextInt(10))),
                                needs(hosts(2), gpus(4), tasks(4)),
                                needs(
                                        new Requirement.Count(
                                                Quantity.MEMORY_PER_HOST,
                                                1024L * random.nextInt(5))),
                                needs(
                                        new Requirement.Share(
                                                Requirement.Share.Unit.SHARDS,
                                                1 + random.nextInt(3),
                                                "")),
                                needs(new Requirement.Option(Requirement.Option.Kind.EXCLUSIVE))));
        JobSpec spec = spec(random.nextBoolean() ? SCRIPT : COMMAND, random.nextInt(4), asked);
        Answer promised =
                rig.allocator
                        .assess(
                                rig.state,
                                USER,
                                spec,
                                rig.now.truncatedTo(ChronoUnit.MILLIS),
                                random.nextInt(8) == 0
                                        ? Allocator.Detail.ADVICE
                                        : Allocator.Detail.VERDICT)
                        .answer();
        for (Suggestion suggestion :
                promised.explanation().map(Explanation::suggestions).orElse(List.of())) {
            assertThat(
                            ((Reply.JobAccepted)
                                            new Scheduler(rig.allocator)
                                                    .decide(
                                                            rig.state,
                                                            RecentPast.NONE,
                                                            new Input.Submit(
                                                                    USER,
                                                                    spec.withRequest(
                                                                            suggestion.request())),
                                                            rig.now)
                                                    .reply())
                                    .job()
                                    .placement()
                                    .isPresent())
                    .isEqualTo(suggestion.verdict() == Verdict.NOW);
        }
        Reply reply = rig.send(new Input.Submit(USER, spec));
        if (reply instanceof Reply.JobAccepted(Job job)) {
            assertThat(promised.verdict()).isIn(Verdict.NOW, Verdict.LATER);
            assertThat(job.placement()).isEqualTo(promised.placement());
        } else {
            assertThat(promised.verdict()).isIn(Verdict.NEVER, Verdict.INVALID);
        }
    }

    private void finish() {
        Part part = live.remove(random.nextInt(live.size()));
        Reply reply =
                random.nextInt(10) == 0
                        ? rig.send(
                                new Input.StepEnded(
                                        part.step(), part.host(), Report.lost("gone", rig.now)))
                        : rig.report(
                                part.step(),
                                part.host(),
                                new Exit(random.nextInt(2), 0),
                                rig.now.truncatedTo(ChronoUnit.MILLIS));
        assertThat(reply).isEqualTo(new Reply.Done());
    }

    private void reconnect() {
        Map<String, Set<StepId>> claimed = new HashMap<>();
        for (Host host : CLUSTER.hosts()) {
            claimed.put(
                    host.name(),
                    live.stream()
                            .filter(part -> part.host().equals(host.name()))
                            .map(Part::step)
                            .collect(Collectors.toSet()));
        }
        rig.state = rig.reloaded(CLUSTER);
        rig.send(new Input.AgentConnected(claimed));
    }

    private void obey() {
        for (Action action : rig.actions) {
            Part part = new Part(action.step().id(), action.host());
            if (action instanceof Action.Launch) {
                assertThat(launched.contains(part)).as("%s is launched again", part).isFalse();
                launched.add(part);
                live.add(part);
            }
        }
    }

    private void check() {
        List<Placement> ofJobs =
                rig.state.jobs().stream().flatMap(job -> job.placement().stream()).toList();
        ClusterView free = takeAll(ClusterView.empty(CLUSTER), ofJobs);
        SchedulerState loaded = rig.reloaded(CLUSTER);
        assertThat(rig.state.ledger().view().hosts())
                .isEqualTo(free.hosts())
                .isEqualTo(loaded.ledger().view().hosts());
        assertThat(List.copyOf(loaded.ledger().claimsByEnd()))
                .isEqualTo(List.copyOf(rig.state.ledger().claimsByEnd()));
        assertThat(loaded.nextDeadline()).isEqualTo(rig.state.nextDeadline());
        for (Claim claim : rig.state.ledger().claimsByEnd()) {
            List<Placement> ofSteps =
                    rig.state.steps(((Holder.OfJob) claim.holder()).job()).stream()
                            .filter(step -> step.spec().sharing().books())
                            .flatMap(step -> step.placement().stream())
                            .toList();
            assertThat(rig.state.ledger().view(claim.holder()).hosts())
                    .isEqualTo(takeAll(free.within(claim.placement()), ofSteps).hosts())
                    .isEqualTo(loaded.ledger().view(claim.holder()).hosts());
        }
        // Hardware is held for as long as anything runs on it, and every process is waited for.
        assertThat(
                        rig.state.steps().stream()
                                .flatMap(
                                        step ->
                                                step.activeHosts().stream()
                                                        .map(host -> new Part(step.id(), host))))
                .containsExactlyInAnyOrderElementsOf(live);
        assertThat(live)
                .allMatch(part -> rig.state.ledger().has(new Holder.OfJob(part.step().job())));
        Optional<Job> first =
                rig.state.jobs().stream().filter(job -> job.state() == State.PENDING).findFirst();
        first.ifPresent(
                job ->
                        assertThat(rig.allocator.allocate(free, job.spec().request()))
                                .as("the first in the queue fits")
                                .isEmpty());
    }

    /** Throws if anything is given twice. */
    private static ClusterView takeAll(ClusterView empty, List<Placement> placements) {
        ClusterView view = empty;
        for (Placement placement : placements) {
            view = view.take(placement);
        }
        return view;
    }

    private static Requirement[] needs(Requirement... requirements) {
        return requirements;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
