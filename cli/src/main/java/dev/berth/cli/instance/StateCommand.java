package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.StateKeeper;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** {@code berth backup}, {@code restore} and {@code move}. */
public final class StateCommand extends FlaggedCommand {
    private static final Flag DATABASE =
            Flag.valued("db", "URL", "An empty PostgreSQL database, to keep the state from now on");

    private final BiFunction<Caller, Arguments, String> work;

    private StateCommand(
            List<Flag> flags, Usage usage, BiFunction<Caller, Arguments, String> work) {
        super(FlagParser.anyOrder(flags), usage);
        this.work = work;
    }

    public static StateCommand backup(StateKeeper keeper) {
        return new StateCommand(
                List.of(CommonFlags.HELP),
                new Usage(
                        "berth backup FILE",
                        "Save the instance's state in a new file",
                        "The instance may be up or down. The file holds jobs' environments and the"
                                + " cluster's keys, so only its owner can read it.",
                        "berth backup berth-$(date +%F).backup"),
                (caller, arguments) -> keeper.backup(caller, file(arguments)));
    }

    public static StateCommand restore(StateKeeper keeper) {
        return new StateCommand(
                List.of(DATABASE, CommonFlags.HELP),
                new Usage(
                        "berth restore FILE [--db URL]",
                        "Go back to the state in a backup",
                        "The instance must be down. The state that it has now is kept. Jobs that"
                                + " were waiting are held, since they may have run.",
                        "berth down && berth restore monday.backup && berth up"),
                (caller, arguments) -> keeper.restore(caller, file(arguments), url(arguments)));
    }

    public static StateCommand move(StateKeeper keeper) {
        return new StateCommand(
                List.of(DATABASE, CommonFlags.HELP),
                new Usage(
                        "berth move --db URL",
                        "Move the instance's state from SQLite to PostgreSQL",
                        "The instance must be down. Running jobs go on.",
                        "berth down && berth move --db postgresql://berth@db.example.org/berth &&"
                                + " berth up"),
                (caller, arguments) -> {
                    // An operand is not quoted back, since it may be the URL with its password.
                    String url =
                            url(arguments)
                                    .filter(_ -> arguments.operands().isEmpty())
                                    .orElseThrow(
                                            () ->
                                                    new BadInputException(
                                                            "say where to, and nothing else: berth"
                                                                + " move --db"
                                                                + " postgresql://USER@HOST/DATABASE"));
                    return keeper.move(caller, url);
                });
    }

    private static String file(Arguments arguments) {
        List<String> operands = arguments.operands();
        if (operands.size() != 1
                || Set.of("", "-").contains(operands.getFirst())
                || operands.getFirst().contains("://")) {
            throw new BadInputException("give the path of one backup file; see --help");
        }
        return operands.getFirst();
    }

    private static Optional<String> url(Arguments arguments) {
        Optional<String> url = arguments.value(DATABASE).map(String::strip);
        if (url.isPresent() && !url.get().contains("://")) {
            throw new BadInputException(
                    "--db takes a URL such as postgresql://berth@db.example.org/berth");
        }
        return url;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        caller.requireOwnProcess();
        caller.printError("berth: " + work.apply(caller, arguments) + "\n");
        return ExitStatus.DONE;
    }
}
