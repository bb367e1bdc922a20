package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.InventoryText;
import dev.berth.formats.cluster.ClusterFileWriter;
import dev.berth.formats.cluster.ConfigurationWriter;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.config.SlurmExport;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.YamlWriter;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.ControllerClient;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code berth inventory}: the hardware as understood. */
public final class InventoryCommand extends FlaggedCommand {
    private static final List<String> FORMATS = List.of("yaml", "json", "config", "slurm");
    private static final Flag FORMAT =
            Flag.valued(
                    "format",
                    "yaml|json|config|slurm",
                    "Export a cluster file, a file for `berth up --config`, or Slurm's lines");
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    List.of(
                            ClusterFiles.FLAG,
                            FORMAT,
                            Pictures.FLAG,
                            CommonFlags.JSON,
                            CommonFlags.HELP));

    private final Instance instance;

    public InventoryCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth inventory [FLAGS] [--svg [HOSTS...]]",
                        "Show the hardware as Berth understands it",
                        "The YAML and the JSON are cluster files that read back the same.",
                        "berth inventory --format=yaml > cluster.yaml"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        Pictures.refuseWith(arguments, FORMAT, CommonFlags.JSON);
        if (arguments.has(Pictures.FLAG)) {
            ClusterView view = cluster(caller, arguments, instance);
            Pictures.print(
                    caller,
                    live(caller, arguments, instance),
                    view,
                    arguments.operands().stream()
                            .flatMap(list -> HostLists.expand(list).stream())
                            .distinct()
                            .toList(),
                    Optional.empty());
            return ExitStatus.DONE;
        }
        refuseOperands(arguments);
        Optional<String> format =
                arguments.value(FORMAT, word -> Spelling.oneOf(word, FORMATS, "format"));
        if (arguments.has(CommonFlags.JSON) && !format.orElse("json").equals("json")) {
            throw new BadInputException("--json and --format ask for different things; give one");
        }
        ClusterView view = cluster(caller, arguments, instance);
        caller.print(
                switch (format.orElse(arguments.has(CommonFlags.JSON) ? "json" : "")) {
                    case "json" -> ClusterFileWriter.write(view);
                    case "yaml" -> YamlWriter.ofJson(ClusterFileWriter.write(view), "hosts");
                    case "config" -> configuration(caller, view);
                    case "slurm" -> SlurmExport.write(view.cluster());
                    default -> InventoryText.write(view, caller.screen());
                });
        return ExitStatus.DONE;
    }

    static void refuseOperands(Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst())
                            + " is not a flag; give a file as --cluster FILE");
        }
    }

    /** The cluster in the files given, or else the live one. */
    static ClusterView cluster(Caller caller, Arguments arguments, Instance instance) {
        return arguments.has(ClusterFiles.FLAG)
                ? ClusterFiles.read(caller, arguments.values(ClusterFiles.FLAG))
                : ClusterFiles.orInstance(caller, instance).cluster();
    }

    static Optional<ControllerClient> live(Caller caller, Arguments arguments, Instance instance) {
        return arguments.has(ClusterFiles.FLAG)
                ? Optional.empty()
                : Optional.of(instance.controller(caller));
    }

    private static String configuration(Caller caller, ClusterView view) {
        List<String> notes = new ArrayList<>();
        for (HostView host : view.hosts()) {
            for (Outage outage : host.outages()) {
                if (!outage.isWholeHost()) {
                    String note =
                            host.name()
                                    + ":"
                                    + outage.device()
                                    + " is out of service ("
                                    + outage.reason()
                                    + "), which is not carried over; `berth drain` it once the host"
                                    + " has joined";
                    notes.add(Texts.printable(note));
                }
            }
        }
        ClusterFiles.printNotes(caller, notes);
        return YamlWriter.ofJson(ConfigurationWriter.write(view), "joined");
    }
}
