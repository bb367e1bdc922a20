package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;

import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which hosts the cluster has, and which of them are away. Immutable.
 *
 * @param described the hosts that the controller was started with; they win over joined ones
 * @param members in the order that joined hosts have in the cluster
 */
record Roster(
        ClusterView described,
        TreePMap<String, Member> members,
        PMap<String, Absence> absences,
        int nodeCount) {
    static Roster of(ClusterView described) {
        return new Roster(described, TreePMap.empty(Member.BY_NAME), HashTreePMap.empty(), 0);
    }

    Optional<Member> member(String host) {
        return Optional.ofNullable(members.get(host));
    }

    Optional<Absence> absence(String host) {
        return Optional.ofNullable(absences.get(host));
    }

    boolean hasExpired(String host) {
        return absences.get(host) instanceof Absence.Silent silent && silent.expired();
    }

    /** Whether this is an absence that the host's jobs and leases wait out. */
    boolean isWaitedOut(String host, Outage outage) {
        return !hasExpired(host) && absence(host).map(Absence::outage).equals(Optional.of(outage));
    }

    boolean isNode(String host) {
        Member member = members.get(host);
        return member != null && member.isNode() && !described.contains(host);
    }

    boolean hasNodes() {
        return nodeCount > 0;
    }

    /** The cluster, with the described hosts as they are in {@code now}. */
    Cluster cluster(ClusterView now) {
        List<Host> hosts =
                Stream.concat(
                                described.cluster().hosts().stream()
                                        .map(host -> now.host(host.name()).host()),
                                members.values().stream()
                                        .filter(member -> !described.contains(member.name()))
                                        .flatMap(member -> member.joined().stream()))
                        .toList();
        Set<String> nodes = new LinkedHashSet<>();
        Set<String> others = new LinkedHashSet<>();
        if (hasNodes()) {
            hosts.forEach(host -> (isNode(host.name()) ? nodes : others).add(host.name()));
        }
        return new Cluster(
                hosts,
                Nodes.partitions(described.cluster().partitions(), others, nodes),
                now.cluster().switches(),
                now.cluster().settings());
    }

    /** Whether the event adds, removes or alters any host of the cluster. */
    boolean isReshapedBy(Event.OfHost event) {
        return event instanceof Event.MemberRemoved
                || (event instanceof Event.MembersSet(List<Member> changed)
                        && changed.stream()
                                .anyMatch(
                                        member ->
                                                !member.joined()
                                                        .equals(
                                                                member(member.name())
                                                                        .flatMap(Member::joined))));
    }

    Roster apply(Event.OfHost event) {
        return switch (event) {
            case Event.MembersSet(List<Member> changed) -> {
                TreePMap<String, Member> all = members;
                PMap<String, Absence> away = absences;
                int nodes = nodeCount;
                for (Member member : changed) {
                    Absence first =
                            member.isNode() ? new Absence.Unwatched() : new Absence.Awaited();
                    away = all.containsKey(member.name()) ? away : away.plus(member.name(), first);
                    nodes += (member.isNode() ? 1 : 0) - nodesNamed(member.name());
                    all = all.plus(member.name(), member);
                }
                yield new Roster(described, all, away, nodes);
            }
            case Event.MemberRemoved(String host) ->
                    new Roster(
                            described,
                            members.minus(host),
                            absences.minus(host),
                            nodeCount - nodesNamed(host));
            case Event.PresenceChanged(String host, Optional<Absence> absence) ->
                    new Roster(
                            described,
                            members,
                            absence.map(why -> absences.plus(host, why))
                                    .orElseGet(() -> absences.minus(host)),
                            nodeCount);
            case Event.HostReported _,
                    Event.UsedByOthers _,
                    Event.FenceSet _,
                    Event.FenceLifted _,
                    Event.LaunchesFailed _ ->
                    this;
        };
    }

    private int nodesNamed(String host) {
        return member(host).filter(Member::isNode).isPresent() ? 1 : 0;
    }
}
