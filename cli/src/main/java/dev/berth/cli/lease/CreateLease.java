package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Moments;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code berth lease create}. */
final class CreateLease extends DescribingCommand {
    private final Instance instance;

    CreateLease(Instance instance) {
        super(
                List.of(
                        LeaseFlags.WAIT,
                        LeaseFlags.USERS,
                        LeaseFlags.MAIL_USER,
                        LeaseFlags.MAINTENANCE),
                new FlaggedCommand.Usage(
                        "berth lease create NAME FLAGS [: FLAGS]... --time=TIME [--start=WHEN |"
                                + " --within=TIME] [--wait]",
                        "Book hardware now, at a time, or at the earliest slot in a window",
                        "Each group of flags is a part, "
                                + "and all the parts are booked or none.\n"
                                + "Exit status: 0 booked or in line, 2 bad input, 3 no slot in that"
                                + " time, 4 never, 5 unknown.",
                        "berth lease create demo -c8 --gres=gpu:1,nic:ConnectX-6:1 --time=6h"
                            + " --within=24h --wait\n"
                            + "berth lease create pair --site=east --gpus=1 : --site=west --gpus=1"
                            + " --time=2h"));
        this.instance = instance;
    }

    @Override
    int run(Caller caller, Arguments flags, Supplier<LeaseSpec> description) {
        if (flags.operands().size() > 1) {
            throw new BadInputException(
                    Texts.quote(flags.operands().get(1))
                            + " is not a flag, and a lease has one name; see --help");
        }
        ControllerClient controller = instance.controller(caller);
        LeaseSpec spec = description.get();
        if (spec.name().isEmpty()) {
            throw new BadInputException(
                    "a lease needs a name, as in: berth lease create demo --gpus=1 --time=6h");
        }
        Reply reply = controller.leases().create(spec);
        if (LeaseQuestions.isForWantOfHardware(spec, reply)) {
            SlotSearch.Result result = controller.leases().slots(spec, 1);
            if (result.obstacle().isPresent()) {
                return explain(caller, flags, controller, spec, result);
            }
        }
        if (reply instanceof Reply.LeaseAccepted(Lease lease) && spec.maintenance()) {
            return reportMaintenance(caller, flags, controller, lease);
        }
        return Bookings.report(caller, flags, controller, reply, "nothing was booked");
    }

    private static int explain(
            Caller caller,
            Arguments flags,
            ControllerClient controller,
            LeaseSpec spec,
            SlotSearch.Result result) {
        Verdict verdict = result.obstacle().orElseThrow().answer().verdict();
        ClusterView view = controller.hostsOf(result.later().stream());
        if (flags.has(CommonFlags.JSON)) {
            caller.print(new LeaseJson(view, caller.timeZone()).refused(result));
            return ExitStatus.of(verdict);
        }
        throw new CommandFailure(
                "nothing was booked. "
                        + new LeaseText(view, caller.timeZone())
                                .obstacle(spec, result, Instant.now())
                        + (verdict != Verdict.LATER
                                ? ""
                                : (result.later().isPresent()
                                                ? "--start or --within books a later slot, and "
                                                : "")
                                        + "--wait keeps a place in line."),
                ExitStatus.of(verdict));
    }

    /** Maintenance stops no job, so its maker must hear of those that may still be there. */
    private static int reportMaintenance(
            Caller caller, Arguments flags, ControllerClient controller, Lease lease) {
        Slot slot = lease.slot().orElseThrow();
        Set<String> hosts = Set.copyOf(slot.whole().hostNames());
        List<Job> jobs =
                controller.jobs(JobQuery.ACTIVE).jobs().stream()
                        .filter(
                                job ->
                                        job.placement().stream()
                                                .flatMap(
                                                        placement -> placement.hostNames().stream())
                                                .anyMatch(hosts::contains))
                        .filter(
                                job ->
                                        job.spec().lease().isEmpty()
                                                && job.deadline()
                                                        .map(slot.start()::isBefore)
                                                        .orElse(true))
                        .toList();
        ClusterView view = controller.hostsOf(Stream.of(slot));
        if (flags.has(CommonFlags.JSON)) {
            caller.print(
                    new LeaseJson(view, caller.timeZone())
                            .lease(lease, List.of(), "still_running", jobs));
            return ExitStatus.DONE;
        }
        caller.print(new LeaseText(view, caller.timeZone()).standing(lease, List.of()));
        if (!jobs.isEmpty()) {
            Table table = new Table("JOB", "USER", "HOSTS", "ENDS BY");
            jobs.forEach(
                    job ->
                            table.row(
                                    Long.toString(job.id()),
                                    job.user().name(),
                                    HostLists.compress(job.placement().orElseThrow().hostNames()),
                                    job.deadline()
                                            .map(end -> Moments.print(end, caller.timeZone()))
                                            .orElse("no limit")));
            caller.show(
                    "These jobs run there and may outlast its start. Berth does not stop them;"
                            + " `berth cancel` does.\n"
                            + table.render().indent(2));
        }
        return ExitStatus.DONE;
    }
}
