package dev.berth.cli.command;

import dev.berth.scheduler.job.Exit;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A process that the caller runs as its own child, with its streams and terminal. It outlives the
 * daemon, so a resumed command finds it again. Thread-safe.
 */
public interface Child {
    /**
     * Starts the program, which is looked for on the given environment's PATH. The command must
     * have {@linkplain Foreground#catchSignals caught signals}, since those from the terminal reach
     * both. A caller has one child in its life, and a later call does nothing.
     *
     * @throws IOException whose message is the system's reason alone
     */
    void start(List<String> arguments, Map<String, String> environment, String directory)
            throws IOException;

    /** Does nothing unless it is running, or for 0. */
    void signal(int signal);

    /** How it ended; empty if the caller has gone first. */
    CompletableFuture<Optional<Exit>> onExit();
}
