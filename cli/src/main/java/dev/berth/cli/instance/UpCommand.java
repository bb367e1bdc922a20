package dev.berth.cli.instance;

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
import dev.berth.formats.text.Texts;
import dev.berth.protocol.link.Addresses;

import java.util.List;
import java.util.Optional;

/** {@code berth up} and {@code berth reload}. */
public final class UpCommand extends FlaggedCommand {
    private static final Flag CONFIGURATION =
            Flag.valued(
                    "config",
                    "FILE",
                    "The site's choices for this machine's hardware; read again at every later"
                            + " start");
    private static final Flag FORGET =
            Flag.plain("forget-cards", "Stop listing GPUs that were here before and are gone");

    static final Flag SYSTEM = Flag.plain("system", "As root: serve all of this machine's users");
    private static final Flag LISTEN =
            Flag.valued(
                    "listen",
                    "ADDRESS",
                    "Let other hosts join at HOST[:PORT]; none closes it again");
    private static final Flag DATABASE =
            Flag.valued(
                    "db", "URL", "Keep the state in PostgreSQL, which other controllers may share");
    private static final Flag KUBECONFIG =
            Flag.valued(
                    "kubeconfig",
                    "FILE",
                    "Schedule on this Kubernetes cluster too; in-cluster for the pod's own, none to"
                            + " undo");
    private static final Flag NODE_SELECTOR =
            Flag.valued(
                    "node-selector",
                    "SELECTOR",
                    "Only its nodes with these labels, as for kubectl -l; empty for all");
    private static final Flag NO_JOBS = Flag.plain("no-jobs", "Run no jobs on this machine");
    private static final Flag JOBS = Flag.plain("jobs", "Undo --no-jobs");

    private final Lifecycle lifecycle;
    private final boolean reloads;

    private UpCommand(Lifecycle lifecycle, boolean reloads, Usage usage) {
        super(
                FlagParser.anyOrder(
                        List.of(
                                ClusterFiles.FLAG,
                                CONFIGURATION,
                                FORGET,
                                SYSTEM,
                                LISTEN,
                                DATABASE,
                                KUBECONFIG,
                                NODE_SELECTOR,
                                NO_JOBS,
                                JOBS,
                                CommonFlags.HELP)),
                usage);
        this.lifecycle = lifecycle;
        this.reloads = reloads;
    }

    public static UpCommand up(Lifecycle lifecycle) {
        return new UpCommand(
                lifecycle,
                false,
                new Usage(
                        "berth up [--config FILE | --cluster FILE...] [--system] [--listen ADDRESS]"
                                + " [--db URL] [--kubeconfig FILE]",
                        "Start an instance on this machine's hardware",
                        "With --cluster the hosts are emulated, and the jobs are real processes."
                            + " Jobs that an earlier daemon left are taken up again, and so are its"
                            + " flags.",
                        "berth up --cluster examples/lab.yaml"));
    }

    public static UpCommand reload(Lifecycle lifecycle) {
        return new UpCommand(
                lifecycle,
                true,
                new Usage(
                        "berth reload [--config FILE | --cluster FILE...] [--listen ADDRESS]"
                                + " [--kubeconfig FILE]",
                        "Take up a changed configuration, cluster file or version of Berth",
                        "The files are checked first. The daemon then starts again; jobs and leases"
                                + " go on.",
                        "berth reload --cluster examples/lab.yaml"));
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        if (arguments.has(CONFIGURATION) || arguments.has(FORGET)) {
            if (arguments.has(ClusterFiles.FLAG)) {
                throw new BadInputException(
                        "--config and --forget-cards are for this machine's own hardware; with"
                                + " --cluster, put the site's choices in the cluster file");
            }
            caller.requireOwnProcess();
        }
        Lifecycle.Standing standing = standing(caller, arguments);
        if (!standing.equals(Lifecycle.Standing.UNCHANGED)) {
            caller.requireOwnProcess();
        }
        Optional<String> configuration =
                arguments
                        .value(CONFIGURATION)
                        .map(path -> ClusterFiles.checkedConfiguration(caller, path));
        Lifecycle.Options options =
                new Lifecycle.Options(
                        ClusterFiles.readIfGiven(caller, arguments),
                        configuration,
                        arguments.has(FORGET),
                        standing);
        if (reloads) {
            lifecycle.reload(caller, options);
        } else if (!lifecycle.start(caller, options)) {
            caller.printError(
                    "berth: the instance is up already; `berth reload` restarts it on this version"
                            + " of Berth, and jobs go on\n");
        }
        return ExitStatus.DONE;
    }

    private static Lifecycle.Standing standing(Caller caller, Arguments arguments) {
        if (arguments.has(JOBS) && arguments.has(NO_JOBS)) {
            throw new BadInputException("give --jobs or --no-jobs, not both");
        }
        Optional<String> database = arguments.value(DATABASE);
        if (database.isPresent() && !database.get().contains("://")) {
            throw new BadInputException(
                    "--db takes a URL such as postgresql://berth@db.example.org/berth; without it"
                            + " the state is in SQLite");
        }
        return new Lifecycle.Standing(
                arguments.has(SYSTEM),
                arguments.value(LISTEN).map(text -> text.equals("none") ? "" : address(text)),
                database,
                arguments.has(JOBS) || arguments.has(NO_JOBS)
                        ? Optional.of(arguments.has(JOBS))
                        : Optional.empty(),
                arguments.value(KUBECONFIG).map(text -> kubeconfig(caller, text)),
                arguments.value(NODE_SELECTOR).map(String::strip));
    }

    /** The daemon reads the file at each start, from a folder of its own. */
    private static String kubeconfig(Caller caller, String text) {
        if (text.isBlank()) {
            throw new BadInputException(
                    "--kubeconfig takes a file such as ~/.kube/config, or in-cluster, or none");
        } else if (text.equals("none")) {
            return "";
        } else if (text.equals(Lifecycle.Standing.IN_CLUSTER) || text.startsWith("/")) {
            return text;
        }
        // Shells leave the tilde in --kubeconfig=~/file as it is.
        String home = caller.environment().getOrDefault("HOME", "");
        return text.startsWith("~/") && home.startsWith("/")
                ? home + text.substring(1)
                : caller.directory() + "/" + text.replaceFirst("^\\./", "");
    }

    static String address(String text) {
        return Addresses.complete(text)
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        Texts.quote(text)
                                                + " is not an address; write one like 10.0.0.1 or"
                                                + " head.example.org:"
                                                + Addresses.USUAL_PORT));
    }
}
