package dev.berth.placement.search;

import dev.berth.placement.request.FeatureExpression;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The exact search for a way to split a job over a given number of hosts.
 *
 * <p>It walks the hosts in order and gives each a part or passes it over, the fairest part first.
 * It backs up when the hosts that remain cannot hold what remains, and remembers where it failed.
 * It keeps its own stack, since a job may have thousands of hosts.
 */
final class Splitter {
    private final Demand demand;
    private final List<FeatureExpression> quotas;
    private final List<Member> members;
    private final Window window;
    private final int hosts;
    private final Budget budget;
    private final int dimensions;

    // By dimension, running sums of each host's room above the window's floor; of the most room
    // that it or any later host has; and of the rooms sorted, largest first.
    private final long[][] rooms;
    private final long[][] ceilings;
    private final long[][] largest;

    /** For each quota, how many hosts from each one onwards meet it. */
    private final int[][] meeting;

    /** By dimension, the even amount for the job's first host, its second, and so on. */
    private final int[][] fair;

    /** For what remained, the first host from which it could not be placed. */
    private final Map<List<Integer>, Integer> failures = new HashMap<>();

    /** The members are in order of preference, the required ones first. */
    Splitter(Query query, List<Member> members, Window window, int hosts, Budget budget) {
        this.demand = query.demand();
        this.quotas = query.rules().quotas();
        this.members = members;
        this.window = window;
        this.hosts = hosts;
        this.budget = budget;
        dimensions = demand.dimensions();
        budget.spend(members.size());
        rooms = new long[dimensions][];
        ceilings = new long[dimensions][];
        largest = new long[dimensions][];
        fair = new int[dimensions][hosts];
        for (int dimension = 0; dimension < dimensions; dimension++) {
            measure(dimension);
        }
        meeting = new int[quotas.size()][members.size() + 1];
        for (int quota = 0; quota < meeting.length; quota++) {
            for (int i = members.size() - 1; i >= 0; i--) {
                meeting[quota][i] =
                        meeting[quota][i + 1]
                                + (quotas.get(quota)
                                                .operands()
                                                .getFirst()
                                                .admits(members.get(i).example().features())
                                        ? 1
                                        : 0);
            }
        }
    }

    private void measure(int dimension) {
        int[] room = new int[members.size()];
        Arrays.setAll(room, i -> members.get(i).most(dimension) - window.low[dimension]);
        rooms[dimension] = runningSum(room.length, i -> room[i]);
        int[] ceiling = room.clone();
        for (int i = ceiling.length - 2; i >= 0; i--) {
            ceiling[i] = Math.max(ceiling[i], ceiling[i + 1]);
        }
        ceilings[dimension] = runningSum(room.length, i -> ceiling[i]);
        Arrays.sort(room);
        largest[dimension] = runningSum(room.length, i -> room[room.length - 1 - i]);
        // The level to which the largest hosts would be filled, were the job poured into them.
        int stride = demand.stride(dimension);
        long left = demand.totals(hosts)[dimension] - (long) hosts * window.low[dimension];
        for (int i = Math.max(0, room.length - hosts); i < room.length; i++) {
            int level = (int) Math.min(room[i], left / (room.length - i) / stride * stride);
            left -= level;
            fair[dimension][room.length - 1 - i] = window.low[dimension] + level;
        }
    }

    private static long[] runningSum(int length, IntUnaryOperator value) {
        long[] sums = new long[length + 1];
        for (int i = 0; i < length; i++) {
            sums[i + 1] = sums[i] + value.applyAsInt(i);
        }
        return sums;
    }

    /** Whether so many of the hosts from one onwards might hold an amount. */
    private boolean mightHold(int from, int count, int dimension, long amount) {
        long above = amount - (long) count * window.low[dimension];
        return above >= 0
                && from + count <= members.size()
                && above <= largest[dimension][count]
                && above <= rooms[dimension][members.size()] - rooms[dimension][from]
                && above <= ceilings[dimension][from + count] - ceilings[dimension][from];
    }

    @Nullable Split run() {
        int[] left = Arrays.copyOf(demand.totals(hosts), dimensions + quotas.size());
        for (int quota = 0; quota < quotas.size(); quota++) {
            left[dimensions + quota] = quotas.get(quota).count();
        }
        List<Step> path = new ArrayList<>(List.of(new Step(0, hosts, left)));
        while (!path.isEmpty()) {
            Step step = path.getLast();
            if (!step.advance()) {
                failures.merge(step.state(), step.start, Math::min);
                path.removeLast();
            } else if (step.count > 1) {
                path.add(new Step(step.at + 1, step.count - 1, step.after()));
            } else {
                return new Split(
                        path.stream().map(done -> members.get(done.at)).toList(),
                        path.stream().map(done -> Objects.requireNonNull(done.part)).toList());
            }
        }
        return null;
    }

    /** The choice of the next host and its part. */
    private final class Step {
        final int start;
        final int count;

        /** What remains along each dimension, then of each quota. */
        final int[] left;

        final int end;
        final int[] amounts = new int[dimensions];
        final int[][] options = new int[dimensions][];
        int at;
        long turn;
        long turns = -1;
        @Nullable Part part;

        Step(int start, int count, int[] left) {
            this.start = start;
            this.count = count;
            this.left = left;
            at = start;
            int known =
                    failures.isEmpty()
                            ? members.size()
                            : failures.getOrDefault(state(), members.size());
            end = Math.min(known, members.size() - count + 1);
        }

        List<Integer> state() {
            return IntStream.concat(IntStream.of(count), Arrays.stream(left)).boxed().toList();
        }

        int[] after() {
            int[] after = left.clone();
            for (int dimension = 0; dimension < dimensions; dimension++) {
                after[dimension] -= amounts[dimension];
            }
            for (int quota = 0; quota < meeting.length; quota++) {
                after[dimensions + quota] =
                        Math.max(
                                0,
                                left[dimensions + quota]
                                        - (meeting[quota][at] - meeting[quota][at + 1]));
            }
            return after;
        }

        /** Moves to the next choice that fits. Returns false if there is none. */
        boolean advance() {
            while (at < end && hasHope()) {
                Member member = members.get(at);
                turns = turns < 0 ? listOptions(member) : turns;
                while (turn < turns) {
                    long digits = turn++;
                    for (int dimension = 0; dimension < dimensions; dimension++) {
                        amounts[dimension] =
                                options[dimension][(int) (digits % options[dimension].length)];
                        digits /= options[dimension].length;
                    }
                    part = member.capacity().taker.take(amounts);
                    if (part != null) {
                        return true;
                    }
                }
                if (member.required()) {
                    return false;
                }
                // The like hosts that follow would do no better.
                while (at < end && members.get(at).capacity() == member.capacity()) {
                    at++;
                }
                turn = 0;
                turns = -1;
            }
            return false;
        }

        private boolean hasHope() {
            budget.step();
            for (int dimension = 0; dimension < dimensions; dimension++) {
                if (!mightHold(at, count, dimension, left[dimension])) {
                    return false;
                }
            }
            return true;
        }

        /**
         * Lists the amounts worth trying along each dimension, and returns how many parts they
         * make.
         */
        private long listOptions(Member member) {
            int[] after = after();
            for (int quota = 0; quota < meeting.length; quota++) {
                if (after[dimensions + quota] > Math.min(count - 1, meeting[quota][at + 1])) {
                    return 0;
                }
            }
            double product = 1;
            for (int dimension = 0; dimension < dimensions; dimension++) {
                options[dimension] =
                        fairestFirst(dimension, Math.min(member.most(dimension), left[dimension]));
                product *= options[dimension].length;
            }
            return (long) product;
        }

        private int[] fairestFirst(int dimension, int most) {
            int stride = demand.stride(dimension);
            int low = window.low[dimension];
            int[] found = new int[Math.max(0, (most - low) / stride + 1)];
            int size = 0;
            budget.spend(found.length / 16);
            int even = Math.min(most, fair[dimension][hosts - count]);
            for (int turn = 0; turn <= 2 * found.length; turn++) {
                int amount = even + stride * (turn % 2 == 0 ? -turn / 2 : turn / 2 + 1);
                if (amount >= low
                        && amount <= most
                        && mightHold(at + 1, count - 1, dimension, left[dimension] - amount)) {
                    found[size++] = amount;
                }
            }
            return Arrays.copyOf(found, size);
        }
    }
}
