package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hosts that join, fall silent, reboot and leave. */
class HostsTest {
    private static final Member.Life FIRST = new Member.Life("spool", "boot");
    private static final Member.Life REBOOTED = new Member.Life("spool", "another boot");

    private final Rig rig = new Rig();

    private void hello(
            String host, Member.Life life, List<Input.StepEnded> ended, StepId... claimed) {
        rig.send(
                new Input.AgentConnected(
                        Map.of(host, Set.of(claimed)),
                        life,
                        List.of(new Input.HostReported(host(host, 4, 1), List.of())),
                        ended));
    }

    private void join(String... hosts) {
        Stream.of(hosts).forEach(host -> hello(host, FIRST, List.of()));
    }

    private void silence(String host, boolean expired) {
        rig.send(new Input.HostsSilent(Map.of(host, rig.now), expired));
    }

    private List<String> outages(String host) {
        return rig.state.ledger().view().host(host).outages().stream().map(Outage::reason).toList();
    }

    private Input.StepEnded ended(long job, Exit exit) {
        return new Input.StepEnded(
                rig.job(job).mainStep(),
                "a",
                new Report(
                        exit.isSuccess() ? List.of() : List.of(new Report.TaskFailure(0, exit)),
                        Duration.ZERO,
                        0,
                        "",
                        false,
                        false,
                        rig.now));
    }

    @Test
    void aJoiningHostTakesWaitingJobsAndIsStoredOnlyWhenItChanges() {
        join("n10");
        rig.submit(gpus(1));
        long waiting = rig.submit(gpus(1));
        join("n9");
        assertThat(rig.hostsOf(waiting)).containsExactly("n9");
        assertThat(rig.state.cluster().hosts()).extracting(Host::name).containsExactly("n9", "n10");

        rig.send(new Input.HostReported(host("n9", 4, 1), List.of(new Outage("gpu0", "hot"))));
        assertThat(rig.events).noneMatch(Event.MembersSet.class::isInstance);
        rig.send(new Input.HostReported(host("n9", 4, 2), List.of()));
        assertThat(rig.events)
                .contains(
                        new Event.MembersSet(
                                List.of(new Member("n9", Optional.of(host("n9", 4, 2)), FIRST))));
        assertThat(rig.state.ledger().view().host("n9").taken().devices()).containsExactly("gpu0");
    }

    /** A rebuilding of the cluster for each host would make this take many minutes. */
    @Test
    @Tag("slow")
    void tenThousandHostsJoinInOneHello() {
        Host model = host("n", 4, 1);
        List<Input.HostReported> hosts =
                IntStream.range(0, 10_000)
                        .mapToObj(
                                index ->
                                        new Input.HostReported(
                                                model.withName("n" + index), List.of()))
                        .toList();
        rig.send(
                new Input.AgentConnected(
                        hosts.stream()
                                .collect(
                                        Collectors.toMap(
                                                each -> each.host().name(), _ -> Set.of())),
                        FIRST,
                        hosts,
                        List.of()));

        assertThat(rig.hostsOf(rig.submit(on("n9999")))).containsExactly("n9999");
    }

    @Test
    void aDescribedHostWinsOverAStoredOneAndCannotBeRemoved() {
        Rig described = new Rig(host("a", 8, 0));
        described.state =
                described.state.apply(
                        new Event.MembersSet(
                                List.of(new Member("a", Optional.of(host("a", 4, 1)), FIRST))));

        assertThat(described.state.cluster().hosts()).containsExactly(host("a", 8, 0));
        assertThat(described.send(new Input.RemoveHost("a"))).isEqualTo(new Reply.NotActive());
    }

    @Test
    void aSilentHostKeepsItsJobsAndTakesNoMore() {
        join("a");
        long job = rig.submit();
        silence("a", false);
        long waiting = rig.submit();
        assertThat(outages("a")).containsExactly("not responding since 2026-03-02T10:00:00Z");
        assertThat(rig.running()).containsExactly(job);

        hello("a", FIRST, List.of(), rig.job(job).mainStep());
        assertThat(rig.running()).containsExactly(job, waiting);
        assertThat(rig.job(job).attempt()).isZero();
    }

    @Test
    void anExpiredHostLosesItsJobsAndEndsThemBeforeItTakesMore() {
        join("a");
        long batch = rig.submit(gpus(1));
        long command = rig.submit(spec(COMMAND, 0));
        long once =
                rig.submit(
                        new Conditions(
                                false,
                                Optional.empty(),
                                Optional.empty(),
                                Dependencies.NONE,
                                false,
                                0,
                                Optional.empty(),
                                false));
        StepId stray = rig.job(batch).mainStep();
        silence("a", true);
        assertThat(Stream.of(batch, command, once).map(id -> rig.job(id).state()))
                .containsExactly(State.PENDING, State.HOST_FAILED, State.HOST_FAILED);

        hello("a", FIRST, List.of(), stray);
        assertThat(rig.state.strays("a")).containsExactly(stray);
        assertThat(rig.running()).isEmpty();
        rig.report(stray, "a", new Exit(0, Signals.KILL), rig.now);
        assertThat(rig.running()).containsExactly(batch);
        assertThat(rig.job(batch).attempt()).isOne();
    }

    @Test
    void aJobIsRequeuedWhenItsSecondHostExpires() {
        join("a", "b");
        long job = rig.submit(hosts(2));
        silence("b", true);
        assertThat(rig.orders()).containsExactly("stop 1.batch a 15");
        rig.end(job);
        assertThat(rig.job(job).state()).isEqualTo(State.PENDING);
    }

    @Test
    void aJobThatKeepsLosingItsHostFailsInTheEnd() {
        join("a");
        long job = rig.submit();
        for (int run = 0; run < HostManager.MAX_RUNS; run++) {
            assertThat(rig.running()).containsExactly(job);
            silence("a", true);
            join("a");
        }
        assertThat(rig.job(job).state()).isEqualTo(State.HOST_FAILED);
    }

    @Test
    void aRebootRequeuesWhatItCutShortAndNothingElse() {
        join("a");
        long finished = rig.submit();
        long signalled = rig.submit();
        long lost = rig.submit();
        long neverLaunched = rig.submit();
        List<Input.StepEnded> ends =
                List.of(
                        ended(finished, Exit.SUCCESS),
                        ended(signalled, new Exit(0, Signals.TERMINATE)),
                        new Input.StepEnded(
                                rig.job(lost).mainStep(), "a", Report.lost("gone", rig.now)));
        hello("a", REBOOTED, ends, ends.stream().map(Input.StepEnded::step).toArray(StepId[]::new));

        assertThat(rig.job(finished).state()).isEqualTo(State.COMPLETED);
        assertThat(rig.running()).containsExactly(signalled, lost, neverLaunched);
        assertThat(rig.running().stream().map(id -> rig.job(id).attempt()))
                .containsExactly(1, 1, 0);
    }

    @Test
    void aNewSpoolIsNotAskedToRunOldSteps() {
        join("a");
        long job = rig.submit();
        hello("a", new Member.Life("another spool", FIRST.boot()), List.of());

        assertThat(rig.actions).noneMatch(Action.Launch.class::isInstance);
        assertThat(rig.job(job).state()).isEqualTo(State.HOST_FAILED);
    }

    @Test
    void aRemovedHostsBatchJobMovesOn() {
        join("a", "b");
        long job = rig.submit();
        rig.send(new Input.RemoveHost("a"));

        assertThat(rig.hostsOf(job)).containsExactly("b");
        assertThat(rig.state.cluster().hosts()).extracting(Host::name).containsExactly("b");
    }

    @Test
    void aLeaseWaitsOutASilenceAndMovesWhenItsHostExpires() {
        join("a", "b");
        rig.book("demo", rig.at(60, 60), gpus(1));
        silence("a", false);
        assertThat(rig.lease("demo").slot().orElseThrow().whole().hostNames()).containsExactly("a");
        silence("a", true);
        assertThat(rig.lease("demo").slot().orElseThrow().whole().hostNames()).containsExactly("b");
    }

    @Test
    void aCommandThatNeverStartedOnOneHostHasNotCompleted() {
        join("a", "b");
        long job = rig.submit(spec(COMMAND, 1, hosts(2)));
        rig.report(rig.job(job).mainStep(), "a", Exit.SUCCESS, rig.now);
        rig.pass(Duration.ofMinutes(2));
        join("b");

        assertThat(rig.job(job).state()).isEqualTo(State.TIMEOUT);
    }
}
