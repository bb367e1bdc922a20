package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseText;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** {@code berth lease show}. */
final class ShowLease extends FlaggedCommand {
    private final Instance instance;

    ShowLease(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth lease show NAME",
                        "Show a lease's hardware, people and jobs",
                        "",
                        "berth lease show demo"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String name = Bookings.name(arguments);
        ControllerClient controller = instance.controller(caller);
        List<Lease> leases = Bookings.current(controller);
        if (leases.stream().noneMatch(lease -> lease.name().equals(name))) {
            leases = controller.leases().list(Optional.of(Instant.EPOCH)).leases();
        }
        Lease lease = Bookings.find(leases, name);
        ClusterView view = controller.hostsOf(lease.slot().stream());
        List<Job> jobs = Bookings.jobsIn(controller, lease);
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? new LeaseJson(view, caller.timeZone()).lease(lease, leases, "jobs", jobs)
                        : caller.screen()
                                .fit(
                                        new LeaseText(view, caller.timeZone())
                                                .details(lease, leases, jobs)));
        return ExitStatus.DONE;
    }
}
