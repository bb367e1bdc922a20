package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.lease.Lease;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** {@code berth lease renew}. */
final class RenewLease extends FlaggedCommand {
    private static final Flag TIME =
            Flag.valued("time", "[+]TIME", "Its new length from its start; with + so much more")
                    .withShort('t');
    private static final Flag UNTIL = Flag.valued("until", "WHEN", "Its new end");

    private final Instance instance;

    RenewLease(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(TIME, UNTIL, CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth lease renew NAME --time=[+]TIME | --until=WHEN",
                        "Move a lease's end",
                        "It keeps all its hardware until then, or stays as it is.",
                        "berth lease renew demo --time=+2h"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String name = Bookings.name(arguments);
        if (arguments.has(TIME) == arguments.has(UNTIL)) {
            throw new BadInputException("give --time or --until, as in --time=+2h");
        }
        ControllerClient controller = instance.controller(caller);
        Lease lease = Bookings.find(Bookings.current(controller), name);
        Instant now = Instant.now();
        Duration length =
                arguments
                        .value(TIME, text -> LeaseQuestions.renewedFor(lease, text))
                        .or(
                                () ->
                                        arguments.value(
                                                UNTIL,
                                                text ->
                                                        LeaseQuestions.renewedUntil(
                                                                lease,
                                                                text,
                                                                now,
                                                                caller.timeZone())))
                        .orElseThrow();
        return Bookings.report(
                caller,
                arguments,
                controller,
                controller.leases().renew(name, length),
                "lease " + lease.name() + " stays as it is");
    }
}
