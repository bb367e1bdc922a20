package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseText;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.lease.Lease;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** {@code berth lease list}. */
final class ListLeases extends FlaggedCommand {
    private static final Flag ALL = Flag.plain("all", "Also those that have ended").withShort('a');

    private final Instance instance;

    ListLeases(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(ALL, CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth lease list [FLAGS]",
                        "Show the leases and the waiting list",
                        "",
                        "berth lease list --all"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        ControllerClient controller = instance.controller(caller);
        List<Lease> leases =
                controller
                        .leases()
                        .list(arguments.has(ALL) ? Optional.of(Instant.EPOCH) : Optional.empty())
                        .leases();
        ClusterView view =
                controller.hostsOf(leases.stream().flatMap(lease -> lease.slot().stream()));
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(new LeaseJson(view, caller.timeZone()).list(leases));
        } else {
            caller.print(
                    leases.isEmpty()
                            ? "No leases. `berth lease create` books one.\n"
                            : new LeaseText(view, caller.timeZone()).list(leases, caller.screen()));
        }
        return ExitStatus.DONE;
    }
}
