package dev.berth.kubernetes;

import dev.berth.kubernetes.nodes.PodRules;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;

import java.util.IdentityHashMap;
import java.util.Optional;

/** What keeps a pod off a node: its own rules, and those of the pods that run at one moment. */
final class Neighbours {
    private final IdentityHashMap<Pod, Node> repelling = new IdentityHashMap<>();

    Neighbours(Mirror mirror) {
        for (Pod pod : mirror.repellingPods()) {
            mirror.nodes.get(Pods.node(pod)).ifPresent(node -> repelling.put(pod, node));
        }
    }

    boolean repelAny() {
        return !repelling.isEmpty();
    }

    Optional<String> exclusion(Pod pod, Node node) {
        return PodRules.exclusion(pod.getSpec(), node)
                .or(
                        () ->
                                repelling.entrySet().stream()
                                        .filter(
                                                other ->
                                                        PodRules.repels(
                                                                other.getKey(),
                                                                other.getValue(),
                                                                pod,
                                                                node))
                                        .findAny()
                                        .map(_ -> "another pod's anti-affinity"));
    }
}
