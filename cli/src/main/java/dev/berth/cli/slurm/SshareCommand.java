package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Association;
import dev.berth.formats.slurm.report.AssociationFields;
import dev.berth.formats.slurm.report.Associations;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.PolicyListing;

import java.util.List;
import java.util.Set;

/** Slurm's {@code sshare}. */
public final class SshareCommand extends ReportCommand {
    private static final String STANDARD =
            "Account,User,RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG_FIELDS =
            "Account,User,RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins";

    private static final Flag ACCOUNTS =
            Flag.valued("accounts", "NAMES", "Only these accounts").withShort('A');
    private static final Flag USERS =
            Flag.valued("users", "USERS", "Only these users").withShort('u');
    private static final Flag FORMAT =
            Flag.valued("format", "FIELDS", "Fields by name, as in account%30,user").withShort('o');
    private static final Flag LONG = Flag.plain("long", "More fields").withShort('l');

    private static final Flag ONLY_USERS =
            Flag.plain("Users", "Leave out the accounts' own rows").withShort('U');
    private static final Flag ALL = Flag.plain("all", "Every user, not only you").withShort('a');

    private final Instance instance;

    public SshareCommand(Instance instance) {
        super(
                "sshare",
                "sshare -U --format=account%30,user",
                List.of(
                        ACCOUNTS,
                        USERS,
                        FORMAT,
                        LONG,
                        Delimiters.PARSABLE,
                        Delimiters.PARSABLE2,
                        Delimiters.NO_HEADER,
                        ONLY_USERS,
                        ALL));
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "Show your accounts and their shares, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        refuseOperands(arguments.operands());
        Layout<Association> layout =
                AssociationFields.SHARES.accounting(
                        arguments
                                .value(FORMAT)
                                .orElse(arguments.has(LONG) ? LONG_FIELDS : STANDARD));
        Set<String> accounts = items(arguments.values(ACCOUNTS));
        ControllerClient controller = instance.controller(caller);
        Set<String> users =
                arguments.has(USERS) || arguments.has(ALL)
                        ? items(arguments.values(USERS))
                        : Set.of(controller.user().name());
        Delimiters.print(
                caller,
                arguments,
                layout,
                associations(controller).rows(accounts).stream()
                        .filter(row -> passes(accounts, row.account()))
                        .filter(
                                row ->
                                        row.isOfUser()
                                                ? passes(users, row.user())
                                                : !arguments.has(ONLY_USERS))
                        .toList());
        return ExitStatus.DONE;
    }

    static Associations associations(ControllerClient controller) {
        PolicyListing policy = controller.policy().show();
        return new Associations(
                policy.projects(),
                policy.qualities(),
                policy.standings(),
                controller.user().name());
    }
}
