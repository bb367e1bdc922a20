package dev.berth.cli.command;

import com.google.protobuf.ByteString;

import dev.berth.scheduler.job.Setup;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** A caller's streams and signals, lent to a job. Thread-safe. */
public interface Foreground {
    /** What the caller reads from or writes to. The order is the forwarder's. */
    enum Channel {
        INPUT,
        OUTPUT,
        ERROR,
        OUTPUT_FILE,
        ERROR_FILE
    }

    /** Bytes of input and where they start; none at its end. */
    record Chunk(long offset, ByteString bytes) {}

    /** Whether a person is typing the input. */
    boolean isInteractive();

    /** The size of the terminal at the last signal, such as SIGWINCH, or else at the start. */
    Setup.TerminalSize window();

    /**
     * Whether keys reach {@link #read} as they are typed, Ctrl-C included. The caller's exit undoes
     * this.
     */
    void setRaw(boolean raw);

    /**
     * From now on, signals go to the handler instead of ending the caller. If the caller dies all
     * the same, the handler gets a hang-up, and the command goes on so that it can clean up.
     */
    void catchSignals(IntConsumer handler);

    /**
     * Points a channel at a file.
     *
     * @throws IOException whose message is the system's reason alone
     */
    void open(Channel channel, String path, boolean append) throws IOException;

    /**
     * Waits for input. Empty if the caller has gone. After a resumption, the last chunk comes
     * again.
     */
    Optional<Chunk> read();

    /**
     * Writes the bytes, and in the same step says how to go on if the daemon is lost after them.
     *
     * @param resumption the command line that the caller then runs in the next daemon
     */
    void write(Channel channel, ByteString bytes, List<String> resumption);

    default void resumeWith(List<String> resumption) {
        write(Channel.OUTPUT, ByteString.EMPTY, resumption);
    }
}
