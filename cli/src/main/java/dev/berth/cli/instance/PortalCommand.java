package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.PortalKeeper;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code berth portal}. */
public final class PortalCommand extends FlaggedCommand {
    private static final Flag LISTEN =
            Flag.valued(
                    "listen", "HOST:PORT", "Where it listens; by default a free port on loopback");
    private static final Flag CERTIFICATE =
            Flag.valued("tls-certificate", "FILE", "Serve HTTPS with this PEM chain");
    private static final Flag KEY = Flag.valued("tls-key", "FILE", "The certificate's PEM key");
    private static final Flag PROXY =
            Flag.valued(
                    "proxy",
                    "URL",
                    "It is behind a proxy that browsers reach at this https:// address");
    private static final Flag STOP = Flag.plain("stop", "Stop it, and forget these flags");

    private final Instance instance;

    public PortalCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        List.of(LISTEN, CERTIFICATE, KEY, PROXY, STOP, CommonFlags.HELP)),
                new Usage(
                        "berth portal [--listen=HOST:PORT] [--tls-certificate=FILE --tls-key=FILE |"
                                + " --proxy=URL]",
                        "Print an address that signs you in to the web portal, once",
                        "The portal starts if need be, and from then on with the daemon.",
                        "xdg-open \"$(berth portal)\""));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        // A user whom the controller would refuse should hear that here, not in the browser.
        ControllerClient controller = instance.controller(caller);
        if (arguments.has(STOP)) {
            instance.portal().stopPortal();
            return ExitStatus.DONE;
        }
        var _ = controller.isAdministrator();
        PortalKeeper.Reach reach =
                new PortalKeeper.Reach(
                        arguments.value(LISTEN).map(PortalCommand::address).orElse(""),
                        path(caller, arguments, CERTIFICATE),
                        path(caller, arguments, KEY),
                        arguments
                                .value(PROXY)
                                .orElse("")
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("(:443)?/?$", ""));
        caller.print(
                instance.portal()
                                .signIn(
                                        Optional.of(reach)
                                                .filter(
                                                        _ ->
                                                                Stream.of(
                                                                                LISTEN,
                                                                                CERTIFICATE,
                                                                                KEY,
                                                                                PROXY)
                                                                        .anyMatch(arguments::has)))
                        + "\n");
        if (caller.terminalColumns().isPresent()) {
            caller.printError("berth: that address works once, within 5 minutes\n");
        }
        return ExitStatus.DONE;
    }

    private static String address(String text) {
        if (text.matches("\\d+")) {
            return UpCommand.address("127.0.0.1:" + text);
        }
        if (!text.matches(".*:\\d+")) {
            throw new BadInputException("--listen needs a port, as in 127.0.0.1:8080");
        }
        return UpCommand.address(text);
    }

    private static String path(Caller caller, Arguments arguments, Flag flag) {
        String path = arguments.value(flag).orElse("");
        if (!Texts.printable(path).equals(path)) {
            throw new BadInputException(flag.dashed() + " has a control character in it");
        }
        return path.isEmpty() || path.startsWith("/") ? path : caller.directory() + "/" + path;
    }
}
