package dev.berth.cli.endtoend;

import dev.berth.formats.text.ShellWords;

import java.util.List;

/** A person at an interactive shell. {@code terminal.py} describes the actions. */
final class Terminal {
    private Terminal() {}

    /** Fails unless all that is expected is shown. */
    static void play(Lab lab, String... actions) {
        lab.output(
                "python3 "
                        + Lab.CHECKOUT.resolve("cli/src/test/resources/endtoend/terminal.py")
                        + " "
                        + ShellWords.join(List.of(actions)));
    }
}
