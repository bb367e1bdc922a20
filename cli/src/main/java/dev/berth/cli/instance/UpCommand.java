package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;

import java.util.List;

/** {@code berth up}. */
public final class UpCommand extends FlaggedCommand {
    private final Lifecycle lifecycle;

    public UpCommand(Lifecycle lifecycle) {
        super(
                FlagParser.anyOrder(List.of(ClusterFiles.FLAG, CommonFlags.HELP)),
                new Usage(
                        "berth up [--cluster FILE]...",
                        "Start an instance on this machine's hardware",
                        "With --cluster the hosts are emulated, and the jobs are real processes."
                                + " Jobs that an earlier daemon left are taken up again.",
                        "berth up --cluster examples/lab.yaml"));
        this.lifecycle = lifecycle;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        if (!lifecycle.start(caller, ClusterFiles.readIfGiven(caller, arguments))) {
            caller.printError("berth: the instance is up already\n");
        }
        return ExitStatus.DONE;
    }
}
