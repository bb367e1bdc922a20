package dev.berth.controller;

import static com.google.common.base.Preconditions.checkArgument;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.HostWire;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.HelloMessage;
import dev.berth.protocol.wire.StepEndedMessage;
import dev.berth.protocol.wire.StepOnHostMessage;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Member;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.StepId;

import io.grpc.Status;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks an agent's hello, and turns it into the scheduler's input. */
final class Hellos {
    private static final Pattern HOST_NAME = Pattern.compile("[^\\s\\p{Cntrl}]{1,255}");
    private static final int MAX_ID_LENGTH = 64;

    private Hellos() {}

    /** Every host that it speaks for, with the steps claimed there. */
    static Map<String, Set<StepId>> claimed(HelloMessage hello, Peer peer) {
        checkArgument(
                hello.getSpoolId().length() <= MAX_ID_LENGTH
                        && hello.getBootId().length() <= MAX_ID_LENGTH,
                "an id is too long");
        Map<String, Set<StepId>> claimed = new LinkedHashMap<>();
        hello.getHostsList().forEach(host -> claimed.put(host, new HashSet<>()));
        // An emulated host may have left the cluster while a step of its still runs.
        for (StepOnHostMessage part : hello.getClaimedList()) {
            claimed.computeIfAbsent(part.getHost(), _ -> new HashSet<>())
                    .add(StepWire.decode(part.getStep()));
        }
        checkArgument(claimed.size() <= Cluster.MAX_HOSTS, "there are too many hosts");
        claimed.keySet().forEach(host -> require(peer.speaksFor(host), host));
        return claimed;
    }

    /** {@code reports} are the hello's own, as judged. */
    static Input.AgentConnected input(
            HelloMessage hello,
            Map<String, Set<StepId>> claimed,
            List<Input.HostReported> reports) {
        Map<String, Input.HostReported> joining = new LinkedHashMap<>();
        for (HostView host : HostWire.decode(hello.getJoining())) {
            require(claimed.containsKey(host.name()), host.name());
            checkArgument(
                    HOST_NAME.matcher(host.name()).matches(),
                    "a host's name is too long, or has a space or a control character");
            joining.put(host.name(), new Input.HostReported(host.host(), host.outages()));
        }
        reports.forEach(report -> joining.replace(report.host().name(), report));
        List<Input.StepEnded> ended = hello.getEndedList().stream().map(Hellos::ended).toList();
        ended.forEach(end -> require(claimed.containsKey(end.host()), end.host()));
        return new Input.AgentConnected(
                claimed,
                new Member.Life(hello.getSpoolId(), hello.getBootId()),
                List.copyOf(joining.values()),
                ended);
    }

    static Input.StepEnded ended(StepEndedMessage message) {
        return new Input.StepEnded(
                StepWire.decode(message.getPart().getStep()),
                message.getPart().getHost(),
                StepWire.decode(message.getReport()));
    }

    static void require(boolean speaksFor, String host) {
        if (!speaksFor) {
            throw Status.PERMISSION_DENIED
                    .withDescription(
                            "this agent may not speak for "
                                    + (HOST_NAME.matcher(host).matches() ? host : "that host"))
                    .asRuntimeException();
        }
    }

    static void requireNoNode(Set<String> hosts, SchedulerState state) {
        for (String host : hosts) {
            if (state.isNode(host)) {
                throw Status.ALREADY_EXISTS
                        .withDescription(
                                host
                                        + " is in the cluster as a Kubernetes node; leave it out of"
                                        + " --node-selector first")
                        .asRuntimeException();
            }
        }
    }
}
