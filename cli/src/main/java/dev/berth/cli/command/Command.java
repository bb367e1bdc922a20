package dev.berth.cli.command;

import java.util.List;

/**
 * One command, such as {@code place} or {@code sbatch}. A single object serves every caller at
 * once, so it keeps no state of its own.
 */
public interface Command {
    /** One line for {@code berth --help}. */
    String summary();

    /**
     * Runs the command and returns its exit status. Bad input is thrown as {@code
     * BadInputException} and any other failure as {@link CommandFailure}; the dispatcher prints
     * both.
     */
    int run(Caller caller, List<String> arguments);
}
