package dev.berth.cli.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes man pages and completion where man and the shells look for them. */
public record Manuals(String version, String date) {
    /** Writes those of one program beneath a folder that is laid out as /usr/share is. */
    public void write(Topic program, Path share) throws IOException {
        for (Topic topic : program.tree()) {
            write(
                    share.resolve("man/man1/" + topic.name() + ".1"),
                    ManPage.of(topic, version, date));
        }
        String name = program.name();
        write(share.resolve("bash-completion/completions/" + name), Completion.bash(program));
        write(share.resolve("zsh/site-functions/_" + name), Completion.zsh(program));
        write(
                share.resolve("fish/vendor_completions.d/" + name + ".fish"),
                Completion.fish(program));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
