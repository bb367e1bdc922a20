package dev.berth.cli.simulate;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Child;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.scheduler.job.Exit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the command again with the instance's cluster or history on open descriptors. Only the
 * daemon can ask the controller, and only the caller's own JVM may simulate, so the two meet in a
 * child of the caller's.
 */
final class LiveInputs {
    /** Marks the second run. */
    static final Flag FETCHED = Flag.plain("fetched", "").hidden();

    static final String CLUSTER = "/dev/fd/8";
    static final String HISTORY = "/dev/fd/9";

    private static final String START =
            """
            cluster= history=
            give_up() { echo "berth: with a TRACE and --cluster FILE, simulate needs no instance" >&2; exit 1; }
            """;
    private static final String FETCH_CLUSTER = "cluster=$(\"$0\" inventory --json) || give_up\n";
    private static final String FETCH_HISTORY = "history=$(\"$0\" jobs --all --json) || give_up\n";
    private static final String RUN =
            """
            exec "$0" simulate --fetched "$@" 8<<END 9<<END
            $cluster
            END
            $history
            END
            """;

    private LiveInputs() {}

    static int run(Caller caller, Arguments arguments, boolean needsCluster, boolean needsHistory) {
        String script =
                START
                        + (needsCluster ? FETCH_CLUSTER : "")
                        + (needsHistory ? FETCH_HISTORY : "")
                        + RUN;
        List<String> command =
                new ArrayList<>(
                        List.of("/bin/sh", "-c", script, caller.folders().commands() + "/berth"));
        arguments.matches().forEach(match -> command.add(match.word()));
        command.add("--");
        command.addAll(arguments.operands());
        Child child = caller.child();
        caller.foreground().catchSignals(child::signal);
        try {
            child.start(command, caller.environment(), caller.directory());
        } catch (IOException failure) {
            throw new CommandFailure("cannot run /bin/sh: " + failure.getMessage());
        }
        return child.onExit().join().map(Exit::shellStatus).orElse(ExitStatus.FAILURE);
    }
}
