package dev.berth.cli.place;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.doctor.Diagnosis;
import dev.berth.formats.doctor.Doctor;
import dev.berth.formats.doctor.Holders;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;

import java.util.List;
import java.util.Optional;

/** {@code berth doctor}: what is wrong with the hardware or its configuration. */
public final class DoctorCommand extends FlaggedCommand {
    private static final Flag LIVE =
            Flag.plain("live", "Compare the files with the hosts of the running instance");
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    List.of(ClusterFiles.FLAG, LIVE, CommonFlags.JSON, CommonFlags.HELP));

    private final Instance instance;

    public DoctorCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth doctor [FLAGS]",
                        "Find faults in the hardware or its configuration",
                        "Compares what is declared with what is detected. Exits 1 on an error.",
                        "berth doctor --cluster /etc/slurm/slurm.conf --cluster gpu01=smi.xml"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        InventoryCommand.refuseOperands(arguments);
        Diagnosis diagnosis = examine(caller, arguments);
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? diagnosis.json()
                        : diagnosis.text(caller.screen()));
        return diagnosis.errors() > 0 ? ExitStatus.FAILURE : ExitStatus.DONE;
    }

    private Diagnosis examine(Caller caller, Arguments arguments) {
        List<String> files = arguments.values(ClusterFiles.FLAG);
        if (!files.isEmpty() && !arguments.has(LIVE)) {
            return Doctor.examine(ClusterFiles.sources(caller, files), Optional.empty());
        }
        ControllerClient controller = instance.controller(caller);
        // The files are parsed in the daemon, at the expense of all its users.
        if (!files.isEmpty() && !controller.isAdministrator()) {
            throw new CommandFailure(
                    "only an administrator may compare files with the running instance; without"
                            + " --live, anyone may examine them");
        }
        ClusterView live = controller.cluster();
        return files.isEmpty()
                ? Doctor.examine(
                        live,
                        new Holders(
                                controller.jobs(JobQuery.ACTIVE).jobs(),
                                controller.leases().current()))
                : Doctor.examine(ClusterFiles.sourcesHere(caller, files), Optional.of(live));
    }
}
