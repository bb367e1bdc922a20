package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Moments;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeaseSpec;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code berth when}: the earliest slots for a request. */
public final class WhenCommand extends DescribingCommand {
    private final Instance instance;

    public WhenCommand(Instance instance) {
        super(
                List.of(ClusterFiles.FLAG),
                new FlaggedCommand.Usage(
                        "berth when FLAGS [: FLAGS]... --time=TIME [--within=TIME] [--start=WHEN]",
                        "Show the earliest slots for a request",
                        "Nothing is booked; berth lease create with the same "
                                + "flags and --within takes the first. Without --within it looks 30"
                                + " days ahead.\n"
                                + "Exit status: 0 now, 2 bad input, 3 later, 4 never, 5 unknown.",
                        "berth when -c8 --gres=gpu:1,nic:ConnectX-6:1 --time=6h --within=24h"));
        this.instance = instance;
    }

    @Override
    int run(Caller caller, Arguments flags, Supplier<LeaseSpec> description) {
        CommonFlags.refuseOperands(flags);
        // This settles where the command runs, which must come before it reads any input.
        Optional<ClusterView> described = ClusterFiles.readIfGiven(caller, flags);
        LeaseSpec spec = LeaseQuestions.search(description.get(), Instant.now());
        SlotSearch.Result result;
        ClusterView view;
        if (described.isPresent()) {
            view = described.get();
            result =
                    new Allocator(CardPredicates.INSTANCE)
                            .slots(
                                    SchedulerState.empty(view, 0),
                                    new User(0, 0, ""),
                                    spec,
                                    Instant.now(),
                                    LeaseQuestions.SLOTS);
        } else {
            ControllerClient controller = ClusterFiles.orInstance(caller, instance);
            result = controller.leases().slots(spec, LeaseQuestions.SLOTS);
            view =
                    controller.hostsOf(
                            Stream.concat(result.slots().stream(), result.later().stream()));
        }
        Instant now = Instant.now();
        Verdict verdict = LeaseQuestions.verdict(result, now);
        LeaseText text = new LeaseText(view, caller.timeZone());
        if (flags.has(CommonFlags.JSON)) {
            caller.print(new LeaseJson(view, caller.timeZone()).search(result, verdict));
        } else if (verdict == Verdict.INVALID) {
            throw new BadInputException(text.obstacle(spec, result, now));
        } else if (result.slots().isEmpty()) {
            caller.print(
                    caller.screen()
                            .answer(
                                    AnswerText.word(verdict)
                                            + ": "
                                            + (verdict == Verdict.LATER
                                                    ? "No slot in that time. "
                                                    : "")
                                            + text.obstacle(spec, result, now)));
        } else {
            caller.print(text.slots(result.slots(), now, caller.screen()));
            if (described.isEmpty() && caller.screen().isTerminal()) {
                caller.show(
                        "To book the first, give the same flags to: berth lease create NAME"
                                + (flags.has(LeaseFlags.WITHIN) || verdict == Verdict.NOW
                                        ? ""
                                        : " --start='"
                                                + Moments.print(
                                                        result.slots().getFirst().start(),
                                                        caller.timeZone())
                                                + "'")
                                + "\n");
            }
        }
        return ExitStatus.of(verdict);
    }
}
