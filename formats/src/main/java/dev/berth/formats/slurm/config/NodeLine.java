package dev.berth.formats.slurm.config;

import dev.berth.formats.text.Sizes;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a NodeName line declares, or what Slurm reports of a node. Hosts that a line names together
 * share one.
 *
 * @param statement as written, without what DEFAULT lines add
 * @param memoryMib 0 if not given, or if it is the 1 that Slurm then assumes
 * @param systemCpus in Slurm's numbering; if given, they stand in for {@code systemCoreCount}
 */
public record NodeLine(
        Statement statement,
        boolean isReport,
        Optional<Shape> shape,
        long memoryMib,
        long diskMib,
        List<GresCount> gres,
        Set<String> features,
        long weight,
        int systemCoreCount,
        IdSet systemCpus,
        long systemMemoryMib) {
    public NodeLine {
        gres = List.copyOf(gres);
        features = Set.copyOf(features);
    }

    static NodeLine of(Statement written, Statement line, boolean isReport) {
        Optional<Shape> shape = Shape.of(line, isReport);
        long memory = line.read(Sizes::parseMib, "RealMemory").orElse(0L);
        return new NodeLine(
                written,
                isReport,
                shape,
                memory == 1 ? 0 : memory,
                line.read(Sizes::parseMib, "TmpDisk").orElse(0L),
                line.read(GresCount::parseList, "Gres").orElse(List.of()),
                Set.copyOf(
                        line.value("ActiveFeatures", "AvailableFeatures", "Features", "Feature")
                                .map(NodeLine::commaList)
                                .orElse(List.of())),
                line.read(NodeLine::weight, "Weight").orElse(Host.DEFAULT_WEIGHT),
                line.number(Hardware.MAX_CPUS, "CoreSpecCount"),
                line.read(IdSet::parse, "CpuSpecList").orElse(IdSet.EMPTY),
                line.read(Sizes::parseMib, "MemSpecLimit").orElse(0L));
    }

    static List<String> commaList(String text) {
        return Stream.of(text.split(",")).map(String::strip).filter(w -> !w.isEmpty()).toList();
    }

    private static long weight(String text) {
        return text.equalsIgnoreCase("INFINITE") || text.equalsIgnoreCase("UNLIMITED")
                ? Integer.MAX_VALUE
                : Math.min(Integer.MAX_VALUE, GresCount.amount(text));
    }
}
