package dev.berth.kubernetes;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;

import dev.berth.formats.answer.Words;
import dev.berth.kubernetes.claims.ClaimRequests;
import dev.berth.kubernetes.claims.Wanted;
import dev.berth.kubernetes.nodes.NodeHost;
import dev.berth.kubernetes.nodes.PodRules;
import dev.berth.kubernetes.nodes.PodSizes;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.scheduler.Nodes;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Turns pods into requests, against the cluster as it is at one moment. For one thread. */
final class PodReader {
    private static final Clause ON_KUBERNETES =
            names(Names.Selector.PARTITIONS, List.of(Nodes.PARTITION));

    /** What a pod comes to. */
    sealed interface Reading {}

    /** It cannot be queued, for this reason. */
    record Unmet(String reason) implements Reading {}

    /**
     * @param own the claims whose devices are to be chosen
     * @param shared those that have their devices already
     * @param ruledOut for each node that it may not use, what forbids it
     */
    record Ready(
            Request request,
            List<ResourceClaim> own,
            List<ResourceClaim> shared,
            Map<String, String> ruledOut)
            implements Reading {
        /** Sentences to follow the allocator's explanation, which knows only of an exclusion. */
        String note() {
            Map<String, List<String>> byCause = new TreeMap<>();
            ruledOut.forEach(
                    (node, cause) ->
                            byCause.computeIfAbsent(cause, _ -> new ArrayList<>()).add(node));
            StringBuilder note = new StringBuilder();
            byCause.forEach(
                    (cause, nodes) ->
                            note.append(' ')
                                    .append(Words.hosts(nodes))
                                    .append(nodes.size() == 1 ? " is" : " are")
                                    .append(" ruled out by ")
                                    .append(cause)
                                    .append('.'));
            return note.toString();
        }
    }

    private final Mirror mirror;
    private final NodeBook.Stock stock;
    private final Map<String, DeviceClass> classes;
    private final Neighbours neighbours;

    // Pods come in droves that are alike, and each of these costs a look at every node.
    private final Map<List<?>, Map<String, String>> exclusions = new HashMap<>();
    private final Map<List<?>, Wanted> wishes = new HashMap<>();

    PodReader(Mirror mirror, NodeBook.Stock stock) {
        this.mirror = mirror;
        this.stock = stock;
        classes = mirror.classesByName();
        neighbours = new Neighbours(mirror);
    }

    Reading read(Pod pod) {
        return PodRules.unsupported(pod)
                .map(PodReader::sentence)
                .or(() -> missingClaim(pod))
                .<Reading>map(Unmet::new)
                .orElseGet(() -> request(pod));
    }

    private Optional<String> missingClaim(Pod pod) {
        for (PodResourceClaim entry : pod.getSpec().getResourceClaims()) {
            Optional<String> name = Pods.claimName(pod, entry);
            Optional<ResourceClaim> claim =
                    name.flatMap(
                            known ->
                                    mirror.claims.get(
                                            Cache.namespaceKeyFunc(
                                                    pod.getMetadata().getNamespace(), known)));
            if (name.isEmpty()) {
                return Optional.of(
                        "Kubernetes has not yet made a claim from template "
                                + entry.getResourceClaimTemplateName()
                                + "; check that the template exists.");
            } else if (claim.isEmpty()) {
                return Optional.of("Claim " + name.get() + " does not exist; create it.");
            } else if (claim.get().isMarkedForDeletion()) {
                return Optional.of("Claim " + name.get() + " is being deleted.");
            } else if (entry.getResourceClaimName() == null
                    && !claim.get().hasOwnerReferenceFor(Pods.uid(pod))) {
                return Optional.of("Claim " + name.get() + " was made for another pod.");
            }
        }
        return Optional.empty();
    }

    private Reading request(Pod pod) {
        List<ResourceClaim> own = new ArrayList<>();
        List<ResourceClaim> shared = new ArrayList<>();
        for (String key : Pods.claimKeys(pod)) {
            Optional<ResourceClaim> claim = mirror.claims.get(key);
            if (claim.isEmpty()) {
                return new Unmet("Claim " + key + " does not exist; create it.");
            }
            (ClaimStatus.isAllocated(claim.get()) && !ClaimStatus.isAllocatedFor(claim.get(), pod)
                            ? shared
                            : own)
                    .add(claim.get());
        }
        Optional<String> unsound =
                shared.stream().flatMap(claim -> overlap(claim).stream()).findFirst();
        if (unsound.isPresent()) {
            return new Unmet(unsound.get());
        }
        List<Clause> clauses = new ArrayList<>(List.of(ON_KUBERNETES));
        clauses.addAll(PodSizes.clauses(PodSizes.of(pod)));
        switch (wanted(own)) {
            case Wanted.Unmet unmet -> {
                return new Unmet(sentence(unmet.reason()));
            }
            case Wanted.Clauses devices -> clauses.addAll(devices.clauses());
        }
        Map<String, String> ruledOut = ruledOut(pod, shared);
        if (!ruledOut.isEmpty()) {
            clauses.add(names(Names.Selector.EXCLUDED_HOSTS, List.copyOf(ruledOut.keySet())));
        }
        return new Ready(new Request(clauses), own, shared, ruledOut);
    }

    /** A reason for refusal names its claim, so only a success serves for like claims. */
    private Wanted wanted(List<ResourceClaim> claims) {
        List<?> key = claims.stream().map(ResourceClaim::getSpec).toList();
        Wanted wanted = wishes.get(key);
        if (wanted == null) {
            wanted = ClaimRequests.read(claims, classes, stock.devices());
            if (wanted instanceof Wanted.Clauses && claims.size() < 2) {
                wishes.put(key, wanted);
            }
        }
        return wanted;
    }

    private Optional<String> overlap(ResourceClaim claim) {
        return ClaimStatus.devices(claim).stream()
                .filter(device -> mirror.holders(device).size() > 1)
                .findFirst()
                .map(
                        device ->
                                "Claim "
                                        + claim.getMetadata().getName()
                                        + " has "
                                        + device.device()
                                        + ", and so has another claim; delete one of them.");
    }

    private Map<String, String> ruledOut(Pod pod, List<ResourceClaim> shared) {
        PodSpec spec = pod.getSpec();
        List<?> key =
                Arrays.asList(
                        spec.getNodeSelector(),
                        spec.getAffinity(),
                        spec.getTolerations(),
                        spec.getOs(),
                        Lists.transform(shared, Pods::uid),
                        neighbours.repelAny()
                                ? List.of(
                                        pod.getMetadata().getNamespace(),
                                        pod.getMetadata().getLabels())
                                : List.of());
        return exclusions.computeIfAbsent(
                key,
                _ -> {
                    Map<String, String> causes = new LinkedHashMap<>();
                    stock.hosts()
                            .forEach(
                                    (name, host) ->
                                            neighbours
                                                    .exclusion(pod, host.node())
                                                    .or(
                                                            () ->
                                                                    shared.stream()
                                                                            .filter(
                                                                                    claim ->
                                                                                            !reaches(
                                                                                                    claim,
                                                                                                    host))
                                                                            .findFirst()
                                                                            .map(
                                                                                    claim ->
                                                                                            "claim "
                                                                                                    + claim.getMetadata()
                                                                                                            .getName()
                                                                                                    + ", which"
                                                                                                    + " has its"
                                                                                                    + " devices"
                                                                                                    + " elsewhere"))
                                                    .ifPresent(cause -> causes.put(name, cause)));
                    return causes;
                });
    }

    private static boolean reaches(ResourceClaim claim, NodeHost host) {
        NodeSelector selector = claim.getStatus().getAllocation().getNodeSelector();
        return selector == null || PodRules.admits(selector, host.node());
    }

    private static Clause names(Names.Selector selector, List<String> names) {
        return new Clause(new Names(selector, names), Origin.user(""));
    }

    private static String sentence(String text) {
        return Ascii.toUpperCase(text.substring(0, 1))
                + text.substring(1)
                + (text.endsWith(".") ? "" : ".");
    }
}
