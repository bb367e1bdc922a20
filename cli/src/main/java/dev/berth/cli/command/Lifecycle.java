package dev.berth.cli.command;

import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.link.Invitation;

import java.util.List;
import java.util.Optional;
import java.util.Set;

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
            Standing standing) {
        public static Options on(Optional<ClusterView> cluster) {
            return new Options(cluster, Optional.empty(), false, Standing.UNCHANGED);
        }
    }

    /**
     * An instance's place among users and hosts. What is empty stays as it last was.
     *
     * @param system whether it is to serve all of the machine's users
     * @param listen where it takes other hosts, as HOST:PORT; an empty text for nowhere
     * @param database a PostgreSQL URL
     * @param kubeconfig an absolute path or {@link #IN_CLUSTER}; an empty text for no Kubernetes
     * @param nodeSelector which of its nodes; an empty text for all
     */
    record Standing(
            boolean system,
            Optional<String> listen,
            Optional<String> database,
            Optional<Boolean> runsJobs,
            Optional<String> kubeconfig,
            Optional<String> nodeSelector) {
        /** In place of a kubeconfig: the service account of the pod that Berth runs in. */
        public static final String IN_CLUSTER = "in-cluster";

        public static final Standing UNCHANGED = only(false);

        /** One that says nothing else. */
        public static Standing only(boolean system) {
            return new Standing(
                    system,
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }
    }

    /**
     * How a host is to join a cluster.
     *
     * @param cluster has the host to emulate; empty for this machine's own hardware
     */
    record Joining(
            List<String> controllers,
            Invitation invitation,
            Optional<String> name,
            boolean system,
            boolean login,
            Optional<ClusterView> cluster) {}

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

    /** Starts this machine's daemon as part of a cluster, and returns once it is in. */
    void join(Caller caller, Joining joining);

    /**
     * The hosts that stopping this daemon takes away; empty if it takes the whole instance.
     *
     * @throws CommandFailure if the caller may not stop it
     */
    Optional<Set<String>> ownPart();

    /** Has the daemon exit when this command ends. Running jobs are left as they are. */
    void stop();
}
