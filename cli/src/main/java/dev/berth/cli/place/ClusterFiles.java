package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The {@code --cluster} flag and the files that it names. */
public final class ClusterFiles {
    public static final Flag FLAG =
            Flag.valued("cluster", "[HOSTS=]FILE", "Use the cluster in this file; may repeat");

    private static final String STANDARD_INPUT = "-";

    private ClusterFiles() {}

    /**
     * The cluster that the flag's values describe. Files are only parsed in the caller's own JVM.
     */
    public static ClusterView read(Caller caller, List<String> values) {
        caller.requireOwnProcess();
        return ClusterSources.read(values.stream().map(value -> source(caller, value)).toList());
    }

    /** A file or standard input, up to one byte past the limit so that decoding can refuse it. */
    static byte[] bytes(Caller caller, String path, int limit) {
        try {
            return path.equals(STANDARD_INPUT)
                    ? caller.readInput(limit + 1)
                    : caller.readFile(path, 0, limit + 1);
        } catch (IOException failure) {
            throw new BadInputException(
                    "cannot read '" + Texts.printable(path) + "': " + failure.getMessage());
        }
    }

    static String name(String path) {
        return path.equals(STANDARD_INPUT) ? "standard input" : Texts.printable(path);
    }

    private static Source source(Caller caller, String value) {
        int equals = value.indexOf('=');
        // A file whose name has an equals sign can be given as ./NAME.
        if (equals <= 0 || value.lastIndexOf('/', equals) >= 0) {
            return Source.of(name(value), bytes(caller, value, Source.MAX_BYTES));
        }
        String path = value.substring(equals + 1);
        return Source.of(name(path), bytes(caller, path, Source.MAX_BYTES))
                .describing(HostLists.expand(value.substring(0, equals)));
    }

    /** The cluster that the flag describes, if it is among the arguments. */
    public static Optional<ClusterView> readIfGiven(Caller caller, Arguments arguments) {
        return arguments.has(FLAG)
                ? Optional.of(read(caller, arguments.values(FLAG)))
                : Optional.empty();
    }
}
