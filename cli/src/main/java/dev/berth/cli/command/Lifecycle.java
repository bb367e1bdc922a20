package dev.berth.cli.command;

import dev.berth.placement.view.ClusterView;

import java.util.Optional;

/** Starts and stops the instance that a caller's commands go to. */
public interface Lifecycle {
    /** Whether this command is running in the instance's daemon. */
    boolean isInDaemon();

    /**
     * Starts a personal instance unless one is up, and returns once it takes jobs. It says on
     * standard error what it started.
     *
     * @param cluster the hosts to emulate; empty for this machine's own hardware
     * @return whether it had to be started
     * @throws CommandFailure if it cannot start, or is up on other hosts than these
     */
    boolean start(Caller caller, Optional<ClusterView> cluster);

    /** Has the daemon exit when this command ends. Running jobs are left as they are. */
    void stop();
}
