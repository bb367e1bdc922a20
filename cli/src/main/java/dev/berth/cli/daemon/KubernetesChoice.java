package dev.berth.cli.daemon;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.Lifecycle;
import dev.berth.controller.Platform;
import dev.berth.formats.BadInputException;
import dev.berth.kubernetes.Bridge;
import dev.berth.kubernetes.Target;
import dev.berth.scheduler.Nodes;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The Kubernetes cluster that an instance was told to use. Without one, none of its client's
 * classes are loaded.
 *
 * @param kubeconfig an absolute path, {@link Lifecycle.Standing#IN_CLUSTER}, or empty for none
 * @param nodeSelector empty for all nodes
 */
record KubernetesChoice(String kubeconfig, String nodeSelector) {
    static final KubernetesChoice NONE = new KubernetesChoice("", "");

    /** What is not said stays as it was, but a selector goes when the cluster does. */
    KubernetesChoice with(Lifecycle.Standing standing) {
        String file = standing.kubeconfig().orElse(kubeconfig);
        if (!file.isEmpty()) {
            return new KubernetesChoice(file, standing.nodeSelector().orElse(nodeSelector));
        }
        if (!standing.nodeSelector().orElse("").isEmpty()) {
            throw new BadInputException(
                    "--node-selector picks Kubernetes nodes, so it needs --kubeconfig=FILE");
        }
        return NONE;
    }

    Optional<Platform> platform() {
        return kubeconfig.isEmpty() ? Optional.empty() : Optional.of(Bridge.of(target()));
    }

    /** Throws, in the user's words, unless the cluster can be used now. */
    void require() {
        if (!kubeconfig.isEmpty()) {
            try {
                var _ = target().check();
            } catch (IOException failure) {
                throw new CommandFailure(String.valueOf(failure.getMessage()));
            }
        }
    }

    /** Sentences for whoever started the daemon, which goes on whatever they say. */
    List<String> notes() {
        if (kubeconfig.isEmpty()) {
            return List.of();
        }
        try {
            return List.of(
                    "found "
                            + target().check()
                            + ", for partition "
                            + Nodes.PARTITION
                            + ". Berth chooses a pod's node and devices there, and cannot choose"
                            + " its cores");
        } catch (IOException failure) {
            return List.of(
                    "warning: " + failure.getMessage(),
                    "Berth will keep trying; `berth reload --kubeconfig=none` stops that");
        } catch (BadInputException failure) {
            return List.of(
                    "warning: " + failure.getMessage(),
                    "Kubernetes is not used until `berth reload --kubeconfig=FILE`");
        }
    }

    private Target target() {
        return new Target(
                Path.of(kubeconfig.equals(Lifecycle.Standing.IN_CLUSTER) ? "" : kubeconfig),
                nodeSelector);
    }
}
