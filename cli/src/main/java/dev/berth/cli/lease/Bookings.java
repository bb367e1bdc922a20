package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.RefusalText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.util.List;

/** What the lease commands have in common: finding a lease, and printing the scheduler's reply. */
final class Bookings {
    private Bookings() {}

    /** The one operand. */
    static String name(Arguments arguments) {
        if (arguments.operands().size() != 1) {
            throw new BadInputException(
                    "give the name of one lease; `berth lease list` shows them");
        }
        return arguments.operands().getFirst();
    }

    static List<Lease> current(ControllerClient controller) {
        return controller.leases().current();
    }

    /** The newest of that name. */
    static Lease find(List<Lease> leases, String name) {
        return leases.reversed().stream()
                .filter(lease -> lease.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        "there is no lease "
                                                + Texts.shorten(name)
                                                + "; "
                                                + Spelling.nearest(
                                                                name,
                                                                leases.stream()
                                                                        .map(Lease::name)
                                                                        .toList())
                                                        .map(near -> "did you mean " + near + "?")
                                                        .orElse("`berth lease list` shows them")));
    }

    static List<Job> jobsIn(ControllerClient controller, Lease lease) {
        return lease.phase() == Lease.Phase.ENDED
                ? List.of()
                : controller.jobs(JobQuery.ACTIVE).jobs().stream()
                        .filter(job -> job.spec().lease().equals(lease.name()))
                        .toList();
    }

    /** Prints the lease as it now stands, or the refusal, and returns the status to exit with. */
    static int report(
            Caller caller,
            Arguments arguments,
            ControllerClient controller,
            Reply reply,
            String failure) {
        boolean asJson = arguments.has(CommonFlags.JSON);
        if (reply instanceof Reply.Refused refusal) {
            if (!asJson) {
                throw new CommandFailure(
                        failure + ": " + Texts.printable(RefusalText.of(refusal)),
                        status(refusal.reason()));
            }
            caller.print(LeaseJson.refused(refusal));
            return status(refusal.reason());
        }
        Lease lease = ((Reply.LeaseAccepted) reply).lease();
        ClusterView view = controller.hostsOf(lease.slot().stream());
        List<Lease> line = lease.phase() == Lease.Phase.WAITING ? current(controller) : List.of();
        caller.print(
                asJson
                        ? new LeaseJson(view, caller.timeZone()).lease(lease, line)
                        : caller.screen()
                                .fit(
                                        new LeaseText(view, caller.timeZone()).standing(lease, line)
                                                + (caller.screen().isTerminal()
                                                        ? LeaseText.use(lease)
                                                        : "")));
        return ExitStatus.DONE;
    }

    private static int status(Refusal reason) {
        if (reason == Refusal.ACCESS) {
            return ExitStatus.FAILURE;
        }
        if (reason == Refusal.NO_SLOT || reason == Refusal.QUOTA) {
            return ExitStatus.LATER;
        }
        return reason == Refusal.PERMISSION ? ExitStatus.NEVER : ExitStatus.BAD_INPUT;
    }
}
