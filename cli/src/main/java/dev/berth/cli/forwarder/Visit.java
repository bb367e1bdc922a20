package dev.berth.cli.forwarder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.agent.system.FrameChannel;
import dev.berth.cli.command.ExitStatus;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;

/** One forwarder's connection, with the limits on it. */
public final class Visit {
    private static final byte[] TO_STANDARD_ERROR = {2, 0, 0, 0, 0};

    private final FrameChannel frames;
    private final Duration timeToGreet;
    private final IntPredicate hasRoom;

    /** {@code hasRoom} says whether a frame of so many bytes may be held. */
    public Visit(SocketChannel socket, Duration timeToGreet, IntPredicate hasRoom) {
        frames = new FrameChannel(socket);
        this.timeToGreet = timeToGreet;
        this.hasRoom = hasRoom;
    }

    /** The first frame. A caller that is too slow with it is hung up on. */
    FrameChannel.Frame greeting() throws IOException {
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        var _ =
                inTime.completeOnTimeout(false, timeToGreet.toMillis(), TimeUnit.MILLISECONDS)
                        .thenAccept(
                                greeted -> {
                                    if (!greeted) {
                                        frames.close();
                                    }
                                });
        try {
            return receive(Hello.MAX_BYTES);
        } finally {
            inTime.complete(true);
        }
    }

    FrameChannel.Frame receive(int limit) throws IOException {
        return frames.receive(limit, this::makeRoom);
    }

    void send(char type, byte[]... parts) throws IOException {
        int size = 0;
        for (byte[] part : parts) {
            size += part.length;
        }
        makeRoom(size);
        frames.send(type, parts);
    }

    private void makeRoom(int bytes) throws IOException {
        if (!hasRoom.test(bytes)) {
            turnAway(
                    "your commands on this host hold too much of the daemon's memory; end those"
                            + " that are stopped, or ask for less");
            throw new IOException("past the user's allowance");
        }
    }

    /** Has the forwarder print this and fail. */
    public void turnAway(String why) throws IOException {
        try (frames) {
            frames.send('W', TO_STANDARD_ERROR, ("berth: error: " + why + "\n").getBytes(UTF_8));
            frames.send('X', new byte[] {ExitStatus.FAILURE, 0});
        }
    }

    void hangUp() {
        frames.close();
    }
}
