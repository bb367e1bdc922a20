package dev.berth.cli.surface;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The product's source text, for names that no table holds. */
final class Sources {
    /** By path from the checkout. */
    static final Map<String, String> MAIN = read();

    private Sources() {}

    /** The pattern's first group, wherever it matches in the files whose whole paths match. */
    static SortedSet<String> find(String paths, String pattern) {
        Pattern wanted = Pattern.compile(pattern);
        SortedSet<String> found = new TreeSet<>();
        MAIN.forEach(
                (path, text) -> {
                    if (path.matches(paths)) {
                        wanted.matcher(text).results().forEach(match -> found.add(match.group(1)));
                    }
                });
        return found;
    }

    private static Map<String, String> read() {
        Map<String, String> texts = new TreeMap<>();
        try (Stream<Path> modules = Files.list(Listing.CHECKOUT)) {
            for (Path main :
                    modules.map(module -> module.resolve("src/main"))
                            .filter(Files::isDirectory)
                            .toList()) {
                try (Stream<Path> files = Files.walk(main)) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        texts.put(
                                Listing.CHECKOUT.relativize(file).toString(),
                                new String(
                                        Files.readAllBytes(file),
                                        java.nio.charset.StandardCharsets.UTF_8));
                    }
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return texts;
    }
}
