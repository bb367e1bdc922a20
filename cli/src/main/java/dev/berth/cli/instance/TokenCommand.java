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
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.MemberClient;
import dev.berth.protocol.TokenClient;
import dev.berth.protocol.wire.InviteResult;
import dev.berth.protocol.wire.IssueTokenResult;
import dev.berth.protocol.wire.TokenMessage;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** {@code berth token}. */
public final class TokenCommand extends FlaggedCommand {
    private static final Duration USUAL_LIFE = Duration.ofHours(1);
    private static final Flag VALID =
            Flag.valued("valid", "TIME", "How long it lasts; by default 1h, or 90d with --api");
    private static final Duration API_LIFE = Duration.ofDays(90);
    private static final Flag API =
            Flag.plain("api", "Print a bearer token for the REST API, with your own rights");
    private static final Flag NAME = Flag.valued("name", "TEXT", "What that token is for");
    private static final Flag LIST =
            Flag.plain("list", "List your API tokens and browsers' sessions");
    private static final Flag REVOKE = Flag.valued("revoke", "ID", "End one of them");
    private static final Flag WITHDRAW =
            Flag.plain(
                    "withdraw", "End every token for joining instead; hosts that have joined stay");

    private final Instance instance;

    public TokenCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        List.of(
                                VALID,
                                WITHDRAW,
                                API,
                                NAME,
                                LIST,
                                REVOKE,
                                CommonFlags.JSON,
                                CommonFlags.HELP)),
                new Usage(
                        "berth token [--api] [--valid=TIME] | --withdraw | --list | --revoke=ID",
                        "Print the line that joins a host, or a token for the REST API",
                        "Anyone can use either until it expires, so keep it as you would a"
                                + " password.",
                        "berth token | ssh gpu07 sh"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        Optional<Duration> valid = arguments.value(VALID).map(Durations::parse);
        if (arguments.has(LIST) || arguments.has(REVOKE) || arguments.has(API)) {
            serveBearers(caller, arguments, valid.orElse(API_LIFE));
            return ExitStatus.DONE;
        }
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

    private void serveBearers(Caller caller, Arguments arguments, Duration valid) {
        TokenClient tokens = instance.controller(caller).tokens();
        if (arguments.has(REVOKE)) {
            tokens.revoke(arguments.value(REVOKE).orElseThrow());
        } else if (arguments.has(LIST)) {
            list(caller, tokens.list(), arguments.has(CommonFlags.JSON));
        } else {
            String origin = instance.portal().origin();
            IssueTokenResult issued = tokens.issue(arguments.value(NAME).orElse(""), false, valid);
            caller.print(issued.getSecret() + "\n");
            if (caller.terminalColumns().isPresent()) {
                caller.printError(
                        "berth: it is good at "
                                + origin
                                + "/api/v1 for "
                                + Durations.print(valid)
                                + "; `berth token --revoke="
                                + issued.getToken().getId()
                                + "` ends it\n");
            }
        }
    }

    private static void list(Caller caller, List<TokenMessage> tokens, boolean asJson) {
        Function<TokenMessage, String> kind = token -> token.getSession() ? "session" : "api";
        Function<TokenMessage, String> expiry =
                token ->
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                Instant.ofEpochSecond(token.getExpires() / 1000)
                                        .atZone(caller.timeZone()));
        if (asJson) {
            caller.print(
                    JsonWriter.list(
                                    "tokens",
                                    tokens,
                                    (json, token) ->
                                            json.writeStringProperty("id", token.getId())
                                                    .writeStringProperty(
                                                            "user", token.getUser().getName())
                                                    .writeStringProperty("kind", kind.apply(token))
                                                    .writeStringProperty("name", token.getName())
                                                    .writeStringProperty(
                                                            "expires", expiry.apply(token)))
                            + "\n");
            return;
        }
        Table table = new Table("ID", "USER", "KIND", "EXPIRES", "NAME");
        tokens.forEach(
                token ->
                        table.row(
                                token.getId(),
                                token.getUser().getName(),
                                kind.apply(token),
                                expiry.apply(token),
                                token.getName()));
        caller.print(table.render(caller.screen()));
    }
}
