package dev.berth.protocol.link;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.GreetCall;
import dev.berth.protocol.wire.GreetResult;
import dev.berth.protocol.wire.SiteMessage;

import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a {@link LeaderChannel} on the leader in another process. It greets the leader every so
 * often. When that goes unanswered it tries every controller at once, and gives up the old
 * connection only when another answers, so that a slow leader is not met by a whole cluster's
 * handshakes.
 */
public final class Follower implements AutoCloseable {
    /** What the daemon that follows knows of its cluster. Called from several threads. */
    public interface Member {
        Credentials credentials();

        SiteMessage site();

        /** Where a leader may be. */
        List<String> controllers();

        /**
         * Throws {@link IllegalStateException} with the reason if it cannot be part of such a site.
         */
        void learn(SiteMessage site);

        /** Replaces its credentials, through the leader if need be. */
        void renew(EnrolmentGrpc.EnrolmentBlockingStub leader);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration TIME_TO_ANSWER = Duration.ofMillis(1500);
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(8);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(3);

    /** Attempts at the first pause, which cover a failover. */
    private static final int EAGER_ATTEMPTS = 24;

    private record Connection(String address, ManagedChannel channel, Credentials credentials) {
        EnrolmentGrpc.EnrolmentBlockingStub stub(Duration patience) {
            return EnrolmentGrpc.newBlockingStub(channel).withDeadlineAfter(patience);
        }
    }

    private final LeaderChannel channel;
    private final Member member;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread = Thread.ofVirtual().name("follower").unstarted(this::run);
    private volatile boolean closed;

    public Follower(LeaderChannel channel, Member member) {
        this.channel = channel;
        this.member = member;
        channel.onBreak(wakeUps::release);
        thread.start();
    }

    private void run() {
        Connection current = null;
        try {
            while (!closed) {
                Connection found = find(current);
                if (current != null && !found.equals(current)) {
                    current.channel().shutdownNow();
                }
                current = found;
                LOG.info("Following the controller at {}", found.address());
                channel.use(found.channel());
                follow(found);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            if (current != null) {
                current.channel().shutdownNow();
            }
        }
    }

    /** Returns when the connection is in doubt, or its certificate has been replaced. */
    private void follow(Connection leader) throws InterruptedException {
        try {
            while (!closed) {
                wakeUps.drainPermits();
                long next = greet(leader, TIME_TO_ANSWER);
                if (leader.credentials().isDue(Instant.now()) && renewed(leader)) {
                    return;
                }
                if (wakeUps.tryAcquire(next, TimeUnit.MILLISECONDS)) {
                    Thread.sleep(FIRST_PAUSE.dividedBy(10));
                }
            }
        } catch (RuntimeException failure) {
            String reason = reason(leader.address(), failure);
            if (!closed) {
                LOG.warn("Looking for the leader: {}", reason);
            }
            channel.hold(reason);
        }
    }

    private boolean renewed(Connection leader) {
        try {
            member.renew(leader.stub(TIME_TO_CONNECT));
            return true;
        } catch (RuntimeException failure) {
            LOG.warn("Cannot renew this host's certificate: {}", reason(leader.address(), failure));
            return false;
        }
    }

    /** Returns the milliseconds until the next greeting. */
    private long greet(Connection connection, Duration patience) {
        GreetResult answer =
                connection
                        .stub(patience)
                        .greet(
                                GreetCall.newBuilder()
                                        .setDigest(Credentials.digest(member.site().toByteString()))
                                        .build());
        if (answer.hasSite()) {
            member.learn(answer.getSite());
        }
        return answer.getNextMillis();
    }

    private Connection find(@Nullable Connection old) throws InterruptedException {
        Race race = new Race();
        Set<String> tried = new HashSet<>();
        try {
            if (old != null && old.credentials().equals(member.credentials())) {
                tried.add(old.address());
                race.enter(old.address(), old);
            }
            while (true) {
                member.controllers().stream()
                        .filter(tried::add)
                        .forEach(address -> race.enter(address, null));
                try {
                    return race.winner.get(FIRST_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException | ExecutionException _) {
                    if (!race.reasons.isEmpty()) {
                        channel.hold(String.join("; ", race.reasons.values()));
                    }
                }
            }
        } catch (InterruptedException interruption) {
            if (!race.winner.cancel(false)) {
                race.winner.join().channel().shutdownNow();
            }
            throw interruption;
        }
    }

    private static String reason(String address, RuntimeException failure) {
        return failure instanceof StatusRuntimeException call
                ? Dialler.reason(address, call)
                : String.valueOf(failure.getMessage());
    }

    /** A thread for each controller, until one is answered. */
    private final class Race {
        private final CompletableFuture<Connection> winner = new CompletableFuture<>();
        private final Map<String, String> reasons = new ConcurrentSkipListMap<>();

        void enter(String address, @Nullable Connection open) {
            Thread.startVirtualThread(
                    () -> {
                        for (int attempt = 0; !winner.isDone(); attempt++) {
                            Credentials credentials = member.credentials();
                            attempt(
                                    attempt == 0 && open != null
                                            ? open
                                            : new Connection(
                                                    address,
                                                    Dialler.open(address, credentials),
                                                    credentials));
                            LockSupport.parkNanos(
                                    (attempt < EAGER_ATTEMPTS ? FIRST_PAUSE : LONGEST_PAUSE)
                                            .toNanos());
                        }
                    });
        }

        private void attempt(Connection connection) {
            try {
                var _ = greet(connection, TIME_TO_CONNECT);
                if (winner.complete(connection)) {
                    return;
                }
            } catch (RuntimeException failure) {
                reasons.put(
                        connection.address(),
                        connection.credentials().expires().isBefore(Instant.now())
                                ? "this host's certificate has expired; run `berth join` here again"
                                : reason(connection.address(), failure));
            }
            connection.channel().shutdownNow();
        }
    }

    /** Calls in flight fail, and the channel is left as it is. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
