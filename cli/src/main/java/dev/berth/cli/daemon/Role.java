package dev.berth.cli.daemon;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;

import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.forwarder.OwnAddress;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/**
 * What a state folder's daemon is, kept from one start to the next.
 *
 * @param multiUser whether it serves all of the machine's users
 * @param listen where it takes other hosts, as HOST:PORT; empty for nowhere
 * @param runsJobs false on a login host, and on a controller that keeps its hardware to itself
 * @param name a joined host's name in the cluster
 * @param joinedAt the addresses that a host joined by, which may be the only ones that work from it
 */
record Role(
        boolean multiUser,
        String listen,
        boolean runsJobs,
        String name,
        List<String> joinedAt,
        KubernetesChoice kubernetes) {
    static final Role PERSONAL = new Role(false, "", true, "", List.of(), KubernetesChoice.NONE);

    private static final Set<String> EVERY_INTERFACE = Set.of("0.0.0.0", "::");

    static Role read(StateFolder home) throws IOException {
        if (Files.notExists(home.role())) {
            return PERSONAL;
        }
        Properties stored = new Properties();
        stored.load(new StringReader(Files.readString(home.role())));
        return new Role(
                Boolean.parseBoolean(stored.getProperty("system")),
                stored.getProperty("listen", ""),
                Boolean.parseBoolean(stored.getProperty("jobs", "true")),
                stored.getProperty("name", ""),
                Splitter.on(',').omitEmptyStrings().splitToList(stored.getProperty("joined", "")),
                new KubernetesChoice(
                        stored.getProperty("kubeconfig", ""), stored.getProperty("nodes", "")));
    }

    void write(StateFolder home) throws IOException {
        StateFolder.replace(
                home.role(),
                "system="
                        + multiUser
                        + "\nlisten="
                        + listen
                        + "\njobs="
                        + runsJobs
                        + "\nname="
                        + name
                        + "\njoined="
                        + String.join(",", joinedAt)
                        + "\nkubeconfig="
                        + escaped(kubernetes.kubeconfig())
                        + "\nnodes="
                        + escaped(kubernetes.nodeSelector())
                        + "\n");
    }

    private static String escaped(String value) {
        return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    }

    /** What is not said stays as it was. */
    Role with(Lifecycle.Standing standing) {
        return new Role(
                multiUser || standing.system(),
                standing.listen().orElse(listen),
                standing.runsJobs().orElse(runsJobs),
                name,
                joinedAt,
                kubernetes.with(standing));
    }

    /** Where other hosts reach it; empty if it does not listen. */
    String address() {
        return listen.isEmpty() ? "" : reachable(listen);
    }

    static String reachable(String listen) {
        HostAndPort parts = HostAndPort.fromString(listen);
        return EVERY_INTERFACE.contains(parts.getHost())
                ? HostAndPort.fromParts(OwnAddress.get(), parts.getPort()).toString()
                : listen;
    }
}
