package dev.berth.controller.store;

import static dev.berth.controller.store.StoreRig.NOW;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.scheduler.SchedulerState;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The suite on a server, and how controllers share one. */
@Timeout(120)
final class PostgresStoreTest extends StoreSuite {
    private static Postgres server;

    @BeforeAll
    static void startServer() throws IOException {
        server = new Postgres();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    String freshLocation() throws IOException {
        return server.freshDatabase();
    }

    private void onWritingAStep(String when, String statement) {
        StoreRig.execute(
                location,
                "CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                        + statement
                        + "; RETURN NULL; END $$");
        StoreRig.execute(
                location,
                "CREATE CONSTRAINT TRIGGER fault AFTER INSERT ON step "
                        + when
                        + " FOR EACH ROW EXECUTE FUNCTION fault()");
    }

    @Override
    void fillDisk() {
        onWritingAStep("", "RAISE disk_full");
    }

    @Override
    void freeDisk() {
        StoreRig.execute(location, "DROP TRIGGER fault ON step");
    }

    /** Behind the leader's back, so that only the check in its transactions can stop it. */
    @Override
    void raiseFencingNumber() {
        StoreRig.execute(location, "UPDATE instance SET epoch = epoch + 1");
    }

    private static Term awaitLead(Database database) throws InterruptedException {
        Optional<Term> term = database.tryLead("there:2");
        while (term.isEmpty()) {
            Thread.sleep(50);
            term = database.tryLead("there:2");
        }
        return term.get();
    }

    @Test
    void aLeaderKeepsItsRowUntilItResigns() throws Exception {
        try (Database standby = Database.open(location)) {
            Thread.sleep(LeaderRow.LIFETIME.plusMillis(500));
            assertThat(standby.tryLead("there:2")).isEmpty();
            assertThat(standby.leader()).contains("here:1");
            rig.term.close();
            assertThat(standby.leader()).isEmpty();
            try (Term next = standby.tryLead("there:2").orElseThrow()) {
                assertThat(next.store().beginEpoch()).isEqualTo(2);
            }
            assertThat(rig.term.lost()).isNotDone();
        }
    }

    @Test
    void ofControllersThatOpenAnEmptyDatabaseAtOnceOneLeads() throws Exception {
        String empty = freshLocation();
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<Boolean> controller =
                () -> {
                    together.await();
                    try (Database database = Database.open(empty)) {
                        together.await();
                        Optional<Term> term = database.tryLead("any");
                        together.await();
                        term.ifPresent(Term::close);
                        return term.isPresent();
                    }
                };
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            assertThat(threads.invokeAll(Collections.nCopies(4, controller)))
                    .extracting(Future::resultNow)
                    .containsOnlyOnce(true);
        }
    }

    /**
     * With the server's timeouts off, as they are in effect for a client stopped within a message.
     */
    @Test
    void aLeaderPausedInsideATransactionIsReplacedAndCommitsNothing() throws Exception {
        rig.term.close();
        Dialect dialect = Dialect.of(location);
        LeaderRow neverRenewed = new LeaderRow(dialect);
        long epoch = neverRenewed.take("paused:1").orElseThrow();
        CountDownLatch inside = new CountDownLatch(1);
        CountDownLatch resumed = new CountDownLatch(1);
        CompletableFuture<String> ended = new CompletableFuture<>();
        try (Link link = new Link(dialect, Dialect.Purpose.WORK, neverRenewed.holder())) {
            Writer paused = new Writer(link, epoch, ended::complete);
            CompletableFuture<Integer> write =
                    CompletableFuture.supplyAsync(
                            () ->
                                    paused.transact(
                                            session -> {
                                                session.handle()
                                                        .execute(
                                                                "SET idle_in_transaction_session_timeout"
                                                                    + " = 0");
                                                int rows =
                                                        session.handle()
                                                                .execute(
                                                                        "INSERT INTO registry"
                                                                                + " VALUES ('kind',"
                                                                                + " 'late', '')");
                                                inside.countDown();
                                                Uninterruptibles.awaitUninterruptibly(resumed);
                                                return rows;
                                            }));
            inside.await();
            try (Term next = awaitLead(rig.database)) {
                assertThat(next.store().beginEpoch()).isEqualTo(epoch + 1);
                resumed.countDown();
                assertThatThrownBy(write::join).hasCauseInstanceOf(StoreException.class);
                assertThat(ended).isDone();
                assertThatThrownBy(() -> paused.transact(_ -> 0))
                        .hasMessageContaining("taken over");
                neverRenewed.resign();
                assertThat(rig.database.leader()).contains("there:2");
                assertThat(next.registry().list("kind")).isEmpty();
            } finally {
                resumed.countDown();
            }
        }
    }

    @Test
    void aConnectionLostAtCommitEndsTheTerm() {
        onWritingAStep(
                "INITIALLY DEFERRED",
                "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9)");
        assertThatThrownBy(() -> rig.submit("doubtful"))
                .isInstanceOfSatisfying(
                        StoreException.class,
                        failure -> assertThat(failure.isOutcomeUnknown()).isTrue());
        assertThat(rig.term.lost()).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void connectionsLostWhileIdleAreReplacedUnnoticed() {
        rig.end(rig.submit("before"), 0);
        assertThat(rig.term.history().job(1)).isPresent();
        StoreRig.execute(
                location,
                "DO $$ BEGIN PERFORM pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE"
                    + " datname = current_database() AND application_name LIKE 'berth%'; END $$");
        rig.end(rig.submit("after"), 0);
        assertThat(rig.term.history().job(2)).isPresent();
        assertThat(rig.term.lost()).isNotDone();
    }

    @Test
    void aServerThatGoesAwayEndsTheTermAndIsFoundAgain() throws Exception {
        rig.submit("kept");
        server.stop();
        try {
            assertThatThrownBy(() -> rig.submit("refused"))
                    .hasMessageContaining("cannot be reached");
            assertThat(rig.term.lost()).succeedsWithin(Duration.ofMinutes(1));
            assertThat(rig.database.tryLead("here:1")).isEmpty();
            assertThat(rig.database.trouble().orElseThrow())
                    .contains("cannot be reached", "127.0.0.1:" + server.port());
        } finally {
            server.start();
        }
        try (Term next = awaitLead(rig.database)) {
            assertThat(next.store().load(StoreRig.CLUSTER).jobs())
                    .extracting(job -> job.spec().name())
                    .containsExactly("kept");
            assertThat(rig.database.trouble()).isEmpty();
        }
    }

    @Test
    void aWrongAddressIsExplainedWithoutThePassword() throws IOException {
        Map.of(
                        location.replace("s3cret", "s3cret!"),
                        "refused the user or the password",
                        location + "x",
                        "does not exist",
                        location + "?sslmode=require",
                        "does not support SSL",
                        server.freshDatabase("-E", "LATIN1", "-T", "template0"),
                        "its encoding is LATIN1")
                .forEach(
                        (url, words) ->
                                assertThatThrownBy(() -> Database.open(url))
                                        .isInstanceOf(StoreException.class)
                                        .hasMessageContaining(words)
                                        .extracting(Throwables::getStackTraceAsString)
                                        .asString()
                                        .doesNotContain("s3cret"));
        assertThat(rig.database.describe()).doesNotContain("s3cret");
    }

    @Test
    void aMoveCarriesEverythingButOnlyToAnEmptyDatabase() throws IOException {
        String used = location;
        Path file = folder.resolve("state.db");
        location = file.toString();
        reopen();
        SchedulerState before = populate();
        for (int record = 0; record < 250; record++) {
            rig.term.registry().put("many", "n" + record, StoreRig.ENVIRONMENT.bytes());
        }
        rig.close();
        assertThatThrownBy(() -> Copies.move(file, used, NOW))
                .hasMessageContaining("holds an instance's state already");
        location = freshLocation();
        assertThat(Copies.move(file, location, NOW)).isEqualTo(new Copies.Summary(NOW, 3, 1, 1));
        rig = new StoreRig(location);
        assertHolds(before);
        assertThat(rig.epoch).isEqualTo(2);
        assertThat(rig.term.registry().list("many")).hasSize(250);
    }
}
