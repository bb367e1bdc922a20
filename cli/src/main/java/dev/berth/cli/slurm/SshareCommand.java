package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Association;
import dev.berth.formats.slurm.report.AssociationFields;
import dev.berth.formats.slurm.report.Layout;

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
                        Flag.plain("Users", "").withShort('U'),
                        Flag.plain("all", "").withShort('a')));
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
        Set<String> users = items(arguments.values(USERS));
        Delimiters.print(
                caller,
                arguments,
                layout,
                Association.visibleTo(instance.controller(caller).user()).stream()
                        .filter(row -> passes(accounts, row.account()) && passes(users, row.user()))
                        .toList());
        return ExitStatus.DONE;
    }
}
