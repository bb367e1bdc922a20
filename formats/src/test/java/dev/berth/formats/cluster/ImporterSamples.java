package dev.berth.formats.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sample files that every importer keeps under importers/. */
final class ImporterSamples {
    private ImporterSamples() {}

    static List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(folder())) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    static String text(String name) {
        try {
            return Files.readString(folder().resolve(name));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The texts as files named f0, f1 and so on. */
    static Inventory read(String... texts) {
        return ClusterSources.inventory(
                IntStream.range(0, texts.length)
                        .mapToObj(at -> Source.of("f" + at, texts[at].getBytes(UTF_8)))
                        .toList());
    }

    static String exported(String... texts) {
        return ClusterFileWriter.write(read(texts).view());
    }

    private static Path folder() {
        try {
            return Path.of(requireNonNull(ImporterSamples.class.getResource("/importers")).toURI());
        } catch (URISyntaxException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
