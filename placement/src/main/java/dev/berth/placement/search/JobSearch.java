package dev.berth.placement.search;

import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.index.HostClass;
import dev.berth.placement.index.HostIndex;
import dev.berth.placement.index.Network;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.view.ClusterView;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Answers one query: tries each number of hosts in turn, and for each the even split first. */
final class JobSearch {
    private final Query query;
    private final Demand demand;
    private final HostIndex index;
    private final Goal goal;
    private final Fitter fitter;
    private final Packing packing;
    private final Budget budget = new Budget(Limits.SPLIT_STEPS);
    private final boolean hasSwitches;
    private final List<Taker> required = new ArrayList<>();
    private final List<Taker> optional = new ArrayList<>();
    private @Nullable List<Member> openMembers;

    JobSearch(ClusterView view, Query query, Goal goal, Fitter fitter, Packing packing) {
        this.query = query;
        this.demand = query.demand();
        this.index = query.rules().narrow(view.index());
        this.goal = goal;
        this.fitter = fitter;
        this.packing = packing;
        hasSwitches = !view.cluster().switches().isEmpty();
    }

    /** The seats in the cluster's order, or none. */
    List<Seat> run() {
        Counts counts = demand.counts();
        boolean oneWillDo = counts.minHosts() == 1;
        List<Seat> seats = oneWillDo && !counts.mostHosts() ? onOneHost() : List.of();
        try {
            seats = seats.isEmpty() && counts.maxHosts() > 1 ? onSeveralHosts() : seats;
        } catch (Budget.Spent spent) {
            fitter.ranOutOfSteps();
        }
        return seats.isEmpty() && oneWillDo && counts.mostHosts() ? onOneHost() : seats;
    }

    private List<Seat> onOneHost() {
        Part part = demand.wholeJob();
        Set<Integer> named = query.rules().required();
        return part == null
                ? List.of()
                : new OneHostSearch(query, part, goal, fitter, packing)
                        .run(named.isEmpty() ? index : index.only(named));
    }

    private List<Seat> onSeveralHosts() {
        Counts counts = demand.counts();
        int fewest = Math.max(2, counts.minHosts());
        int most = Math.min(counts.maxHosts(), findTakers());
        if (fewest > most || !sumsMightHold(fewest)) {
            return List.of();
        }
        long[][] room = null;
        if (fewest < most) {
            most = Math.min(most, openMembers().size());
            room = largestRooms();
        }
        for (int i = 0; i <= most - fewest; i++) {
            int hosts = counts.mostHosts() ? most - i : fewest + i;
            Split split = room == null || mightHold(room, hosts) ? over(hosts) : null;
            if (split != null) {
                List<Seat> seats = new ArrayList<>();
                for (Member member : split.members()) {
                    seats.add(
                            member.capacity()
                                    .taker
                                    .seat(
                                            member.position(),
                                            split.parts().get(seats.size()),
                                            goal));
                }
                seats.sort(Comparator.comparingInt(Seat::position));
                return seats;
            }
        }
        return List.of();
    }

    /** Returns how many hosts could be used, or 0 if a required one cannot. */
    private int findTakers() {
        HostIndex rest = index;
        for (int position : query.rules().required()) {
            if (!index.contains(position)
                    || !query.eligibility(index.kind(position)).isAdmitted()) {
                return 0;
            }
            required.add(
                    new Taker(
                            query,
                            index.only(List.of(position)).classes().getFirst(),
                            fitter,
                            budget));
            rest = rest.without(position);
        }
        int count = required.size();
        for (HostClass hosts : rest.classes()) {
            if (hosts.supply().inService() && query.eligibility(hosts.kind()).isAdmitted()) {
                optional.add(new Taker(query, hosts, fitter, budget));
                count += hosts.members().size();
            }
        }
        return count;
    }

    /** Whether all the hosts together have enough by plain sums, which spares searching each. */
    private boolean sumsMightHold(int hosts) {
        Window open = Window.open(demand);
        long[] missing = Arrays.stream(demand.totals(hosts)).asLongStream().toArray();
        for (List<Taker> takers : List.of(required, optional)) {
            for (Taker taker : takers) {
                int[] ceiling = taker.ceiling(open);
                for (int dimension = 0; dimension < missing.length; dimension++) {
                    missing[dimension] -=
                            (long) ceiling[dimension] * taker.hosts().members().size();
                }
            }
        }
        return Arrays.stream(missing).allMatch(amount -> amount <= 0);
    }

    /** By dimension, what the n roomiest hosts can take together. */
    private long[][] largestRooms() {
        long[][] sums = new long[demand.dimensions()][];
        for (int dimension = 0; dimension < sums.length; dimension++) {
            int along = dimension;
            sums[dimension] =
                    openMembers().stream()
                            .mapToLong(member -> -member.most(along))
                            .sorted()
                            .map(room -> -room)
                            .toArray();
            for (int i = 1; i < sums[dimension].length; i++) {
                sums[dimension][i] += sums[dimension][i - 1];
            }
        }
        return sums;
    }

    private boolean mightHold(long[][] room, int hosts) {
        int[] totals = demand.totals(hosts);
        for (int dimension = 0; dimension < totals.length; dimension++) {
            if (room[dimension][hosts - 1] < totals[dimension]) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Split over(int hosts) {
        boolean mustBeEven = demand.clauses().has(Option.Kind.EVEN);
        if (mustBeEven && !demand.dividesEvenly(hosts)) {
            return null;
        }
        Window even = Window.even(demand, hosts);
        Window open = Window.open(demand);
        // To show that a job fits, a few of the emptiest hosts are mostly enough.
        long few = goal == Goal.ANY ? 4L * hosts : Long.MAX_VALUE;
        List<Member> members = members(even, false, hosts, few);
        Split split = within(even, members, hosts);
        if (split == null && members.size() >= hosts && goal == Goal.ANY) {
            split = within(even, members(even, false, hosts, Long.MAX_VALUE), hosts);
        }
        return split != null || mustBeEven || open.isPoint()
                ? split
                : within(open, openMembers(), hosts);
    }

    private List<Member> openMembers() {
        if (openMembers == null) {
            openMembers =
                    members(Window.open(demand), true, demand.counts().maxHosts(), Long.MAX_VALUE);
        }
        return openMembers;
    }

    /**
     * The hosts that can take some part in the window, best first; none if a required one cannot.
     */
    private List<Member> members(Window window, boolean roomiestFirst, int hosts, long sought) {
        record Entry(Taker.Capacity capacity, Packing.Ranked rank) {}
        List<Member> members = new ArrayList<>();
        for (Taker taker : required) {
            Taker.Capacity capacity = taker.capacity(window);
            if (capacity == null) {
                return List.of();
            }
            members.add(new Member(taker.hosts().first(), capacity, true));
        }
        List<Entry> entries = new ArrayList<>();
        long found = 0;
        for (int i = optional.size() - 1; i >= 0 && found < sought; i--) {
            Taker taker = optional.get(i);
            Taker.Capacity capacity = taker.capacity(window);
            if (capacity != null) {
                found += taker.hosts().members().size();
                Seat seat =
                        taker.seat(
                                taker.hosts().first(),
                                capacity.example,
                                roomiestFirst ? Goal.ANY : goal);
                entries.add(
                        new Entry(
                                capacity,
                                goal == Goal.ANY
                                        ? new Packing.Ranked(seat, 0)
                                        : packing.rank(demand, seat)));
            }
        }
        Comparator<Entry> order = (_, _) -> 0;
        for (int dimension = demand.dimensions() - 1;
                dimension >= 0 && roomiestFirst;
                dimension--) {
            int along = dimension;
            order = order.thenComparingInt(entry -> -entry.capacity().most[along]);
        }
        entries.sort(order.thenComparing(Entry::rank));
        for (Entry entry : entries) {
            // Like hosts differ only in their switches, so without those a few stand for all.
            int enough = hasSwitches ? Integer.MAX_VALUE : members.size() + hosts;
            entry.capacity()
                    .taker
                    .hosts()
                    .members()
                    .visit(
                            0,
                            position ->
                                    members.add(new Member(position, entry.capacity(), false))
                                            && members.size() < enough);
        }
        if (!roomiestFirst && demand.settings().placement() == PlacementPolicy.LOWEST_INDEX) {
            members.subList(required.size(), members.size())
                    .sort(Comparator.comparingInt(Member::position));
        }
        return members;
    }

    private @Nullable Split within(Window window, List<Member> members, int hosts) {
        Function<List<Member>, @Nullable Split> splitter =
                some ->
                        some.size() < hosts
                                ? null
                                : new Splitter(query, some, window, hosts, budget).run();
        Split split = splitter.apply(members);
        if (split == null) {
            return null;
        }
        Network network = index.fixed().network();
        Switches switches =
                hasSwitches
                        ? new Switches(
                                network, members, splitter, demand.totals(hosts), hosts, budget)
                        : null;
        if (goal == Goal.BEST) {
            split = improved(split, members, splitter, switches);
        }
        int limit = demand.clauses().count(Quantity.SWITCHES);
        return switches == null || limit == 0 || Switches.count(network, split) <= limit
                ? split
                : switches.within(limit);
    }

    /**
     * A split as even as this one on lighter hosts and under fewer switches, as far as steps last.
     */
    private static Split improved(
            Split first,
            List<Member> members,
            Function<List<Member>, @Nullable Split> splitter,
            @Nullable Switches switches) {
        Split best = first;
        try {
            long heaviest =
                    first.members().stream()
                            .mapToLong(member -> member.example().weight())
                            .max()
                            .orElse(0);
            for (long weight :
                    members.stream()
                            .mapToLong(member -> member.example().weight())
                            .filter(lighter -> lighter < heaviest)
                            .distinct()
                            .sorted()
                            .toArray()) {
                Split light =
                        splitter.apply(
                                members.stream()
                                        .filter(
                                                member ->
                                                        member.required()
                                                                || member.example().weight()
                                                                        <= weight)
                                        .toList());
                if (light != null && light.isNoWorseThan(first)) {
                    best = light;
                    break;
                }
            }
            return switches == null ? best : switches.improve(best);
        } catch (Budget.Spent spent) {
            return best;
        }
    }
}
