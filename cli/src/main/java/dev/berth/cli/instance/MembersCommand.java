package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.wire.RollEntryMessage;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;

/** {@code berth members}. */
public final class MembersCommand extends FlaggedCommand {
    private final Instance instance;

    public MembersCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth members [--json]",
                        "List the controllers and the hosts that have joined",
                        "A version is shown for each that runs jobs and is responding.",
                        "berth members"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        List<RollEntryMessage> members = instance.controller(caller).members().list();
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(
                    JsonWriter.list(
                                    "members",
                                    members,
                                    (json, member) -> {
                                        json.writeStringProperty("name", member.getName())
                                                .writeStringProperty("role", role(member));
                                        if (!member.getVersion().isEmpty()) {
                                            json.writeStringProperty(
                                                    "version", member.getVersion());
                                        }
                                        if (!member.getAddress().isEmpty()) {
                                            json.writeStringProperty(
                                                    "address", member.getAddress());
                                        }
                                        expiry(caller, member)
                                                .ifPresent(
                                                        time ->
                                                                json.writeStringProperty(
                                                                        "certificate_expires",
                                                                        time.format(
                                                                                DateTimeFormatter
                                                                                        .ISO_OFFSET_DATE_TIME)));
                                    })
                            + "\n");
            return ExitStatus.DONE;
        }
        Table table = new Table("NAME", "ROLE", "VERSION", "ADDRESS", "CERTIFICATE UNTIL");
        for (RollEntryMessage member : members) {
            table.row(
                    member.getName(),
                    role(member),
                    member.getVersion().isEmpty() ? "-" : member.getVersion(),
                    member.getAddress(),
                    expiry(caller, member).map(time -> time.toLocalDate().toString()).orElse(""));
        }
        caller.print(table.render(caller.screen()));
        return ExitStatus.DONE;
    }

    private static Optional<ZonedDateTime> expiry(Caller caller, RollEntryMessage member) {
        return member.getExpires() == 0
                ? Optional.empty()
                : Optional.of(Instant.ofEpochMilli(member.getExpires()).atZone(caller.timeZone()));
    }

    private static String role(RollEntryMessage member) {
        return switch (member.getRole()) {
            case MEMBER_ROLE_LEADER -> "leader";
            case MEMBER_ROLE_STANDBY -> "standby";
            case MEMBER_ROLE_LOGIN -> "login";
            case MEMBER_ROLE_WORKER, UNRECOGNIZED -> "worker";
        };
    }
}
