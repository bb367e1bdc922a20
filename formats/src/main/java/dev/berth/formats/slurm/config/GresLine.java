package dev.berth.formats.slurm.config;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Numbers;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A line of gres.conf that declares something.
 *
 * @param name in lower case
 * @param files one for each device; a MIG slice is known by its first capability file
 * @param count as written, or else the number of files, or else 1
 * @param cores in Slurm's numbering; empty if not given
 * @param links empty if not given
 */
public record GresLine(
        Statement statement,
        String name,
        String type,
        List<String> files,
        long count,
        IdSet cores,
        List<Integer> links) {
    /** What {@code Links=} has at the device's own position. */
    public static final int SELF = -1;

    public GresLine {
        files = List.copyOf(files);
        links = List.copyOf(links);
    }

    static GresLine of(Statement line) {
        String name = line.value("Name").orElseThrow().toLowerCase(Locale.ROOT);
        List<String> files = line.read(GresLine::files, "File", "Files").orElse(List.of());
        List<String> several = line.read(GresLine::files, "MultipleFiles").orElse(List.of());
        if (!several.isEmpty()) {
            if (!files.isEmpty()) {
                throw line.fault("File and MultipleFiles exclude each other; remove one");
            }
            files = devicesOf(several, name);
        }
        return new GresLine(
                line,
                name,
                line.value("Type").orElse(""),
                files,
                line.read(GresCount::amount, "Count").orElse((long) Math.max(1, files.size())),
                line.read(IdSet::parse, "Cores", "CPUs").orElse(IdSet.EMPTY),
                line.read(GresLine::links, "Links", "Link").orElse(List.of()));
    }

    private static List<String> devicesOf(List<String> files, String name) {
        return files.stream()
                .filter(file -> file.contains("nvidia-caps"))
                .findFirst()
                .map(List::of)
                .orElse(GresCount.isShare(name) ? files : files.subList(0, 1));
    }

    private static List<String> files(String text) {
        List<String> files = HostLists.expand(text);
        if (files.size() > Hardware.MAX_DEVICES) {
            throw new BadInputException(
                    "a host may have at most " + Hardware.MAX_DEVICES + " devices");
        }
        return files;
    }

    private static List<Integer> links(String text) {
        return Stream.of(text.split(",", -1))
                .map(number -> number.equals("-1") ? SELF : Numbers.parse(number, 0, 1024))
                .toList();
    }
}
