package dev.berth.cli.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Readies the jars in a folder for a package: {@code ShipLibraries FOLDER TABLE}. It takes out the
 * native libraries that will not be loaded, and prints each jar's licence and notices.
 */
final class ShipLibraries {
    private static final Pattern NATIVE = Pattern.compile(".*\\.(so|dll|dylib|jnilib)");
    private static final Pattern NOTICE =
            Pattern.compile("(?i)(.*/)?[^/]*(licen[cs]e|notice)[^/]*(?<!\\.class)");

    private final StringBuilder listing = new StringBuilder();

    /** Each text once, with the places that have it. */
    private final Map<String, List<String>> notices = new LinkedHashMap<>();

    private ShipLibraries() {}

    public static void main(String[] arguments) throws IOException {
        ShipLibraries shipment = new ShipLibraries();
        for (Path jar : files(Path.of(arguments[0]))) {
            String name = String.valueOf(jar.getFileName());
            if (name.endsWith(".jar") && !name.startsWith("berth")) {
                shipment.list(name, Path.of(arguments[1]));
                shipment.trim(jar);
            }
        }
        System.out.write(shipment.text().getBytes(UTF_8));
        System.out.flush();
    }

    private void list(String jar, Path table) throws IOException {
        for (String line : Files.readAllLines(table)) {
            String[] row = line.split(" \\| ", 2);
            if (!line.startsWith("#") && row.length == 2 && jar.matches(row[0] + "-\\d.*")) {
                listing.append(jar + "\n  " + row[1].replace(" | ", "; ") + "\n");
                return;
            }
        }
        throw new IOException("add " + jar + " and its licence to " + table);
    }

    private void trim(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            for (Path entry : files(zip.getPath("/"))) {
                String name = entry.toString().substring(1);
                if (NATIVE.matcher(name).matches() && !isLoaded(name)) {
                    Files.delete(entry);
                } else if (NOTICE.matcher(name).matches()) {
                    String text =
                            new String(Files.readAllBytes(entry), UTF_8).replace("\r", "").strip();
                    notices.computeIfAbsent(text, _ -> new ArrayList<>())
                            .add(jar.getFileName() + ": " + name);
                }
            }
        }
    }

    /** Only Netty's are loaded from a jar. SQLite's is unpacked beside it. */
    private static boolean isLoaded(String library) {
        String machine =
                System.getProperty("os.arch")
                        .replace("amd64", "x86_64")
                        .replace("aarch64", "aarch_64");
        return library.endsWith("_" + machine + ".so");
    }

    private String text() {
        StringBuilder text = new StringBuilder(listing);
        notices.forEach(
                (notice, places) ->
                        text.append(
                                "\n%s\n%s\n\n%s\n"
                                        .formatted(
                                                "=".repeat(78),
                                                String.join("\n", places),
                                                notice)));
        return text.toString();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
