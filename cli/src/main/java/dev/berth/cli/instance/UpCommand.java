package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;

import java.util.List;
import java.util.Optional;

/** {@code berth up} and {@code berth reload}. */
public final class UpCommand extends FlaggedCommand {
    private static final Flag CONFIGURATION =
            Flag.valued(
                    "config",
                    "FILE",
                    "The site's choices for this machine's hardware; read again at every later"
                            + " start");
    private static final Flag FORGET =
            Flag.plain("forget-cards", "Stop listing GPUs that were here before and are gone");

    private static final Flag SYSTEM =
            Flag.plain("system", "As root: serve all of this machine's users");

    private final Lifecycle lifecycle;
    private final boolean reloads;

    private UpCommand(Lifecycle lifecycle, boolean reloads, Usage usage) {
        super(
                FlagParser.anyOrder(
                        List.of(
                                ClusterFiles.FLAG,
                                CONFIGURATION,
                                FORGET,
                                SYSTEM,
                                CommonFlags.HELP)),
                usage);
        this.lifecycle = lifecycle;
        this.reloads = reloads;
    }

    public static UpCommand up(Lifecycle lifecycle) {
        return new UpCommand(
                lifecycle,
                false,
                new Usage(
                        "berth up [--config FILE | --cluster FILE...]",
                        "Start an instance on this machine's hardware",
                        "With --cluster the hosts are emulated, and the jobs are real processes."
                                + " Jobs that an earlier daemon left are taken up again.",
                        "berth up --cluster examples/lab.yaml"));
    }

    public static UpCommand reload(Lifecycle lifecycle) {
        return new UpCommand(
                lifecycle,
                true,
                new Usage(
                        "berth reload [--config FILE | --cluster FILE...]",
                        "Take up a changed configuration or cluster file",
                        "The files are checked first. The daemon then starts again; jobs and leases"
                                + " go on.",
                        "berth reload --cluster examples/lab.yaml"));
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
                arguments
                        .value(CONFIGURATION)
                        .map(path -> ClusterFiles.checkedConfiguration(caller, path));
        Lifecycle.Options options =
                new Lifecycle.Options(
                        ClusterFiles.readIfGiven(caller, arguments),
                        configuration,
                        arguments.has(FORGET),
                        arguments.has(SYSTEM));
        if (reloads) {
            lifecycle.reload(caller, options);
        } else if (!lifecycle.start(caller, options)) {
            caller.printError("berth: the instance is up already\n");
        }
        return ExitStatus.DONE;
    }
}
