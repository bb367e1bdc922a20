package dev.berth.agent.discovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.placement.hardware.Hardware;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The system's files under a root folder. Kernels, containers and sandboxes each leave some out or
 * garble them, so what cannot be read or understood is absent, never an error.
 */
record SystemFiles(Path root) {
    private static final int MAX_BYTES = 16 << 20;

    boolean exists(String path) {
        return Files.exists(resolve(path));
    }

    boolean isWritable(String path) {
        return Files.isWritable(resolve(path));
    }

    /** The names on the way to a file once links are followed; none if it is not there. */
    List<String> realPath(String path) {
        try {
            return List.of(resolve(path).toRealPath().toString().split("/", -1));
        } catch (IOException _) {
            return List.of();
        }
    }

    Optional<String> text(String path) {
        try (InputStream input = Files.newInputStream(resolve(path))) {
            return Optional.of(new String(input.readNBytes(MAX_BYTES), ISO_8859_1).strip());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    List<String> lines(String path) {
        return text(path).map(text -> text.lines().toList()).orElse(List.of());
    }

    /** The value on the first line that has the form "key: value". */
    Optional<String> field(String path, String key) {
        String label = key + ":";
        for (String line : lines(path)) {
            if (line.startsWith(label)) {
                return Optional.of(line.substring(label.length()).strip());
            }
        }
        return Optional.empty();
    }

    Optional<Long> number(String path) {
        return text(path).flatMap(SystemFiles::parseNumber);
    }

    Optional<BitSet> idList(String path) {
        return text(path).flatMap(SystemFiles::parseIdList);
    }

    /** The names in a folder, sorted. */
    List<String> children(String path) {
        try (Stream<Path> entries = Files.list(resolve(path))) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        } catch (IOException | UncheckedIOException _) {
            return List.of();
        }
    }

    static Optional<Long> parseNumber(String text) {
        try {
            return Optional.of(Long.parseLong(text));
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }

    /** Reads the kernel's lists of CPUs or nodes, such as "0-3,8". An empty list is absent. */
    static Optional<BitSet> parseIdList(String text) {
        BitSet ids = new BitSet();
        for (String range : text.split(",", -1)) {
            int dash = range.indexOf('-');
            long first = parseNumber(dash < 0 ? range : range.substring(0, dash)).orElse(-1L);
            long last = parseNumber(range.substring(dash + 1)).orElse(-1L);
            if (first < 0 || last < first || last >= Hardware.MAX_CPUS) {
                return Optional.empty();
            }
            ids.set((int) first, (int) last + 1);
        }
        return Optional.of(ids);
    }

    private Path resolve(String path) {
        return Path.of(root.toString(), path);
    }
}
