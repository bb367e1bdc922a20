package dev.berth.placement.search;

import dev.berth.placement.index.Network;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Draws a job's hosts together under few switches: exactly, if the job sets a limit. */
final class Switches {
    private final Network network;
    private final List<Member> members;
    private final Function<List<Member>, @Nullable Split> splitter;
    private final int[] totals;
    private final int hosts;
    private final Budget budget;

    /** The leaves, those with required hosts first and then the roomiest. */
    private final List<Leaf> leaves = new ArrayList<>();

    private static final class Leaf {
        final int number;
        final List<Integer> members = new ArrayList<>();

        /** Along each dimension, and last in hosts. */
        final long[] room;

        boolean required;

        Leaf(int number, int dimensions) {
            this.number = number;
            room = new long[dimensions + 1];
        }
    }

    Switches(
            Network network,
            List<Member> members,
            Function<List<Member>, @Nullable Split> splitter,
            int[] totals,
            int hosts,
            Budget budget) {
        this.network = network;
        this.members = members;
        this.splitter = splitter;
        this.totals = totals;
        this.hosts = hosts;
        this.budget = budget;
        Map<Integer, Leaf> byNumber = new LinkedHashMap<>();
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            Leaf leaf =
                    byNumber.computeIfAbsent(
                            network.leaf(member.position()),
                            number -> new Leaf(number, totals.length));
            leaf.members.add(i);
            leaf.required |= member.required();
            for (int dimension = 0; dimension <= totals.length; dimension++) {
                leaf.room[dimension] += dimension < totals.length ? member.most(dimension) : 1;
            }
        }
        leaves.addAll(byNumber.values());
        leaves.sort(
                Comparator.<Leaf, Boolean>comparing(leaf -> !leaf.required)
                        .thenComparingLong(leaf -> -leaf.room[totals.length - 1]));
    }

    static long count(Network network, Split split) {
        return split.members().stream()
                .mapToInt(member -> network.leaf(member.position()))
                .distinct()
                .count();
    }

    /** A split that is as good as the given one, under fewer or nearer switches if that is easy. */
    Split improve(Split split) {
        // The tightest leaf that will do leaves the roomy ones for larger jobs.
        for (Leaf leaf :
                leaves.stream()
                        .sorted(Comparator.comparingInt(leaf -> leaf.members.size()))
                        .toList()) {
            Split alone = under(List.of(leaf));
            if (alone != null && alone.isNoWorseThan(split)) {
                return alone;
            }
        }
        Split best = null;
        List<IntPredicate> subtrees = new ArrayList<>(network.subtrees());
        subtrees.add(_ -> true);
        for (IntPredicate subtree : subtrees) {
            Split found =
                    underFewest(
                            leaves.stream().filter(leaf -> subtree.test(leaf.number)).toList(),
                            split);
            best =
                    found != null && (best == null || count(network, found) < count(network, best))
                            ? found
                            : best;
        }
        return best == null || count(network, best) > count(network, split) ? split : best;
    }

    private @Nullable Split underFewest(List<Leaf> some, Split standard) {
        Split best = null;
        int low = 2;
        int high = some.size();
        while (low <= high) {
            int middle = (low + high) / 2;
            Split found = under(some.subList(0, middle));
            if (found != null && found.isNoWorseThan(standard)) {
                best = found;
                high = middle - 1;
            } else {
                low = middle + 1;
            }
        }
        return best;
    }

    /** Any split under at most so many leaves. */
    @Nullable Split within(int limit) {
        return choose(new ArrayList<>(), 0, Math.min(limit, leaves.size()));
    }

    private @Nullable Split choose(List<Leaf> chosen, int from, int more) {
        if (more == 0) {
            return under(chosen);
        }
        for (int i = from;
                i + more <= leaves.size()
                        && mightHold(chosen, leaves.subList(i, leaves.size()), more);
                i++) {
            chosen.add(leaves.get(i));
            Split split = choose(chosen, i + 1, more - 1);
            chosen.removeLast();
            if (split != null || leaves.get(i).required) {
                return split;
            }
        }
        return null;
    }

    private boolean mightHold(List<Leaf> chosen, List<Leaf> others, int more) {
        budget.spend(chosen.size() + others.size());
        for (int dimension = 0; dimension <= totals.length; dimension++) {
            int along = dimension;
            long room =
                    chosen.stream().mapToLong(leaf -> leaf.room[along]).sum()
                            + others.stream()
                                    .mapToLong(leaf -> leaf.room[along])
                                    .sorted()
                                    .skip(others.size() - more)
                                    .sum();
            if (room < (dimension < totals.length ? totals[dimension] : hosts)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Split under(List<Leaf> some) {
        long required = leaves.stream().takeWhile(leaf -> leaf.required).count();
        if (some.stream().filter(leaf -> leaf.required).count() < required
                || !mightHold(some, List.of(), 0)) {
            return null;
        }
        return splitter.apply(
                some.stream()
                        .flatMap(leaf -> leaf.members.stream())
                        .sorted()
                        .map(members::get)
                        .toList());
    }
}
