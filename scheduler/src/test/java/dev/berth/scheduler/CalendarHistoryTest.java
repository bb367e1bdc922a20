package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.leaseSpec;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Jobs and leases in any order, under a clock that stops at every deadline. A seed replays its
 * history.
 */
class CalendarHistoryTest {
    private static final Cluster CLUSTER =
            Rig.with(
                    Map.of("fair_share_weight", "0"),
                    host("a", 8, 4),
                    host("b", 4, 2),
                    host("c", 4, 2));
    private static final int TURNS = 200;

    private final Rig rig = new Rig(CLUSTER);
    private final Random random = new Random(0);
    private final Map<Long, Instant> confirmed = new HashMap<>();

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("histories", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theRulesHold(int seed) {
        random.setSeed(seed);
        for (int turn = 0; turn < TURNS; turn++) {
            advance(rig.now.plusSeconds(random.nextInt(240)));
            int choice = random.nextInt(20);
            List<Job> jobs = List.copyOf(rig.state.jobs());
            List<Lease> leases = List.copyOf(rig.state.leases());
            if (choice < 7) {
                submit(leases);
            } else if (choice < 11) {
                book("lease" + turn);
            } else if (choice < 16 && !rig.running().isEmpty()) {
                rig.end(oneOf(rig.running()));
            } else if (choice < 17 && !jobs.isEmpty()) {
                rig.cancel(oneOf(jobs).id(), Signals.TERMINATE);
            } else if (choice < 19 && !leases.isEmpty()) {
                rig.send(
                        new Input.RenewLease(
                                oneOf(leases).name(), Duration.ofMinutes(1 + random.nextInt(90))));
            } else if (!leases.isEmpty()) {
                rig.send(new Input.ReleaseLease(USER, oneOf(leases).name(), false));
            }
            settle();
        }
        assertThat(confirmed).hasSizeGreaterThan(3);
        assertThat(rig.jobs.values()).anyMatch(job -> job.state() == State.COMPLETED);
    }

    private Request request() {
        return Request.of(
                oneOf(
                        List.<Requirement[]>of(
                                new Requirement[] {gpus(1)},
                                new Requirement[] {gpus(1 + random.nextInt(4)), cpus(2)},
                                new Requirement[] {cpus(1 + random.nextInt(6))},
                                new Requirement[] {hosts(2), gpus(4), tasks(2)},
                                new Requirement[] {
                                    new Requirement.Count(
                                            Quantity.MEMORY_PER_HOST,
                                            1024L * (1 + random.nextInt(4)))
                                },
                                new Requirement[] {
                                    new Requirement.Share(
                                            Requirement.Share.Unit.SHARDS,
                                            1 + random.nextInt(3),
                                            "")
                                })));
    }

    private void submit(List<Lease> leases) {
        JobSpec spec =
                spec(SCRIPT, random.nextInt(8) == 0 ? 0 : 1 + random.nextInt(60))
                        .withRequest(request());
        if (!leases.isEmpty() && random.nextInt(4) == 0) {
            spec = spec.withLabel(JobSpec.Label.LEASE, oneOf(leases).name());
        }
        Answer promised =
                rig.allocator
                        .assess(rig.state, USER, spec, rig.now, Allocator.Detail.REASON)
                        .answer();
        List<Claim> before = rig.allocator.plans(rig.state.learn(spec.request()), rig.now);
        if (!(rig.send(new Input.Submit(USER, spec)) instanceof Reply.JobAccepted(Job job))) {
            assertThat(promised.verdict()).isIn(Verdict.NEVER, Verdict.INVALID);
            return;
        }
        assertThat(job.placement()).isEqualTo(promised.placement());
        Map<Holder, Instant> after =
                rig.allocator.plans(rig.state, rig.now).stream()
                        .collect(Collectors.toMap(Claim::holder, Claim::start));
        for (Claim plan : before) {
            assertThat(after.get(plan.holder()))
                    .as("the start of %s", plan.holder())
                    .isBeforeOrEqualTo(plan.start());
        }
    }

    private void book(String name) {
        int minutes = 5 + random.nextInt(60);
        Timing timing =
                oneOf(
                        List.of(
                                Timing.now(Duration.ofMinutes(minutes)),
                                rig.at(random.nextInt(120), minutes),
                                rig.within(minutes, minutes + random.nextInt(300))));
        LeaseSpec spec =
                leaseSpec(
                        name,
                        timing,
                        random.nextInt(3) == 0,
                        Stream.generate(this::request)
                                .limit(1 + random.nextInt(2))
                                .toArray(Request[]::new));
        Optional<Slot> offered =
                rig.allocator.slots(rig.state, USER, spec, rig.now, 2).slots().stream().findFirst();
        assertThat(
                        rig.book(spec) instanceof Reply.LeaseAccepted(Lease lease)
                                ? lease.slot()
                                : Optional.empty())
                .isEqualTo(offered);
    }

    private void advance(Instant until) {
        for (Optional<Instant> due = rig.state.nextDeadline();
                due.isPresent() && !due.get().isAfter(until);
                due = rig.state.nextDeadline()) {
            rig.pass(
                    due.get().isAfter(rig.now)
                            ? Duration.between(rig.now, due.get())
                            : Duration.ZERO);
            settle();
        }
        rig.now = until;
    }

    /** The hosts obey at once. */
    private void settle() {
        check();
        for (Step step : rig.state.steps()) {
            if (step.state() == State.COMPLETING) {
                rig.end(step.id(), new Exit(0, Signals.TERMINATE));
                check();
            }
        }
    }

    private void check() {
        List<Claim> claims = List.copyOf(rig.state.ledger().claimsByEnd());
        // `take` throws if anything is given twice: now, or as any booking starts.
        for (Instant time :
                Stream.concat(
                                Stream.of(rig.now),
                                claims.stream().map(Claim::start).filter(rig.now::isBefore))
                        .toList()) {
            ClusterView view = ClusterView.empty(CLUSTER);
            for (Claim claim : claims) {
                if (!claim.start().isAfter(time) && claim.end().orElse(Instant.MAX).isAfter(time)) {
                    view = view.take(claim.placement());
                }
            }
            if (time.equals(rig.now)
                    && rig.state.nextDeadline().orElse(Instant.MAX).isAfter(rig.now)) {
                assertThat(rig.state.ledger().view().hosts()).isEqualTo(view.hosts());
            }
        }
        for (Lease lease : rig.state.leases()) {
            if (lease.slot().isPresent()) {
                Instant start =
                        confirmed.computeIfAbsent(lease.id(), _ -> lease.slot().get().start());
                assertThat(lease.slot().get().start()).isEqualTo(start);
                assertThat(lease.phase() == Lease.Phase.BOOKED).isEqualTo(start.isAfter(rig.now));
                Holder holder = new Holder.OfLease(lease.name());
                ClusterView inside = rig.state.ledger().whole(holder);
                for (Claim job : rig.state.ledger().children(holder)) {
                    inside = inside.take(job.placement());
                }
            }
        }
        SchedulerState loaded = rig.reloaded(CLUSTER);
        assertThat(List.copyOf(loaded.ledger().claimsByEnd())).isEqualTo(claims);
        assertThat(loaded.nextDeadline()).isEqualTo(rig.state.nextDeadline());
        assertThat(loaded.policy()).isEqualTo(rig.state.policy());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
