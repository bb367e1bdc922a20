package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a controller makes of a store that is read again, or restored from a backup. */
class RecoveryTest {
    private static final Member.Life LIFE = new Member.Life("spool", "boot");

    private final Rig rig = new Rig(host("a", 4, 1), host("b", 4, 1));

    @Test
    void aRestoredJobIsAdoptedIfItRunsAndNeverRunAgain() {
        long adopted = restored(on("a"));
        long vanished = restored(on("a"));
        long unheard = restored(on("b"));
        rig.send(new Input.AgentConnected(Map.of("a", Set.of(rig.job(adopted).mainStep()))));
        assertThat(rig.orders()).isEmpty();
        assertThat(rig.job(vanished).progress().outcome().orElseThrow().note())
                .isEqualTo("it ended after the backup was taken; how is not known");
        rig.send(new Input.HostsSilent(Map.of("b", rig.now), true));
        assertThat(rig.job(unheard).state()).isEqualTo(State.HOST_FAILED);
        assertThat(rig.running()).containsExactly(adopted);
    }

    @Test
    void whatHostsHaveSaidOutlastsAReadingOfTheStore() {
        rig.send(new Input.HostReported(host("a", 4, 2), List.of(new Outage("gpu0", "hot"))));
        rig.send(new Input.HostsSilent(Map.of("b", rig.now), false));
        SchedulerState loaded = rig.reloaded(rig.state.described().cluster()).withNewsOf(rig.state);
        assertThat(loaded.ledger().view().hosts()).isEqualTo(rig.state.ledger().view().hosts());
        assertThat(loaded.ledger().view().hosts())
                .extracting(host -> host.outages().stream().anyMatch(Absence::isSilence))
                .containsExactly(false, true);
    }

    @Test
    void leasesGoOnFromTheLastId() {
        rig.state = rig.state.afterLease(41);
        assertThat(rig.book("mine", rig.at(0, 10)).id()).isEqualTo(42);
    }

    @Test
    void aDescribedHostIsStoredOnceItsAgentCanBeKnownAgain() {
        rig.send(new Input.AgentConnected(Map.of("a", Set.of())));
        assertThat(rig.state.members()).isEmpty();
        hello(LIFE);
        assertThat(rig.state.members()).containsExactly(new Member("a", Optional.empty(), LIFE));
        hello(LIFE);
        assertThat(rig.events).noneMatch(Event.MembersSet.class::isInstance);
    }

    @Test
    void aRebootOfAHostThatOnlyHoldsHardwareRequeuesItsJob() {
        hello(LIFE);
        long job = rig.submit(hosts(2));
        rig.send(new Input.AgentConnected(Map.of("b", Set.of()), LIFE, List.of(), List.of()));
        rig.send(
                new Input.AgentConnected(
                        Map.of("b", Set.of()),
                        new Member.Life("another spool", "boot"),
                        List.of(),
                        List.of()));
        assertThat(rig.running()).containsExactly(job);
        rig.send(
                new Input.AgentConnected(
                        Map.of("b", Set.of()),
                        new Member.Life("another spool", "another boot"),
                        List.of(),
                        List.of()));
        assertThat(rig.job(job).progress().outcome())
                .contains(Outcome.of(State.REQUEUED, "b restarted"));
    }

    @ParameterizedTest
    @CsvSource({"boot, 9, FAILED", "another boot, 9, RUNNING", "another boot, 11, FAILED"})
    void aKilledJobRunsAgainOnlyIfARebootKilledIt(String boot, int signal, State state) {
        hello(LIFE);
        long job = rig.submit(on("a"));
        hello(
                new Member.Life("spool", boot),
                new Input.StepEnded(
                        rig.job(job).mainStep(),
                        "a",
                        new Report(
                                List.of(new Report.TaskFailure(0, new Exit(0, signal))),
                                Duration.ZERO,
                                0,
                                "",
                                false,
                                false,
                                rig.now)));
        assertThat(rig.job(job).state()).isEqualTo(state);
        assertThat(rig.state.strays("a")).isEmpty();
    }

    @Test
    void aHostThatHasBeenGivenUpStaysSoUntilItsAgentIsBack() {
        rig.send(new Input.HostsSilent(Map.of("a", rig.now), true));
        rig.send(new Input.HostsSilent(Map.of("a", rig.now, "stranger", rig.now), false));
        assertThat(rig.events).isEmpty();
    }

    @Test
    void jobsAreLoadedOnceAndInOrder() {
        List<Job> jobs = List.of(rig.job(rig.submit()), rig.job(rig.submit()));
        SchedulerState empty = SchedulerState.empty(rig.state.described(), 0);
        assertThatIllegalStateException().isThrownBy(() -> rig.state.withJobs(jobs.iterator()));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> empty.withJobs(List.of(jobs.getFirst(), jobs.getFirst()).iterator()));
        assertThat(empty.withJobs(jobs.iterator()).jobsAfter(1)).containsExactly(jobs.getLast());
    }

    @Test
    void joinedHostsAreInOrderOfNameAndThenOfNumber() {
        List<String> names = List.of("7", "10", "a", "a2", "a10", "ab1", "b", "b01", "b02", "b10");
        assertThat(names.reversed().stream().sorted(Member.BY_NAME)).isEqualTo(names);
        assertThat(names.stream().sorted(Member.BY_NAME)).isEqualTo(names);
    }

    private void hello(Member.Life life, Input.StepEnded... ended) {
        rig.send(
                new Input.AgentConnected(
                        Map.of(
                                "a",
                                Stream.of(ended)
                                        .map(Input.StepEnded::step)
                                        .collect(Collectors.toSet())),
                        life,
                        List.of(),
                        List.of(ended)));
    }

    private long restored(Requirement requirement) {
        Job job = rig.job(rig.submit(requirement));
        rig.state = rig.state.apply(new Event.JobChanged(job.withMarks(job.marks().asRestored())));
        return job.id();
    }
}
