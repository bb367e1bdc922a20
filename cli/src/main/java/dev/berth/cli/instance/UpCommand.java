package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code berth up}. */
public final class UpCommand extends FlaggedCommand {
    private static final Flag CONFIGURATION =
            Flag.valued(
                    "config",
                    "FILE",
                    "The site's choices for this machine's hardware; read again at every later"
                            + " start");
    private static final Flag FORGET =
            Flag.plain("forget-cards", "Stop listing GPUs that were here before and are gone");

    private final Lifecycle lifecycle;

    public UpCommand(Lifecycle lifecycle) {
        super(
                FlagParser.anyOrder(
                        List.of(ClusterFiles.FLAG, CONFIGURATION, FORGET, CommonFlags.HELP)),
                new Usage(
                        "berth up [--config FILE | --cluster FILE...]",
                        "Start an instance on this machine's hardware",
                        "With --cluster the hosts are emulated, and the jobs are real processes."
                                + " Jobs that an earlier daemon left are taken up again.",
                        "berth up --cluster examples/lab.yaml"));
        this.lifecycle = lifecycle;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        if (arguments.has(CONFIGURATION) || arguments.has(FORGET)) {
            if (arguments.has(ClusterFiles.FLAG)) {
                throw new BadInputException(
                        "--config and --forget-cards are for this machine's own hardware; with"
                                + " --cluster, put the site's choices in the cluster file");
            }
            caller.requireOwnProcess();
        }
        Optional<String> configuration =
                arguments.value(CONFIGURATION).map(path -> checked(caller, path));
        if (!lifecycle.start(
                caller,
                new Lifecycle.Options(
                        ClusterFiles.readIfGiven(caller, arguments),
                        configuration,
                        arguments.has(FORGET)))) {
            caller.printError("berth: the instance is up already\n");
        }
        return ExitStatus.DONE;
    }

    /** Returns the file's absolute path. */
    private static String checked(Caller caller, String path) {
        try {
            if (!path.equals("/dev/null")) {
                var _ =
                        MachineConfiguration.read(
                                Source.of(path, caller.readFile(path, 0, Source.MAX_BYTES + 1)));
            }
        } catch (IOException failure) {
            throw new BadInputException(
                    "cannot read " + Texts.quote(path) + ": " + failure.getMessage());
        }
        return path.startsWith("/") ? path : caller.directory() + "/" + path;
    }
}
