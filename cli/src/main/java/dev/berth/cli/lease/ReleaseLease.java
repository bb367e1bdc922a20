package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.lease.Lease;

import java.util.List;

/** {@code berth lease release}. */
final class ReleaseLease extends FlaggedCommand {
    private static final Flag FORCE =
            Flag.plain(
                    "force",
                    "Free its hardware without waiting for its jobs to go; for administrators");

    private final Instance instance;

    ReleaseLease(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(FORCE, CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth lease release NAME [--force]",
                        "End a lease, or give up its place in line",
                        "Its jobs are cancelled.",
                        "berth lease release demo"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String name = Bookings.name(arguments);
        ControllerClient controller = instance.controller(caller);
        Reply reply = controller.leases().release(name, arguments.has(FORCE));
        if (reply instanceof Reply.LeaseAccepted(Lease lease) && !arguments.has(CommonFlags.JSON)) {
            caller.print(
                    "Lease "
                            + Texts.printable(name)
                            + " is released"
                            + (lease.phase() == Lease.Phase.CLEARING
                                    ? "; its hardware is free once its jobs have stopped.\n"
                                    : ".\n"));
            return ExitStatus.DONE;
        }
        return Bookings.report(caller, arguments, controller, reply, "nothing was released");
    }
}
