package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.InventoryText;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;

import java.util.List;

/** {@code berth inventory}: the hardware as understood. */
public final class InventoryCommand extends FlaggedCommand {
    private static final FlagParser PARSER =
            FlagParser.anyOrder(List.of(ClusterFiles.FLAG, CommonFlags.JSON, CommonFlags.HELP));

    private final Instance instance;

    public InventoryCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth inventory [FLAGS]",
                        "Show the hardware as Berth understands it",
                        "The JSON is a cluster file that reads back the same.",
                        "berth inventory --json > cluster.json"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst())
                            + " is not a flag; give a file as --cluster FILE");
        }
        ClusterView view = cluster(caller, arguments, instance);
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? ClusterFileWriter.write(view)
                        : InventoryText.write(view));
        return ExitStatus.DONE;
    }

    /** The cluster in the files given, or else the live one. */
    static ClusterView cluster(Caller caller, Arguments arguments, Instance instance) {
        return arguments.has(ClusterFiles.FLAG)
                ? ClusterFiles.read(caller, arguments.values(ClusterFiles.FLAG))
                : instance.controller(caller).cluster();
    }
}
