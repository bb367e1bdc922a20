import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Readies the jars in a folder for a package: {@code ShipLibraries FOLDER TABLE}. It takes out the
 * native libraries that will not be loaded, and prints each jar's licence and notices.
 */
final class ShipLibraries {
    private static final Pattern NATIVE = Pattern.compile(".*\\.(so|dll|dylib|jnilib)");
    private static final Pattern NOTICE =
            Pattern.compile("(?i)(.*/)?[^/]*(licen[cs]e|notice)[^/]*(?<!\\.class)");

    public static void main(String[] arguments) throws IOException {
        List<String[]> table =
                Files.readAllLines(Path.of(arguments[1])).stream()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .map(line -> line.split(" \\| "))
                        .toList();
        List<Path> jars;
        try (var files = Files.list(Path.of(arguments[0]))) {
            jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
        }
        StringBuilder notices = new StringBuilder();
        Map<String, List<String>> holders = new LinkedHashMap<>();
        for (Path jar : jars) {
            String name = jar.getFileName().toString();
            if (name.startsWith("berth")) {
                continue;
            }
            String[] row =
                    table.stream()
                            .filter(cells -> name.matches(cells[0] + "-\\d.*"))
                            .findFirst()
                            .orElseThrow(
                                    () ->
                                            new IOException(
                                                    "add "
                                                            + name
                                                            + " and its licence to "
                                                            + arguments[1]));
            notices.append(
                    name + "\n  " + String.join("; ", List.of(row).subList(1, row.length)) + "\n");

            List<String> unused = new ArrayList<>();
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                for (ZipEntry entry : zip.stream().toList()) {
                    if (NATIVE.matcher(entry.getName()).matches() && !isLoaded(entry.getName())) {
                        unused.add(entry.getName());
                    } else if (NOTICE.matcher(entry.getName()).matches()) {
                        String text =
                                new String(
                                        zip.getInputStream(entry).readAllBytes(),
                                        StandardCharsets.UTF_8);
                        holders.computeIfAbsent(
                                        text.replace("\r", "").strip(), _ -> new ArrayList<>())
                                .add(name + ": " + entry.getName());
                    }
                }
            }
            remove(jar, unused);
        }
        holders.forEach(
                (text, places) ->
                        notices.append(
                                "\n"
                                        + "=".repeat(78)
                                        + "\n"
                                        + String.join("\n", places)
                                        + "\n\n"
                                        + text
                                        + "\n"));
        System.out.write(notices.toString().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    /** Only Netty's are loaded from a jar. SQLite's is unpacked beside it. */
    private static boolean isLoaded(String library) {
        String machine =
                System.getProperty("os.arch")
                        .replace("amd64", "x86_64")
                        .replace("aarch64", "aarch_64");
        return library.endsWith("_" + machine + ".so");
    }

    private static void remove(Path jar, List<String> entries) throws IOException {
        if (!entries.isEmpty()) {
            try (FileSystem zip = FileSystems.newFileSystem(jar)) {
                for (String entry : entries) {
                    Files.delete(zip.getPath(entry));
                }
            }
        }
    }
}
