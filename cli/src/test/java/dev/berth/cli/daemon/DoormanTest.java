package dev.berth.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.agent.system.FrameChannel;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.scheduler.job.User;

import jdk.net.ExtendedSocketOptions;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** The test is the forwarder. A command prints as many bytes as its name says. */
@Timeout(60)
final class DoormanTest {
    private static final User ANA = new User(2001, 2001, "ana");
    private static final User BO = new User(2002, 2002, "bo");
    private static final int MEGABYTE = 1 << 20;
    private static final int LIMITS = 16;

    @TempDir Path folder;

    private final Semaphore started = new Semaphore(0);
    private final Semaphore ended = new Semaphore(0);
    private final List<SocketChannel> callers = new ArrayList<>();
    private ServerSocketChannel server;
    private Doorman doorman = doorman(Duration.ofHours(1));

    private Doorman doorman(Duration timeToGreet) {
        return new Doorman(
                true,
                new Doorman.Allowance(3, 10 * MEGABYTE, timeToGreet),
                (_, visit) -> {
                    started.release(Thread.currentThread().isVirtual() ? 0 : 1);
                    ForwardedCaller.serve(
                            visit,
                            true,
                            (caller, words) -> {
                                caller.print("x".repeat(Integer.parseInt(words.getFirst())));
                                return 0;
                            },
                            () -> false);
                });
    }

    @BeforeEach
    void listen() throws IOException {
        server =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(folder.resolve("s")));
    }

    @AfterEach
    void hangUp() throws IOException {
        for (SocketChannel caller : callers) {
            caller.close();
        }
        server.close();
    }

    private FrameChannel connect(User user) throws IOException {
        callers.add(SocketChannel.open(server.getLocalAddress()));
        SocketChannel accepted = server.accept();
        Thread.startVirtualThread(
                () -> {
                    try (accepted) {
                        doorman.admit(user, accepted);
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    } finally {
                        ended.release();
                    }
                });
        return new FrameChannel(callers.getLast());
    }

    private FrameChannel print(User user, int bytes) throws IOException {
        byte[] words = (bytes + "\0").getBytes(StandardCharsets.UTF_8);
        FrameChannel frames = connect(user);
        frames.send(
                'H',
                ByteBuffer.allocate(20).putInt(2).putInt(16, LIMITS).array(),
                new byte[LIMITS * Long.BYTES],
                ByteBuffer.allocate(4).putInt(words.length).array(),
                words,
                "/\0/\0\0/\0host\0".getBytes(StandardCharsets.UTF_8));
        return frames;
    }

    private static String next(FrameChannel frames) throws IOException {
        return StandardCharsets.UTF_8
                .decode(frames.receive(Integer.MAX_VALUE).payload())
                .toString();
    }

    @Test
    void theKernelSaysWhoIsCalling() throws IOException {
        try (SocketChannel socket = SocketChannel.open(server.getLocalAddress())) {
            User user = Doorman.user(socket.getOption(ExtendedSocketOptions.SO_PEERCRED));
            assertThat(Files.readString(Path.of("/proc/self/status")))
                    .contains("Uid:\t" + user.uid() + "\t", "Gid:\t" + user.gid() + "\t");
        }
    }

    @Test
    void aUserHasSoManyCommandsEachOnAThreadThatIsPreempted()
            throws IOException, InterruptedException {
        FrameChannel first = connect(ANA);
        connect(ANA);
        connect(ANA);
        started.acquire(3);
        assertThat(next(connect(ANA))).contains("you have 3 commands running");
        assertThat(next(print(BO, 2))).endsWith("xx");
        first.close();
        ended.acquire(3);
        assertThat(next(print(ANA, 2))).endsWith("xx");
    }

    @Test
    void commandsThatAreNotReadHoldOnlySoMuch() throws IOException, InterruptedException {
        FrameChannel stalled = print(ANA, 6 * MEGABYTE);
        assertThat(callers.getLast().read(ByteBuffer.allocate(1))).isOne();
        assertThat(next(print(ANA, 6 * MEGABYTE))).contains("too much of the daemon's memory");
        assertThat(next(print(BO, 6 * MEGABYTE)).length()).isGreaterThan(6 * MEGABYTE);
        stalled.close();
        ended.acquire(3);
        assertThat(next(print(ANA, 6 * MEGABYTE)).length()).isGreaterThan(6 * MEGABYTE);
    }

    @Test
    void aCallerThatSaysNothingOrNonsenseIsHungUpOn() throws IOException {
        FrameChannel nonsense = connect(ANA);
        nonsense.send('H', new byte[] {0, 0, 0, 2, 0});
        assertThatThrownBy(() -> next(nonsense)).isInstanceOf(EOFException.class);
        doorman = doorman(Duration.ofMillis(1));
        assertThatThrownBy(() -> next(connect(ANA))).isInstanceOf(EOFException.class);
    }
}
