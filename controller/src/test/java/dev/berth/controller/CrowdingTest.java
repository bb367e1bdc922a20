package dev.berth.controller;

import static dev.berth.controller.FakeAccounts.ANA;
import static dev.berth.controller.FakeAccounts.BO;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;

import dev.berth.controller.users.CallRate;
import dev.berth.placement.answer.Verdict;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Timing;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Whatever Ana does, Bo is served. Her work is held still, so nothing here depends on speed. */
final class CrowdingTest extends ControllerRig {
    private final CountDownLatch thaw = new CountDownLatch(1);
    private final Semaphore stuck = new Semaphore(0);

    CrowdingTest() {
        super(
                described(
                        """
                        hosts: [{name: a, sockets: 1, cores_per_socket: 1, threads_per_core: 1, memory: 1G}]
                        settings: {jobs_per_user: 12, max_jobs: 14, calls_per_second: 5}
                        """));
    }

    private void stickIfAnas(User user) {
        if (user.equals(ANA) && !Thread.currentThread().isVirtual()) {
            stuck.release();
            Uninterruptibles.awaitUninterruptibly(thaw);
        }
    }

    @Override
    Audience audience() {
        return new Audience(
                OWNER.uid(),
                true,
                new FakeAccounts() {
                    @Override
                    public <T> T as(User user, FileWork<T> work) throws IOException {
                        stickIfAnas(user);
                        return work.run();
                    }
                });
    }

    @Override
    Instant readClock() {
        if (Thread.currentThread().getName().equals("search")) {
            stickIfAnas(Identity.caller());
        }
        return now;
    }

    private ControllerClient as(User user) {
        return new ControllerClient(channel, user);
    }

    private static <T> List<CompletableFuture<T>> atOnce(int count, IntFunction<T> call) {
        return IntStream.range(0, count)
                .mapToObj(
                        index ->
                                CompletableFuture.supplyAsync(
                                        () -> call.apply(index), Thread::startVirtualThread))
                .toList();
    }

    @Test
    void aUsersSearchesTakeOnlyTheirOwnThreads() throws InterruptedException {
        JobSpec spec = job("", "-c1", Map.of());
        var anas = atOnce(40, _ -> as(ANA).questions().assess(spec, false));
        assertThat(stuck.tryAcquire(Limits.QUERIES_AT_ONCE, 1, TimeUnit.MINUTES)).isTrue();

        for (int count = 0; count < 10; count++) {
            assertThat(as(BO).questions().assess(spec, false).answer().verdict())
                    .isEqualTo(Verdict.NOW);
        }
        assertThat(stuck.availablePermits()).isZero();
        assertThat(anas).noneMatch(CompletableFuture::isDone);
        thaw.countDown();
        anas.forEach(answer -> assertThat(answer.join().answer().verdict()).isEqualTo(Verdict.NOW));
    }

    @Test
    void aUsersHungLogsHoldUpNoOtherLog() throws InterruptedException {
        var anas = atOnce(10, index -> submit(as(ANA), logged("ana" + index), "true"));
        assertThat(stuck.tryAcquire(4, 1, TimeUnit.MINUTES)).isTrue();

        submit(as(BO), logged("bo"), "true");
        assertThat(folder.resolve("bo")).content().contains("Job submitted");
        assertThat(stuck.availablePermits()).isZero();
        thaw.countDown();
        anas.forEach(CompletableFuture::join);
    }

    private JobSpec logged(String name) {
        return job(name, "-c1", Map.of(JobSpec.Label.EVENT_LOG, folder.resolve(name).toString()));
    }

    @Test
    void aFloodIsSlowedAndThenRefusedForItsUserAlone() {
        var anas = atOnce(200, _ -> as(ANA).isAdministrator());
        // The clock stands still: ten seconds' worth pass, and one second's worth wait.
        assertThat(
                        anas.stream()
                                .filter(
                                        call ->
                                                call.handle((_, failure) -> failure == null)
                                                        .join()))
                .hasSize(55);
        assertThatThrownBy(as(ANA)::isAdministrator)
                .hasMessageContaining("more than 5 requests a second");
        assertThat(as(BO).isAdministrator()).isFalse();
        now = now.plusSeconds(2);
        assertThat(as(ANA).isAdministrator()).isFalse();
    }

    @Test
    void aShellLoopIsNeverSlowedAndAClockSetBackLocksNobodyOut() {
        CallRate rate = new CallRate();
        for (int call = 0; call < 100_000; call++) {
            assertThat(rate.admit(1, 2000, now.plusMillis(call))).hasValue(Duration.ZERO);
        }
        assertThat(rate.admit(1, 2000, now)).hasValue(Duration.ZERO);
    }

    @Test
    void theQueueHasALimitForEachUserAndOneForAll() {
        JobSpec spec = job("", "-c1", Map.of()).withConditions(Conditions.NONE.withHeld(true));
        ByteString script = ByteString.copyFromUtf8("true");
        assertThat(
                        atOnce(30, _ -> as(ANA).submit(spec, script, Map.of())).stream()
                                .map(CompletableFuture::join))
                .filteredOn(ControllerClient.Admission.Accepted.class::isInstance)
                .hasSize(12);
        assertThat(as(ANA).submit(spec, script, Map.of()).toString())
                .contains("a user may have 12 jobs");
        assertThat(as(ANA).cancel(1, OptionalInt.empty(), Signals.KILL)).isTrue();
        submit(as(ANA), spec, "true");
        submit(as(BO), spec, "true");
        submit(as(BO), spec, "true");
        assertThatThrownBy(() -> submit(as(BO), spec, "true")).hasMessageContaining("is 14");
    }

    @Test
    void oneUserCannotFillTheWaitingList() {
        Timing hour =
                new Timing(
                        Duration.ofHours(1),
                        Optional.empty(),
                        Optional.of(now.plus(Duration.ofMinutes(90))));
        List<Reply> replies = new ArrayList<>();
        for (int count = 0; count < 102; count++) {
            now = now.plusMillis(200);
            replies.add(
                    as(ANA).leases()
                            .create(lease("ana" + count, "-c1", Map.of()).withTiming(hour)));
        }
        assertThat(replies)
                .filteredOn(Reply.Refused.class::isInstance)
                .singleElement()
                .asString()
                .contains("100 may wait");
        assertThat(as(BO).leases().create(lease("bo", "-c1", Map.of())))
                .isInstanceOf(Reply.LeaseAccepted.class);
    }

    @Test
    void aCommandLineHasALimit() {
        JobSpec spec =
                job("", "-c1", Map.of())
                        .withProgram(
                                new Program(
                                        List.of("x".repeat(Limits.PAYLOAD_BYTES)),
                                        "",
                                        "",
                                        "/",
                                        0,
                                        Streams.RELAYED,
                                        false));
        assertThatThrownBy(() -> submit(as(ANA), spec, "true"))
                .hasMessageContaining("the length of a command line");
    }
}
