package dev.berth.cli.forwarder;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;

import dev.berth.agent.system.FrameChannel;
import dev.berth.cli.command.Child;
import dev.berth.cli.command.Foreground;
import dev.berth.formats.inventory.Source;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Signals;

import org.jspecify.annotations.Nullable;

import java.io.EOFException;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;

/**
 * The frames between one command and its forwarder, after the hello. {@code client.c} describes
 * each.
 */
final class Connection implements Foreground, Child {
    /** The most that a command reads at once is a cluster file. */
    private static final int MAX_FRAME = Source.MAX_BYTES + 1024;

    /** Of the other frames, a chunk of input is the largest. */
    private static final int MAX_OTHER_FRAME = 65 << 10;

    private static final int MAX_UNREAD_INPUT = 4;

    private final Visit visit;
    private final boolean interactive;
    private final Thread command = Thread.currentThread();

    // An empty element says that the caller has gone.
    private final BlockingQueue<Optional<ByteBuffer>> answers = new LinkedBlockingQueue<>();
    private final BlockingQueue<Optional<Chunk>> input = new LinkedBlockingQueue<>();

    private final CompletableFuture<Optional<Exit>> childExit = new CompletableFuture<>();
    private final ReentrantLock asking = new ReentrantLock();
    private volatile @Nullable IntConsumer signalHandler;
    private volatile boolean finished;
    private volatile Setup.TerminalSize window;

    /**
     * Made on the command's thread, which is interrupted if the caller dies without catching
     * signals.
     */
    Connection(Visit visit, boolean interactive, Setup.TerminalSize window) {
        this.visit = visit;
        this.window = window;
        this.interactive = interactive;
    }

    /** Takes the forwarder's frames until it has gone. */
    void listen() {
        try {
            while (true) {
                FrameChannel.Frame frame = visit.receive(MAX_FRAME);
                ByteBuffer payload = frame.payload();
                if (frame.type() == 'R'
                        ? !asking.isLocked() || !answers.isEmpty()
                        : payload.remaining() > MAX_OTHER_FRAME
                                || input.size() > MAX_UNREAD_INPUT) {
                    throw new IOException("a frame that nobody asked for");
                }
                switch (frame.type()) {
                    case 'R' -> answers.add(Optional.of(payload));
                    case 'I' ->
                            input.add(
                                    Optional.of(
                                            new Chunk(
                                                    payload.getLong(),
                                                    ByteString.copyFrom(payload))));
                    case 'S' -> {
                        int signal = payload.get();
                        window = Hello.window(payload);
                        deliver(signal);
                    }
                    case 'E' ->
                            childExit.complete(
                                    Optional.of(
                                            new Exit(
                                                    Byte.toUnsignedInt(payload.get()),
                                                    payload.get())));
                    default -> throw new IOException("unknown frame");
                }
            }
        } catch (IOException | BufferUnderflowException _) {
            visit.hangUp();
            answers.add(Optional.empty());
            input.add(Optional.empty());
            childExit.complete(Optional.empty());
            if (!finished && !deliver(Signals.HANG_UP)) {
                command.interrupt();
            }
        }
    }

    private boolean deliver(int signal) {
        IntConsumer handler = signalHandler;
        if (handler != null) {
            handler.accept(signal);
        }
        return handler != null;
    }

    /** Sends the last frame. */
    void finish(char type, byte[] payload) {
        finished = true;
        send(type, payload);
    }

    private void send(char type, byte[]... parts) {
        try {
            visit.send(type, parts);
        } catch (IOException _) {
            // The caller has gone, which the listening thread deals with.
        }
    }

    /** Sends a request, and returns the bytes of its answer. */
    byte[] ask(char type, ByteBuffer numbers, String path) throws IOException {
        asking.lock();
        try {
            visit.send(
                    type,
                    FrameChannel.remainder(numbers.flip()),
                    NativeText.encode(path).toByteArray());
            ByteBuffer answer =
                    Uninterruptibles.takeUninterruptibly(answers)
                            .orElseThrow(() -> new EOFException("the caller has gone"));
            if (answer.get() != 0) {
                throw new IOException(
                        ByteString.copyFrom(answer.rewind(), answer.limit() - 1).toStringUtf8());
            }
            return FrameChannel.remainder(answer);
        } finally {
            asking.unlock();
        }
    }

    @Override
    public boolean isInteractive() {
        return interactive;
    }

    @Override
    public Setup.TerminalSize window() {
        return window;
    }

    @Override
    public void setRaw(boolean raw) {
        send('T', new byte[] {(byte) (raw ? 1 : 0)});
    }

    @Override
    public void start(List<String> arguments, Map<String, String> environment, String directory)
            throws IOException {
        List<String> words =
                new ArrayList<>(List.of(directory, Integer.toString(arguments.size())));
        words.addAll(arguments);
        words.addAll(NativeText.entries(environment));
        // The forwarder learns of the child's end from a signal.
        send('C');
        byte[] order = NativeText.encodeAll(words).toByteArray();
        ask('P', ByteBuffer.allocate(order.length).put(order), "");
    }

    @Override
    public void signal(int signal) {
        send('K', new byte[] {(byte) signal});
    }

    @Override
    public CompletableFuture<Optional<Exit>> onExit() {
        send('E');
        return childExit;
    }

    @Override
    public void catchSignals(IntConsumer handler) {
        signalHandler = handler;
        send('C');
    }

    @Override
    public void open(Channel channel, String path, boolean append) throws IOException {
        ask('O', ByteBuffer.allocate(2).put(number(channel)).put((byte) (append ? 1 : 0)), path);
    }

    @Override
    public Optional<Chunk> read() {
        send('I');
        return Uninterruptibles.takeUninterruptibly(input);
    }

    @Override
    public void write(Channel channel, ByteString bytes, List<String> resumption) {
        byte[] words = NativeText.encodeAll(resumption).toByteArray();
        send(
                'W',
                ByteBuffer.allocate(5).put(number(channel)).putInt(words.length).array(),
                words,
                bytes.toByteArray());
    }

    private static byte number(Channel channel) {
        return switch (channel) {
            case INPUT -> 0;
            case OUTPUT -> 1;
            case ERROR -> 2;
            case OUTPUT_FILE -> 3;
            case ERROR_FILE -> 4;
        };
    }
}
