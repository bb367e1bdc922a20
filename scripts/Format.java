import com.google.googlejavaformat.java.Main;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs google-java-format over every Java source, to {@code check} or to {@code fix} them. */
final class Format {
    private Format() {}

    public static void main(String[] arguments) throws Exception {
        List<String> options = new ArrayList<>(List.of("--aosp"));
        options.addAll(
                arguments[0].equals("fix")
                        ? List.of("--replace")
                        : List.of("--dry-run", "--set-exit-if-changed"));
        options.addAll(List.of("scripts/Format.java", "scripts/WithJava.java"));
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            files.map(Path::toString)
                    .filter(file -> file.matches("[^/]+/src/.*\\.java"))
                    .forEach(options::add);
        }
        var output = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        int status = new Main(output, output, System.in).format(options.toArray(String[]::new));
        if (status != 0) {
            output.println("The files above are not formatted. Run scripts/format.");
        }
        System.exit(status);
    }
}
