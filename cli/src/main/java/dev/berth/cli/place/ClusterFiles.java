package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.FileFaults;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The {@code --cluster} flag and the files that it names. */
public final class ClusterFiles {
    public static final Flag FLAG =
            Flag.valued("cluster", "[HOSTS=]FILE", "Use the cluster in this file; may repeat");

    private static final String STANDARD_INPUT = "-";
    private static final List<String> ABSENT =
            List.of("No such file or directory", "Not a directory");

    private ClusterFiles() {}

    /**
     * The cluster that the flag's values describe. Files are only parsed in the caller's own JVM.
     */
    public static Inventory inventory(Caller caller, List<String> values) {
        return ClusterSources.inventory(sources(caller, values));
    }

    public static List<Source> sources(Caller caller, List<String> values) {
        caller.requireOwnProcess();
        return sourcesHere(caller, values);
    }

    /** For a command that also needs the controller, which only the daemon can call. */
    static List<Source> sourcesHere(Caller caller, List<String> values) {
        return values.stream().map(value -> source(caller, value)).toList();
    }

    /** The view of {@link #inventory}, whose notes go to standard error. */
    public static ClusterView read(Caller caller, List<String> values) {
        Inventory inventory = inventory(caller, values);
        printNotes(caller, inventory.notes());
        return inventory.view();
    }

    /** The instance, for a command that was not given the flag but could have been. */
    public static ControllerClient orInstance(Caller caller, Instance instance) {
        try {
            return instance.controller(caller);
        } catch (CommandFailure failure) {
            throw new CommandFailure(
                    failure.getMessage()
                            + "\n"
                            + "Or give --cluster FILE: slurm.conf, the output of `scontrol -d show"
                            + " node`, or a cluster file.",
                    failure.status());
        }
    }

    static void printNotes(Caller caller, List<String> notes) {
        notes.forEach(note -> caller.printError("berth: note: " + note + "\n"));
    }

    /** A file or standard input, up to one byte past the limit so that decoding can refuse it. */
    public static byte[] bytes(Caller caller, String path, int limit) {
        try {
            return path.equals(STANDARD_INPUT)
                    ? caller.readInput(limit + 1)
                    : caller.readFile(path, 0, limit + 1);
        } catch (IOException failure) {
            throw unreadable(path, failure);
        }
    }

    private static BadInputException unreadable(String path, IOException failure) {
        return new BadInputException(
                "cannot read '" + Texts.printable(path) + "': " + failure.getMessage());
    }

    public static String name(String path) {
        return path.equals(STANDARD_INPUT) ? "standard input" : Texts.printable(path);
    }

    private static Source source(Caller caller, String value) {
        int equals = value.indexOf('=');
        // A file whose name has an equals sign can be given as ./NAME.
        if (equals <= 0 || value.lastIndexOf('/', equals) >= 0) {
            return file(caller, value, bytes(caller, value, Source.MAX_BYTES));
        }
        String path = value.substring(equals + 1);
        return file(caller, path, bytes(caller, path, Source.MAX_BYTES))
                .describing(HostLists.expand(value.substring(0, equals)));
    }

    private static Source file(Caller caller, String path, byte[] content) {
        Source source = Source.of(name(path), content);
        // A pipe has no folder, and the files in the current one may be another cluster's.
        return path.equals(STANDARD_INPUT)
                ? source
                : source.among(other -> neighbour(caller, path, other));
    }

    private static Optional<Source> neighbour(Caller caller, String from, String other) {
        String path =
                other.startsWith("/")
                        ? other
                        : from.substring(0, from.lastIndexOf('/') + 1) + other;
        try {
            return Optional.of(file(caller, path, caller.readFile(path, 0, Source.MAX_BYTES + 1)));
        } catch (IOException failure) {
            if (ABSENT.contains(String.valueOf(failure.getMessage()))) {
                return Optional.empty();
            }
            throw unreadable(path, failure);
        }
    }

    /** The cluster that the flag describes, if it is among the arguments. */
    public static Optional<ClusterView> readIfGiven(Caller caller, Arguments arguments) {
        return arguments.has(FLAG)
                ? Optional.of(read(caller, arguments.values(FLAG)))
                : Optional.empty();
    }

    /** Reads a host's configuration for its mistakes, and returns its absolute path. */
    public static String checkedConfiguration(Caller caller, String path) {
        try {
            if (!path.equals("/dev/null")) {
                var _ =
                        MachineConfiguration.read(
                                Source.of(path, caller.readFile(path, 0, Source.MAX_BYTES + 1)));
            }
        } catch (IOException failure) {
            throw new BadInputException(
                    "cannot read " + Texts.quote(path) + ": " + FileFaults.explain(failure));
        }
        return path.startsWith("/") ? path : caller.directory() + "/" + path;
    }
}
