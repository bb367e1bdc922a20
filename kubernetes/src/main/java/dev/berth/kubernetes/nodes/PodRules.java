package dev.berth.kubernetes.nodes;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a pod may go, apart from its size and its claims. */
public final class PodRules {
    private static final String OS = "kubernetes.io/os";
    private static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

    private PodRules() {}

    /** What the pod asks of a scheduler that Berth does not do, and what to do about it. */
    public static Optional<String> unsupported(Pod pod) {
        List<String> features = UnsupportedFeatures.of(pod);
        return features.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "Berth does not honour "
                                + String.join("; nor ", features)
                                + ". Change the pod, or leave it to the default scheduler");
    }

    /**
     * What rules the node out for such a pod, in words that are equal for like nodes. A node that
     * is only out of service, such as a cordoned one, is not ruled out: its host has an outage.
     */
    public static Optional<String> exclusion(PodSpec spec, Node node) {
        Map<String, String> labels = node.getMetadata().getLabels();
        if (!labels.entrySet().containsAll(spec.getNodeSelector().entrySet())) {
            return Optional.of("its nodeSelector");
        }
        Affinity affinity = spec.getAffinity();
        if (affinity != null && affinity.getNodeAffinity() != null) {
            NodeSelector required =
                    affinity.getNodeAffinity().getRequiredDuringSchedulingIgnoredDuringExecution();
            if (required != null && !admits(required, node)) {
                return Optional.of("its node affinity");
            }
        }
        if (spec.getOs() != null
                && !labels.getOrDefault(OS, "linux").equals(spec.getOs().getName())) {
            return Optional.of("its operating system, " + spec.getOs().getName());
        }
        return Taints.forbidding(node, spec.getTolerations())
                .map(
                        taint ->
                                "the taint "
                                        + Taints.print(
                                                taint.getKey(),
                                                taint.getValue(),
                                                taint.getEffect()));
    }

    public static boolean admits(NodeSelector selector, Node node) {
        for (NodeSelectorTerm term : selector.getNodeSelectorTerms()) {
            if (Selectors.matches(term, node)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the running pod's required anti-affinity forbids the candidate on that node. */
    public static boolean repels(Pod running, Node itsNode, Pod candidate, Node node) {
        Affinity affinity = running.getSpec().getAffinity();
        if (affinity == null || affinity.getPodAntiAffinity() == null) {
            return false;
        }
        for (PodAffinityTerm term :
                affinity.getPodAntiAffinity().getRequiredDuringSchedulingIgnoredDuringExecution()) {
            String domain = itsNode.getMetadata().getLabels().get(term.getTopologyKey());
            if (domain != null
                    && domain.equals(node.getMetadata().getLabels().get(term.getTopologyKey()))
                    && term.getLabelSelector() != null
                    && Selectors.matches(
                            term.getLabelSelector(), candidate.getMetadata().getLabels())
                    && reaches(term, running, candidate.getMetadata().getNamespace())) {
                return true;
            }
        }
        return false;
    }

    /** Berth may not read namespaces, so it takes any label of theirs but the name to match. */
    private static boolean reaches(PodAffinityTerm term, Pod owner, String namespace) {
        if (term.getNamespaces().contains(namespace)) {
            return true;
        }
        if (term.getNamespaceSelector() != null) {
            return Selectors.couldMatch(
                    term.getNamespaceSelector(),
                    Map.of(NAMESPACE_NAME, namespace),
                    NAMESPACE_NAME::equals);
        }
        return term.getNamespaces().isEmpty()
                && namespace.equals(owner.getMetadata().getNamespace());
    }
}
