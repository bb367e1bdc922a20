package dev.berth.cli.login;

import dev.berth.agent.system.NameService;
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
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code berth pam}, which pam_exec runs as root. Any status but 0 refuses the login. */
public final class PamCommand extends FlaggedCommand {
    private static final Flag HOST =
            Flag.valued("host", "NAME", "This host's name in Berth, if it joined under another");
    private static final FlagParser PARSER = FlagParser.anyOrder(List.of(HOST, CommonFlags.HELP));

    private final Instance instance;

    public PamCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth pam [FLAGS]",
                        "Admit logins by users who hold something here",
                        "For pam_exec, in the account and session stacks. It admits root, and users"
                            + " with a running\n"
                            + "job or an active lease on this host, and puts a login in its user's"
                            + " newest job.",
                        "account required pam_exec.so stdout /usr/bin/berth pam"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String type = caller.environment().getOrDefault("PAM_TYPE", "");
        String name = caller.environment().getOrDefault("PAM_USER", "");
        // In the auth stack, success would stand for a password.
        if (name.isEmpty()
                || !List.of("account", "open_session", "close_session").contains(type)
                || !arguments.operands().isEmpty()) {
            throw new BadInputException(
                    "this is for pam_exec to run, in the account and session stacks; see berth pam"
                            + " --help");
        }
        if (type.equals("close_session")) {
            return ExitStatus.DONE;
        }
        User user =
                NameService.user(name)
                        .orElseThrow(
                                () ->
                                        new CommandFailure(
                                                "no user here is named " + Texts.quote(name)));
        if (user.uid() == 0) {
            return ExitStatus.DONE;
        }

        String host = arguments.value(HOST).orElseGet(caller::hostName);
        ControllerClient own = instance.controller(caller);
        if (own.user().uid() != 0) {
            throw new CommandFailure("only root may ask whether to admit a login");
        }
        // As the user, since the site need not trust this host's root.
        ControllerClient controller = own.onBehalfOf(user);
        Optional<Job> newest =
                controller
                        .jobs(
                                new JobQuery(
                                        Set.of(),
                                        Set.of(Long.toString(user.uid())),
                                        Set.of(),
                                        Optional.empty(),
                                        false))
                        .jobs()
                        .stream()
                        .filter(
                                job ->
                                        job.user().uid() == user.uid()
                                                && job.state() == State.RUNNING
                                                && job.placement()
                                                        .orElseThrow()
                                                        .on(host)
                                                        .isPresent())
                        .max(
                                Comparator.comparing(
                                                (Job job) -> job.progress().started().orElseThrow())
                                        .thenComparingLong(Job::id));
        if (newest.isEmpty() && !holdsLease(controller, user, host)) {
            throw new CommandFailure(
                    Texts.printable(name)
                            + " has no running job and no active lease on "
                            + Texts.printable(host)
                            + "; start one with salloc or `berth lease create`");
        }
        if (type.equals("open_session") && newest.isPresent()) {
            new Adoption(caller, controller, newest.get(), host).adoptCallersParent();
        }
        return ExitStatus.DONE;
    }

    private static boolean holdsLease(ControllerClient controller, User user, String host) {
        return controller.leases().current().stream()
                .anyMatch(
                        lease ->
                                lease.phase() == Lease.Phase.ACTIVE
                                        && lease.admits(user)
                                        && lease.slot().orElseThrow().whole().on(host).isPresent());
    }
}
