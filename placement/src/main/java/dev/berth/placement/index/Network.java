package dev.berth.placement.index;

import dev.berth.placement.cluster.NetworkSwitch;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The switch tree by numbers. Hosts that no switch lists share one more leaf. */
public final class Network {
    private final int[] leafOfHost;
    private final List<BitSet> subtrees;

    public Network(List<NetworkSwitch> switches, Map<String, Integer> positions) {
        leafOfHost = new int[positions.size()];
        Arrays.fill(leafOfHost, switches.size());
        Map<String, Integer> numbers = new HashMap<>();
        for (int number = switches.size() - 1; number >= 0; number--) {
            numbers.put(switches.get(number).name(), number);
            for (String host : switches.get(number).hosts()) {
                Integer position = positions.get(host);
                if (position != null) {
                    leafOfHost[position] = number;
                }
            }
        }
        subtrees =
                IntStream.range(0, switches.size())
                        .filter(number -> !switches.get(number).switches().isEmpty())
                        .mapToObj(number -> below(number, switches, numbers))
                        .sorted(Comparator.comparingInt(BitSet::cardinality))
                        .toList();
    }

    private static BitSet below(
            int top, List<NetworkSwitch> switches, Map<String, Integer> numbers) {
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(top));
        while (!pending.isEmpty()) {
            int number = pending.pop();
            if (!seen.get(number)) {
                seen.set(number);
                switches.get(number)
                        .switches()
                        .forEach(name -> pending.push(Objects.requireNonNull(numbers.get(name))));
            }
        }
        return seen;
    }

    public int leaf(int position) {
        return leafOfHost[position];
    }

    /**
     * For each switch that has others below it, a test of whether a leaf is there. Smallest first.
     */
    public List<IntPredicate> subtrees() {
        return subtrees.stream().<IntPredicate>map(leaves -> leaves::get).toList();
    }
}
