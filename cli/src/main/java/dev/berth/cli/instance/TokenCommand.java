package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Durations;
import dev.berth.protocol.MemberClient;
import dev.berth.protocol.wire.InviteResult;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** {@code berth token}. */
public final class TokenCommand extends FlaggedCommand {
    private static final Duration USUAL_LIFE = Duration.ofHours(1);
    private static final Flag VALID =
            Flag.valued("valid", "TIME", "How long it lasts; 1h by default");
    private static final Flag WITHDRAW =
            Flag.plain(
                    "withdraw", "End every token for joining instead; hosts that have joined stay");

    private final Instance instance;

    public TokenCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(VALID, WITHDRAW, CommonFlags.HELP)),
                new Usage(
                        "berth token [--valid=TIME | --withdraw]",
                        "Print the line that joins a host to this cluster",
                        "Any number of hosts can use it until it expires, so keep it as you would a"
                                + " password.",
                        "berth token | ssh gpu07 sh"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        Optional<Duration> valid = arguments.value(VALID).map(Durations::parse);
        MemberClient members = instance.controller(caller).members();
        if (arguments.has(WITHDRAW)) {
            int count = members.withdrawInvitations();
            caller.printError("berth: withdrew " + count + (count == 1 ? " token\n" : " tokens\n"));
            return ExitStatus.DONE;
        }
        InviteResult invitation = members.invite(valid.orElse(USUAL_LIFE));
        String controllers = String.join(",", invitation.getSite().getControllersList());
        caller.print(
                "berth join "
                        + (controllers.contains("[") ? "'" + controllers + "'" : controllers)
                        + (invitation.getSite().getMultiUser() ? " --system" : "")
                        + " --token="
                        + invitation.getToken()
                        + "\n");
        if (caller.terminalColumns().isPresent()) {
            caller.printError(
                    "berth: run that"
                            + (invitation.getSite().getMultiUser() ? " as root" : "")
                            + " on each new host within "
                            + Durations.print(valid.orElse(USUAL_LIFE))
                            + "\n");
        }
        return ExitStatus.DONE;
    }
}
