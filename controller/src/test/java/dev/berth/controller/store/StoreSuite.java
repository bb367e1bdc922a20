package dev.berth.controller.store;

import static dev.berth.controller.store.StoreRig.CLUSTER;
import static dev.berth.controller.store.StoreRig.NOW;
import static dev.berth.controller.store.StoreRig.OWNER;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.ByteString;

import dev.berth.formats.BadInputException;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.JobShelf;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Charge;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** What the store must do on either database. */
abstract class StoreSuite {
    private static final Member MEMBER =
            new Member(
                    "b",
                    Optional.of(Host.of("b", CLUSTER.cluster().hosts().getFirst().hardware())),
                    Member.Life.UNKNOWN);
    private static final ByteString ONE = ByteString.copyFromUtf8("one\0");
    private static final ByteString TWO = ByteString.copyFromUtf8("two");

    @TempDir Path folder;
    String location;
    StoreRig rig;

    abstract String freshLocation() throws IOException;

    /** Has the next write of a step fail for want of room. */
    abstract void fillDisk();

    abstract void freeDisk();

    abstract void raiseFencingNumber();

    @BeforeEach
    void open() throws IOException {
        location = freshLocation();
        rig = new StoreRig(location);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    void reopen() {
        rig.close();
        rig = new StoreRig(location);
    }

    /**
     * Puts a row in every table. Job 1 has failed, job 2 runs, job 3 waits, and a lease holds a
     * core.
     */
    SchedulerState populate() {
        Project lab =
                new Project(
                        "lab",
                        Set.of(),
                        Set.of("owner"),
                        false,
                        Set.of(),
                        Project.Quota.NONE,
                        2,
                        Set.of());
        rig.decide(
                new Input.SetPolicy(
                        List.of(lab), List.of(Quality.plain("high")), List.of(), List.of()));
        Timing hour = new Timing(Duration.ofHours(1), Optional.empty(), Optional.empty());
        rig.decide(
                new Input.CreateLease(
                        OWNER,
                        new LeaseSpec(
                                "demo",
                                List.of(LeasePart.of(RequestFlags.parse("-c1"))),
                                hour,
                                false,
                                false,
                                Set.of(),
                                Map.of())));
        rig.end(rig.submit("failed"), 3);
        rig.submit("runs");
        rig.submit("waits");
        rig.decide(new Input.Drain(List.of("a"), Outage.ofHost("fan")));
        rig.term
                .store()
                .commit(
                        List.of(
                                new Event.Charged(
                                        new Charge(new Account("lab", "owner"), 2.5, NOW)),
                                new Event.MembersSet(List.of(MEMBER))),
                        List.of(),
                        List.of(),
                        List.of(new MeasuredUse(1, 0, 7), new MeasuredUse(2, 0, 1.5)),
                        NOW);
        rig.term.registry().put("token", "t", ONE);
        assertThat(rig.state.jobs())
                .extracting(Job::state)
                .containsExactly(State.RUNNING, State.PENDING);
        assertThat(rig.state.leases()).hasSize(1);
        return rig.state;
    }

    void assertHolds(SchedulerState before) {
        assertThat(rig.state.jobs()).containsExactlyElementsOf(before.jobs());
        assertHoldsAllButJobs(before);
    }

    private void assertHoldsAllButJobs(SchedulerState before) {
        assertThat(rig.state.steps()).containsExactlyElementsOf(before.steps());
        assertThat(rig.state.leases()).containsExactlyElementsOf(before.leases());
        assertThat(rig.state.policy().projects()).isEqualTo(before.policy().projects());
        assertThat(rig.state.isDrained("a")).isTrue();
        assertThat(rig.state.cluster().hosts()).contains(MEMBER.joined().orElseThrow());
        assertThat(rig.term.store().loadUse()).containsExactly(new MeasuredUse(2, 0, 1.5));
        assertThat(rig.term.store().content(StoreRig.ENVIRONMENT.hash()))
                .isEqualTo(StoreRig.ENVIRONMENT.bytes());
        assertThat(rig.term.history().job(1).orElseThrow().state()).isEqualTo(State.FAILED);
        assertThat(rig.term.registry().get("token", "t")).contains(ONE);
    }

    @Test
    void theNextTermFindsAllThatWasCommitted() {
        assertThat(rig.term.hasActiveJobsOrLeases()).isFalse();
        SchedulerState before = populate();
        reopen();
        assertThat(rig.epoch).isEqualTo(2);
        assertThat(rig.term.hasActiveJobsOrLeases()).isTrue();
        assertThat(rig.database.leader()).contains("here:1");
        assertHolds(before);
        assertThatThrownBy(() -> rig.term.store().content(StoreRig.script("failed").hash()))
                .isInstanceOf(IllegalStateException.class);
        assertThat(rig.submit("next").job()).isEqualTo(4);
    }

    @Test
    void historyAndThePastAnswerEveryQuestion() {
        populate();
        rig.decide(new Input.ReleaseLease(OWNER, "demo", false));
        History history = rig.term.history();
        Job failed = history.job(1).orElseThrow();
        StepId step = failed.mainStep();
        assertThat(
                        history.jobs(
                                new JobQuery(
                                        Set.of(1L, 2L),
                                        Set.of("4000000000"),
                                        Set.of("failed"),
                                        Optional.empty(),
                                        false),
                                NOW,
                                9))
                .containsExactly(failed);
        assertThat(history.jobs(JobQuery.ACTIVE, NOW.plusMillis(1), 9)).isEmpty();
        assertThat(history.lastEndedBy(NOW)).contains(failed);
        assertThat(history.jobsAfter(0, 9, NOW.plusMillis(1), 9)).isEmpty();
        assertThat(history.jobsAfter(0, 9, NOW, 9)).containsExactly(failed);
        JobShelf.Query named =
                new JobShelf.Query(JobShelf.Stage.ENDED, failed.user().name(), "AIL", 0, 0, 9);
        assertThat(history.ended(named, NOW)).containsExactly(failed);
        assertThat(history.countEnded(named, NOW)).isOne();
        assertThat(
                        history.countEnded(
                                new JobShelf.Query(JobShelf.Stage.ENDED, "", "f%", 0, 0, 9), NOW))
                .isZero();
        assertThat(history.steps(List.of(1L, 2L)))
                .containsExactly(history.step(step).orElseThrow());
        assertThat(history.leases(NOW, 9)).hasSize(1).isEqualTo(history.leasesAfter(0, NOW, 9));
        assertThat(history.gpuSeconds(NOW, 9)).containsExactly(entry(1L, 7.0));
        assertThat(rig.term.store().past().repeatable(1, NOW)).containsExactly(failed);

        Job element = failed.withElements(5_000_000_000L, Indices.of(7));
        rig.term
                .store()
                .commit(
                        List.of(new Event.JobChanged(element)),
                        List.of(),
                        List.of(),
                        List.of(),
                        NOW);
        assertThat(rig.term.store().past().unsuccessful(1, 0, 7))
                .containsExactly(element)
                .isEqualTo(history.unsuccessful(1, 9));
        assertThat(rig.term.store().past().unsuccessful(1, 8, 9)).isEmpty();
    }

    @Test
    void aLongQueueIsLoadedWhole() {
        Job like = populate().job(3).orElseThrow();
        List<Job> jobs =
                LongStream.rangeClosed(4, 10_500)
                        .mapToObj(id -> Job.submitted(id, like.user(), like.spec(), NOW))
                        .toList();
        rig.term
                .store()
                .commit(
                        jobs.stream().<Event>map(Event.JobChanged::new).toList(),
                        List.of(),
                        List.of(),
                        List.of(),
                        NOW);
        reopen();
        assertThat(List.copyOf(rig.state.jobsAfter(3))).isEqualTo(jobs);
    }

    @Test
    void anyTextIsStored() {
        String name = "a\0b 'é' \uD83D\uDE00 :x ?";
        rig.end(rig.submit(name), 0);
        rig.decide(new Input.Drain(List.of("a"), Outage.ofHost(name)));
        reopen();
        assertThat(rig.state.isDrained("a")).isTrue();
        assertThat(
                        rig.term
                                .history()
                                .jobs(
                                        new JobQuery(
                                                Set.of(),
                                                Set.of("owner", "\0"),
                                                Set.of(name),
                                                Optional.empty(),
                                                false),
                                        NOW,
                                        9))
                .extracting(job -> job.spec().name())
                .containsExactly(name);
    }

    @Test
    void aFullDiskRefusesTheWholeCommitAndTheTermGoesOn() {
        String large = "x".repeat(200_000);
        fillDisk();
        assertThatThrownBy(() -> rig.submit(large))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("full", "Free some space");
        assertThat(rig.term.store().load(CLUSTER).jobs()).isEmpty();
        freeDisk();
        rig.submit(large);
        assertThat(rig.term.lost()).isNotDone();
        reopen();
        assertThat(rig.term.store().content(StoreRig.script(large).hash()))
                .isEqualTo(StoreRig.script(large).bytes());
    }

    @Test
    void onlyTheLeaderChangesARecord() {
        Registry anyone = rig.database.registry();
        Registry leader = rig.term.registry();
        assertThat(anyone.putIfAbsent("kind", "b", ONE)).isTrue();
        assertThat(leader.putIfAbsent("kind", "b", TWO)).isFalse();
        leader.put("kind", "a", ONE);
        leader.put("kind", "a", TWO);
        leader.put("other", "c", ONE);
        assertThat(anyone.list("kind")).containsExactly(entry("a", TWO), entry("b", ONE));
        assertThatThrownBy(() -> anyone.remove("kind", "a"))
                .isInstanceOf(IllegalStateException.class);
        assertThat(leader.remove("kind", "a")).isTrue();
        assertThat(leader.remove("kind", "a")).isFalse();
        assertThat(anyone.get("kind", "a\0")).isEmpty();
    }

    @Test
    void aTermWithAnOldFencingNumberWritesNothingAndIsLost() {
        raiseFencingNumber();
        assertThatThrownBy(() -> rig.submit("late")).hasMessageContaining("taken over");
        assertThatThrownBy(() -> rig.term.registry().put("kind", "late", ONE))
                .hasMessageContaining("taken over");
        assertThat(rig.term.lost()).succeedsWithin(Duration.ofMinutes(1));
        reopen();
        assertThat(rig.state.jobs()).isEmpty();
        assertThat(rig.term.registry().list("kind")).isEmpty();
    }

    @Test
    void stateFromANewerVersionIsRefused() {
        StoreRig.execute(location, "INSERT INTO migration (version) VALUES (999)");
        assertThatThrownBy(() -> Database.open(location)).hasMessageContaining("newer Berth");
    }

    @Test
    void aRestoredBackupReusesNoEpochOrIdAndRunsNothingTwice() throws IOException {
        SchedulerState before = populate();
        Path backup = folder.resolve("backup");
        assertThat(Copies.backup(location, backup, NOW))
                .isEqualTo(new Copies.Summary(NOW, 3, 1, 1));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> Copies.backup(location, backup, NOW))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("exists");
        rig.close();

        location = freshLocation();
        Optional<String> url = Optional.of(location).filter(Database::isUrl);
        Instant later = NOW.plusSeconds(100);
        Copies.restore(
                backup,
                url,
                url.isEmpty() ? Path.of(location) : folder.resolve("local"),
                folder.resolve("aside"),
                later);
        rig = new StoreRig(location);
        assertHoldsAllButJobs(before);
        assertThat(rig.epoch).isGreaterThan(later.toEpochMilli());
        assertThat(rig.state.job(3).orElseThrow().obstacle()).contains(Obstacle.HELD);
        assertThat(rig.submit("new").job()).isEqualTo(1_001_004);

        StepId running = before.job(2).orElseThrow().mainStep();
        assertThat(rig.decide(new Input.AgentConnected(Map.of("a", Set.of(running)))).actions())
                .isEmpty();
        assertThat(rig.state.job(2).orElseThrow().state()).isEqualTo(State.RUNNING);
        assertThat(rig.decide(new Input.AgentConnected(Map.of("a", Set.of()))).actions()).isEmpty();
        assertThat(
                        rig.term
                                .history()
                                .job(2)
                                .orElseThrow()
                                .progress()
                                .outcome()
                                .orElseThrow()
                                .note())
                .contains("backup");
    }
}
