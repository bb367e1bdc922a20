package dev.berth.agent.pmi;

import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What PMI tells the tasks on one host about their step. Its shepherd keeps it as text.
 *
 * @param mapping which ranks share a host; empty if it is too irregular to fit in an answer, and
 *     MPI then compares host names
 */
public record PmiLayout(String name, int size, String mapping, List<Integer> localRanks) {
    /** MPICH reads lines of 1,024 bytes. */
    private static final int MAX_MAPPING = 960;

    /** Consecutive hosts that each take the same number of consecutive ranks. */
    private record Block(int firstHost, int hosts, int tasksEach) {}

    public PmiLayout {
        localRanks = List.copyOf(localRanks);
    }

    public static PmiLayout of(String name, Placement step, HostPlacement here) {
        int[] hostOfRank = new int[step.taskCount()];
        for (int host = 0; host < step.hosts().size(); host++) {
            for (Task task : step.hosts().get(host).tasks()) {
                hostOfRank[task.rank()] = host;
            }
        }
        return new PmiLayout(
                name,
                hostOfRank.length,
                mapping(hostOfRank),
                here.tasks().stream().map(Task::rank).toList());
    }

    public static PmiLayout parse(String text) {
        String[] words = text.split(" ", -1);
        return new PmiLayout(
                words[0],
                Integer.parseInt(words[1]),
                words[2],
                Arrays.stream(words[3].split(",", -1)).map(Integer::valueOf).toList());
    }

    public String text() {
        return name + " " + size + " " + mapping + " " + localRankList();
    }

    String localRankList() {
        return localRanks.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    static String mapping(int[] hostOfRank) {
        List<Block> blocks = blocks(hostOfRank);
        String whole = vector(blocks);
        if (whole.length() <= MAX_MAPPING) {
            return whole;
        }
        // A reader goes round a vector that is shorter than the step.
        int period = blocks.getFirst().hosts() * blocks.getFirst().tasksEach();
        boolean repeats =
                IntStream.range(0, hostOfRank.length)
                        .allMatch(rank -> hostOfRank[rank] == hostOfRank[rank % period]);
        return repeats ? vector(blocks.subList(0, 1)) : "";
    }

    private static List<Block> blocks(int[] hostOfRank) {
        List<Block> blocks = new ArrayList<>();
        int start = 0;
        for (int rank = 1; rank <= hostOfRank.length; rank++) {
            if (rank < hostOfRank.length && hostOfRank[rank] == hostOfRank[start]) {
                continue;
            }
            Block run = new Block(hostOfRank[start], 1, rank - start);
            Block last = blocks.isEmpty() ? run : blocks.getLast();
            if (last.firstHost() + last.hosts() == run.firstHost()
                    && last.tasksEach() == run.tasksEach()) {
                blocks.set(
                        blocks.size() - 1,
                        new Block(last.firstHost(), last.hosts() + 1, last.tasksEach()));
            } else {
                blocks.add(run);
            }
            start = rank;
        }
        return blocks;
    }

    private static String vector(List<Block> blocks) {
        return blocks.stream()
                .map(
                        block ->
                                "("
                                        + block.firstHost()
                                        + ","
                                        + block.hosts()
                                        + ","
                                        + block.tasksEach()
                                        + ")")
                .collect(Collectors.joining(",", "(vector,", ")"));
    }
}
