package dev.berth.formats.slurm.config;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.Link;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What Slurm should be told of real GPUs. The export writes it, and the doctor checks it. */
public final class SlurmGpus {
    private static final Pattern AMD = Pattern.compile("(?i)\\b(?:amd|instinct|radeon)\\b");

    private final Hardware hardware;
    private final List<Device> gpus;

    public SlurmGpus(Hardware hardware) {
        this.hardware = hardware;
        this.gpus =
                hardware.devices().stream()
                        .filter(Device::isGpu)
                        .sorted(
                                Comparator.comparingInt(
                                        gpu -> gpu.index().orElse(Integer.MAX_VALUE)))
                        .toList();
    }

    /** In the order of the runtime's numbers, which Links= follows. */
    public List<Device> all() {
        return gpus;
    }

    /** The name that a type must be a part of; empty if the driver's name is not known. */
    public static String name(Device gpu) {
        // A name with brackets is from the PCI database, and the driver's differs.
        if (gpu.model().isEmpty() || gpu.model().contains("[")) {
            return "";
        }
        String name = underscored(gpu.model());
        String profile = underscored(gpu.type());
        return gpu.onlyByType() && !name.contains(profile) ? name + "_" + profile : name;
    }

    private static String underscored(String text) {
        return text.toLowerCase(Locale.ROOT).replace(' ', '_');
    }

    /** Slurm's rule. Where the card's name is not known, any type may be right. */
    public static boolean matches(String type, Device gpu) {
        return name(gpu).isEmpty() || name(gpu).contains(type.toLowerCase(Locale.ROOT));
    }

    /** The card's own type if Slurm would match it, or else one that it would; may be empty. */
    public static String type(Device gpu) {
        boolean isFit = !gpu.type().isEmpty() && matches(gpu.type(), gpu);
        String text =
                isFit
                        ? gpu.type().replace(' ', '_')
                        : underscored(gpu.model().replaceFirst("^[^\\[]*+\\[", ""))
                                .replaceFirst("^nvidia_", "");
        return Stream.of(text.split("[^\\w.+-]"))
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }

    /** Its device file, or the one that its number suggests; empty if that cannot be guessed. */
    public String file(Device gpu) {
        if (!gpu.file().isEmpty() || gpu.onlyByType() || isAmd(gpu)) {
            return gpu.file();
        }
        return "/dev/nvidia" + gpu.index().orElse(gpus.indexOf(gpu));
    }

    public static boolean isAmd(Device gpu) {
        return AMD.matcher(gpu.model()).find();
    }

    /** The card's row for Links=: the number of bonded links to each card. */
    public List<Integer> links(Device gpu) {
        return gpus.stream()
                .map(
                        other ->
                                other.name().equals(gpu.name())
                                        ? GresLine.SELF
                                        : bonds(hardware.link(gpu.name(), other.name())))
                .toList();
    }

    private static int bonds(Link link) {
        return link.isAtLeastAsCloseAs(Link.NV1) ? Integer.parseInt(link.name().substring(2)) : 0;
    }

    /** The different numbers of links between two cards. */
    public Set<Integer> bondSizes() {
        return gpus.stream()
                .flatMap(gpu -> links(gpu).stream())
                .filter(count -> count != GresLine.SELF)
                .collect(Collectors.toSet());
    }

    public static String print(List<Integer> links) {
        return links.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /**
     * The positions of these types once they are gathered type by type, as Slurm 22.05 gathers the
     * cards that it shares out. It then takes a card's new position for its number.
     */
    public static List<Integer> gathered(List<String> types) {
        return IntStream.range(0, types.size())
                .boxed()
                .sorted(Comparator.comparingInt(at -> types.indexOf(types.get(at))))
                .toList();
    }

    /** Whether a type comes back after another, so that gathering moves cards. */
    public static boolean interleave(List<String> types) {
        return !gathered(types).equals(IntStream.range(0, types.size()).boxed().toList());
    }

    /** {@code Gres=} entries that count these types, in order of first use. */
    public static List<GresCount> count(String name, List<String> types) {
        return types.stream()
                .distinct()
                .map(type -> new GresCount(name, type, Collections.frequency(types, type)))
                .toList();
    }
}
