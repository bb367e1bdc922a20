package dev.berth.cli.instance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.protocol.link.Invitation;

import java.util.List;
import java.util.Optional;

/** {@code berth join}. */
public final class JoinCommand extends FlaggedCommand {
    private static final int MAX_TOKEN_BYTES = 4096;
    private static final Flag TOKEN =
            Flag.valued("token", "TOKEN", "From `berth token`; - reads it from standard input");
    private static final Flag NAME =
            Flag.valued(
                    "name", "NAME", "This host's name in the cluster; the machine's by default");
    private static final Flag LOGIN =
            Flag.plain("login", "Take users' commands, and run no jobs").withAlias("no-jobs");
    private static final Flag EMULATED =
            Flag.valued(
                    "cluster",
                    "FILE",
                    "Emulate the host in this file instead of using the machine's hardware");

    private final Lifecycle lifecycle;

    public JoinCommand(Lifecycle lifecycle) {
        super(
                FlagParser.anyOrder(
                        List.of(TOKEN, NAME, LOGIN, UpCommand.SYSTEM, EMULATED, CommonFlags.HELP)),
                new Usage(
                        "berth join ADDRESS[,ADDRESS] --token=TOKEN [--name=NAME] [--login]",
                        "Add this machine to a cluster",
                        "`berth token` on the controller prints the whole line. It returns once the"
                                + " host is in. After that, plain `berth up` starts it.",
                        "berth join 10.0.0.1:7419 --token=berth1... --name=gpu07"));
        this.lifecycle = lifecycle;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.operands().size() != 1 || !arguments.has(TOKEN)) {
            throw new BadInputException(
                    "give the controller's address and a token: `berth token` on the controller"
                            + " prints the whole line");
        }
        caller.requireOwnProcess();
        List<String> controllers =
                Splitter.on(',')
                        .splitToStream(arguments.operands().getFirst())
                        .map(UpCommand::address)
                        .toList();
        String token = arguments.value(TOKEN).orElseThrow();
        Invitation invitation =
                Invitation.parse(
                                token.equals("-")
                                        ? new String(
                                                ClusterFiles.bytes(caller, "-", MAX_TOKEN_BYTES),
                                                UTF_8)
                                        : token)
                        .orElseThrow(
                                () ->
                                        new BadInputException(
                                                "that token is cut short or misspelt; copy all of"
                                                        + " the line that `berth token` prints"));
        lifecycle.join(
                caller,
                new Lifecycle.Joining(
                        controllers,
                        invitation,
                        arguments.value(NAME),
                        arguments.has(UpCommand.SYSTEM),
                        arguments.has(LOGIN),
                        arguments.has(EMULATED)
                                ? Optional.of(ClusterFiles.read(caller, arguments.values(EMULATED)))
                                : Optional.empty()));
        return ExitStatus.DONE;
    }
}
