package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.HostLists;
import dev.berth.protocol.ControllerClient;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** {@code berth revoke}. */
public final class RevokeCommand extends FlaggedCommand {
    private static final Flag FORCE =
            Flag.plain("force", "Even if jobs are running there; they are requeued, or fail");

    private final Instance instance;

    public RevokeCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(FORCE, CommonFlags.HELP)),
                new Usage(
                        "berth revoke HOSTS [--force]",
                        "Put joined hosts out of the cluster",
                        "Their certificates stop working at once. Give a standby's address to have"
                                + " the hosts forget it.",
                        "berth revoke 'gpu[07-08]'"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        List<String> names =
                arguments.operands().stream()
                        .flatMap(
                                word ->
                                        word.contains(":")
                                                ? Stream.of(word)
                                                : HostLists.expand(word).stream())
                        .toList();
        if (names.isEmpty()) {
            throw new BadInputException(
                    "name the hosts, as in gpu[07-08]; `berth members` lists them");
        }
        ControllerClient controller = instance.controller(caller);
        int busy = DownCommand.jobsOn(controller, Set.copyOf(names)).size();
        if (busy > 0 && !arguments.has(FORCE)) {
            throw new CommandFailure(
                    busy
                            + (busy == 1 ? " job is" : " jobs are")
                            + " running there. Drain the hosts and wait, or add --force");
        }
        controller.members().revoke(names);
        return ExitStatus.DONE;
    }
}
