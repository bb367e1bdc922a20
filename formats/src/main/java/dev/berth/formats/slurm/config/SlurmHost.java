package dev.berth.formats.slurm.config;

import java.util.List;
import java.util.Optional;

/**
 * All that Slurm's files say of a host. Hosts that the same lines describe are equal.
 *
 * @param declared its line in slurm.conf
 * @param reported what scontrol shows of it
 * @param lines its lines in gres.conf
 * @param autoDetect whether slurmd is told to find its GPUs itself
 * @param outage why it takes no jobs; empty if it does
 */
public record SlurmHost(
        Optional<NodeLine> declared,
        Optional<NodeLine> reported,
        List<GresLine> lines,
        boolean autoDetect,
        String outage) {
    public SlurmHost {
        lines = List.copyOf(lines);
    }

    /** The declaration, or failing that Slurm's echo of it. */
    public Optional<NodeLine> node() {
        return declared.or(() -> reported);
    }

    public Optional<Shape> shape() {
        return declared.flatMap(NodeLine::shape).or(() -> reported.flatMap(NodeLine::shape));
    }

    public List<GresCount> gres() {
        return node().map(NodeLine::gres).orElse(List.of());
    }

    public List<GresLine> lines(String name) {
        return lines.stream().filter(line -> line.name().equals(name)).toList();
    }
}
