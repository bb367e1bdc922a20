package dev.berth.cli.command;

import dev.berth.placement.view.ClusterView;

import java.util.Optional;

/** Starts and stops the instance that a caller's commands go to. */
public interface Lifecycle {
    /**
     * What an instance is to be started with.
     *
     * @param cluster the hosts to emulate; empty for this machine's own hardware
     * @param configuration the absolute path of the file with the site's choices for that hardware;
     *     empty keeps the last
     * @param forgetCards whether cards that were seen before and are now gone are no longer to be
     *     listed
     */
    record Options(
            Optional<ClusterView> cluster,
            Optional<String> configuration,
            boolean forgetCards,
            boolean system) {
        public static Options on(Optional<ClusterView> cluster) {
            return new Options(cluster, Optional.empty(), false, false);
        }
    }

    /** Whether this command is running in the instance's daemon. */
    boolean isInDaemon();

    /**
     * Starts a personal instance unless one is up, and returns once it takes jobs. It says on
     * standard error what it started.
     *
     * @return whether it had to be started
     * @throws CommandFailure if it cannot start, or is up on other hosts than these
     */
    boolean start(Caller caller, Options options);

    /**
     * Has the instance take up new hosts or choices, by starting its daemon again. Jobs go on, and
     * commands wait meanwhile.
     *
     * @throws CommandFailure if it is down, or if these would exchange real hosts for emulated ones
     */
    void reload(Caller caller, Options options);

    /** Has the daemon exit when this command ends. Running jobs are left as they are. */
    void stop();
}
