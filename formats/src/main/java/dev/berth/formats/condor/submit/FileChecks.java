package dev.berth.formats.condor.submit;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The submitter's files. Each is checked once, however many jobs name it. */
final class FileChecks {
    private static final int FIRST_LINE = 256;

    private final Submitter submitter;
    private final Set<String> opened = new HashSet<>();
    private final Set<String> programs = new HashSet<>();

    FileChecks(Submitter submitter) {
        this.submitter = submitter;
    }

    static String resolve(String folder, String path) {
        if (path.startsWith("/")) {
            return path;
        }
        return path.equals(".")
                ? folder
                : (folder.endsWith("/") ? folder : folder + "/")
                        + path.replaceFirst("^(\\./+)+", "");
    }

    /** The last part of a path; empty after a slash. */
    static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    String text(String path) {
        try {
            return Texts.decode(
                    submitter.read(path, SubmitFile.MAX_BYTES + 1),
                    Texts.printable(path),
                    SubmitFile.MAX_BYTES);
        } catch (IOException failure) {
            throw new BadInputException(
                    "Can't open " + Texts.printable(path) + ": " + failure.getMessage());
        }
    }

    /** Why the path cannot be read. One with the cluster's number in it cannot be tried yet. */
    Optional<String> obstacle(String path) {
        try {
            if (!ClusterNumber.isIn(path) && !opened.contains(path)) {
                submitter.read(path, 0);
                opened.add(path);
            }
            return Optional.empty();
        } catch (IOException failure) {
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }

    void requireFile(String path, Setting setting) {
        Optional<String> obstacle = obstacle(path);
        if (obstacle.isPresent()) {
            throw setting.fault(
                    "Can't open \"" + Texts.printable(path) + "\" (" + obstacle.get() + ")");
        }
    }

    void requireFolder(String path, Setting setting) {
        if (obstacle(path + "/.").isPresent()) {
            throw setting.fault("No such directory: " + Texts.printable(path));
        }
    }

    void requireProgram(String path, Setting setting) {
        if (ClusterNumber.isIn(path) || !programs.add(path)) {
            return;
        }
        try {
            String start =
                    new String(submitter.read(path, FIRST_LINE), StandardCharsets.ISO_8859_1);
            if (start.startsWith("#!") && start.startsWith("\r\n", start.indexOf('\n') - 1)) {
                throw setting.fault(
                        "the script has CRLF (DOS/Windows) line endings, so it cannot start."
                                + " Convert it with: dos2unix "
                                + ShellWords.quote(Texts.printable(path)));
            }
        } catch (IOException failure) {
            throw setting.fault(
                    "Can't access executable file "
                            + Texts.printable(setting.value())
                            + ": "
                            + failure.getMessage());
        }
    }
}
