package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;

import dev.berth.controller.store.Database;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.PolicyListing;
import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Leases and policy through the services and across restarts. */
final class LeaseAndPolicyTest extends ControllerRig {
    private static final Project LAB =
            new Project(
                    "lab",
                    Set.of("owner"),
                    Set.of("owner"),
                    false,
                    Set.of(),
                    new Project.Quota(0, 8, 0, 0),
                    3,
                    Set.of());
    private static final Quality HIGH = new Quality("high", 60, false, Optional.empty());

    LeaseAndPolicyTest() {
        super(described("hosts: [{name: a, sockets: 1, cores_per_socket: 2, memory: 8G}]"));
    }

    private Optional<Reply.Refused> define(List<Project> projects, List<Quality> qualities) {
        return client.policy().set(new Input.SetPolicy(projects, qualities, List.of(), List.of()));
    }

    private List<Lease> leases() {
        return client.leases().current();
    }

    @Test
    void aRestartKeepsLeasesTheirJobsAndTheWaitingList() throws Exception {
        book(lease("first", "-c2", Map.of()));
        book(lease("second", "-c2", Map.of()));
        book(lease("third", "-c2", Map.of()));
        StepId inside = submit(job("inside", "-c2", Map.of(JobSpec.Label.LEASE, "first")));
        List<Lease> before = leases();
        assertThat(before)
                .extracting(Lease::phase)
                .containsExactly(Lease.Phase.ACTIVE, Lease.Phase.WAITING, Lease.Phase.WAITING);

        restart();
        assertThat(leases()).isEqualTo(before);
        assertThat(client.job(inside.job()).orElseThrow().state()).isEqualTo(State.RUNNING);
        client.leases().release("first", true);
        assertThat(leases())
                .extracting(Lease::phase)
                .containsExactly(Lease.Phase.ACTIVE, Lease.Phase.WAITING);
    }

    @Test
    void anEndedLeaseStaysInHistoryAndFreesItsNameButNotItsId() throws Exception {
        book(lease("mine", "-c1", Map.of()));
        client.leases().renew("mine", Duration.ofHours(2));
        now = now.plusSeconds(4000);
        client.leases().release("mine", false);
        restart();

        assertThat(leases()).isEmpty();
        assertThat(book(lease("mine", "-c1", Map.of())).id()).isEqualTo(2);
        assertThat(client.leases().list(Optional.of(now)).leases())
                .extracting(lease -> lease.slot().orElseThrow().length().toSeconds())
                .containsExactly(4000L, 3600L);
        assertThat(client.leases().list(Optional.of(now.plusMillis(1))).leases())
                .extracting(Lease::id)
                .containsExactly(2L);
    }

    @Test
    void aLeaseOnAHostThatHasLeftTheClusterLoadsAndCanBeReleased() throws Exception {
        book(lease("mine", "-c2", Map.of()));
        cluster = described("hosts: [{name: b, sockets: 1, cores_per_socket: 2, memory: 8G}]");
        restart();
        assertThat(client.job(submit(job("other", "-c2", Map.of())).job()).orElseThrow().state())
                .isEqualTo(State.RUNNING);
        assertThat(client.leases().release("mine", false)).isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void aRestartKeepsProjectsQualitiesAndCharges() throws Exception {
        assertThat(define(List.of(LAB, Project.open("gone")), List.of(HIGH, Quality.plain("gone"))))
                .isEmpty();
        assertThat(
                        client.policy()
                                .set(
                                        new Input.SetPolicy(
                                                List.of(),
                                                List.of(),
                                                List.of("gone"),
                                                List.of("gone"))))
                .isEmpty();
        StepId ended = submit(job("ended", "-c1", Map.of()));
        submit(job("running", "-c1", Map.of()));
        now = now.plusSeconds(100);
        assertThat(client.free(ended.job())).isTrue();
        assertThat(client.free(ended.job())).isFalse();
        PolicyListing before = client.policy().show();

        restart();
        assertThat(client.policy().show()).isEqualTo(before);
        assertThat(before.projects()).containsExactly(LAB);
        assertThat(before.qualities()).containsExactly(HIGH);
        assertThat(before.standings())
                .containsExactly(new FairShare.Standing(new Account("lab", "owner"), 200, 0.5));
    }

    @Test
    void slotsPlansAndPrioritiesAreAnswered() {
        define(List.of(), List.of(HIGH));
        LeaseSpec spec = lease("mine", "-c2", Map.of());
        SlotSearch.Result free = client.leases().slots(spec, 3);
        Slot slot = book(spec).slot().orElseThrow();
        assertThat(free.slots()).containsExactly(slot);

        SlotSearch.Result busy = client.leases().slots(lease("", "-c2", Map.of()), 3);
        assertThat(busy.obstacle().orElseThrow().holders())
                .extracting(Claim::holder)
                .containsExactly(new Holder.OfLease("mine"));
        assertThat(busy.later().orElseThrow().start()).isEqualTo(slot.end().plus(Claim.CLEARING));

        long waiting = submit(job("waits", "-c1", Map.of(JobSpec.Label.QOS, "high"))).job();
        assertThat(client.policy().plans())
                .extracting(Claim::start)
                .containsExactly(slot.end().plus(Claim.CLEARING));
        assertThat(client.policy().priorities(Set.of()))
                .containsOnlyKeys(waiting)
                .isEqualTo(client.policy().priorities(Set.of(waiting, 99L)));
        assertThat(client.policy().priorities(Set.of()).get(waiting).quality()).isEqualTo(60);
        assertThat(client.leases().create(spec))
                .isEqualTo(new Reply.Refused(Refusal.NAME_IN_USE, "there is already a lease mine"));
    }

    @Test
    void namesArePlainAndShort() {
        for (String name :
                List.of("", "-x", "..", "a b", "a,b", "a/b", "a\n", "é", "=1", "x".repeat(65))) {
            String why = name.length() > 64 ? "is 64" : "use letters, digits";
            assertThatThrownBy(() -> book(lease(name, "-c1", Map.of()))).hasMessageContaining(why);
            assertThatThrownBy(() -> define(List.of(Project.open(name)), List.of()))
                    .hasMessageContaining(why);
            assertThatThrownBy(() -> define(List.of(), List.of(Quality.plain(name))))
                    .hasMessageContaining(why);
        }
        assertThat(count("lease") + count("project") + count("quality")).isZero();
    }

    @Test
    void onlyTheOwnerIsServed() {
        ControllerClient stranger = new ControllerClient(channel, new User(1001, 1000, "owner"));
        assertThatThrownBy(() -> stranger.leases().create(lease("mine", "-c1", Map.of())))
                .hasMessageContaining("only its owner");
        assertThatThrownBy(() -> stranger.policy().show()).hasMessageContaining("only its owner");
    }

    @Test
    void aDatabaseOfTheFirstFormatOpensWithItsJobs() throws Exception {
        Job running = client.job(submit(job("old", "-c1", Map.of())).job()).orElseThrow();
        stop();
        Files.delete(file());
        String script =
                Resources.toString(
                        Resources.getResource(Database.class, "migration-1.sql"),
                        StandardCharsets.UTF_8);
        database()
                .useHandle(
                        handle -> {
                            handle.createScript(script).executeAsSeparateStatements();
                            handle.execute("CREATE TABLE migration (version INTEGER PRIMARY KEY)");
                            handle.execute("INSERT INTO migration VALUES (1)");
                            handle.execute(
                                    "INSERT INTO job VALUES (1, 1000, 'owner', 'old', NULL, '', '',"
                                            + " ?)",
                                    (Object) JobWire.encode(running).toByteArray());
                        });

        start();
        assertThat(client.job(1)).contains(running);
        assertThat(book(lease("new", "-c1", Map.of())).phase()).isEqualTo(Lease.Phase.ACTIVE);
    }
}
