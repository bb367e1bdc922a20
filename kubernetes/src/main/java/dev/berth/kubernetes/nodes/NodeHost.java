package dev.berth.kubernetes.nodes;

import dev.berth.kubernetes.claims.Offer;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.Outage;

import io.fabric8.kubernetes.api.model.Node;

import java.util.List;
import java.util.Map;

/**
 * A node and its slices, read as a host.
 *
 * @param outages what the node and its slices say is not fit for new pods, whoever uses it
 * @param offers the host's devices, by Berth's name
 */
public record NodeHost(
        Node node,
        Host host,
        List<Outage> outages,
        Map<String, Offer> offers,
        Size allocatable,
        int maxPods) {}
