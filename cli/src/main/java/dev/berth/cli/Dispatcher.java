package dev.berth.cli;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.condor.CondorHistoryCommand;
import dev.berth.cli.condor.CondorQueueCommand;
import dev.berth.cli.condor.CondorStatusCommand;
import dev.berth.cli.condor.CondorSubmitCommand;
import dev.berth.cli.condor.CondorWaitCommand;
import dev.berth.cli.condor.JobAction;
import dev.berth.cli.condor.JobActionCommand;
import dev.berth.cli.daemon.FolderKeeper;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.cli.instance.DownCommand;
import dev.berth.cli.instance.DrainCommand;
import dev.berth.cli.instance.EnvCommand;
import dev.berth.cli.instance.JoinCommand;
import dev.berth.cli.instance.MembersCommand;
import dev.berth.cli.instance.PortalCommand;
import dev.berth.cli.instance.RevokeCommand;
import dev.berth.cli.instance.StateCommand;
import dev.berth.cli.instance.TokenCommand;
import dev.berth.cli.instance.UpCommand;
import dev.berth.cli.job.CancelCommand;
import dev.berth.cli.job.ChangeCommand;
import dev.berth.cli.job.Dialect;
import dev.berth.cli.job.LogsCommand;
import dev.berth.cli.job.RequeueCommand;
import dev.berth.cli.job.ResumeCommand;
import dev.berth.cli.job.RunCommand;
import dev.berth.cli.job.ShellCommand;
import dev.berth.cli.job.SubmitCommand;
import dev.berth.cli.job.WhyCommand;
import dev.berth.cli.lease.LeaseCommand;
import dev.berth.cli.lease.WhenCommand;
import dev.berth.cli.login.PamCommand;
import dev.berth.cli.place.DoctorCommand;
import dev.berth.cli.place.InventoryCommand;
import dev.berth.cli.place.PlaceCommand;
import dev.berth.cli.project.ProjectCommand;
import dev.berth.cli.project.QosCommand;
import dev.berth.cli.project.UsageCommand;
import dev.berth.cli.simulate.SimulateCommand;
import dev.berth.cli.slurm.SacctCommand;
import dev.berth.cli.slurm.SacctmgrCommand;
import dev.berth.cli.slurm.SallocCommand;
import dev.berth.cli.slurm.SbatchCommand;
import dev.berth.cli.slurm.ScancelCommand;
import dev.berth.cli.slurm.ScontrolCommand;
import dev.berth.cli.slurm.SinfoCommand;
import dev.berth.cli.slurm.SprioCommand;
import dev.berth.cli.slurm.SqueueCommand;
import dev.berth.cli.slurm.SrunCommand;
import dev.berth.cli.slurm.SshareCommand;
import dev.berth.cli.slurm.SstatCommand;
import dev.berth.cli.status.GpusCommand;
import dev.berth.cli.status.HostsCommand;
import dev.berth.cli.status.JobsCommand;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.BadValueException;
import dev.berth.formats.flags.MisusedFlagException;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerException;
import dev.berth.protocol.Version;

import org.slf4j.LoggerFactory;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the command that a command line names, runs it, and words its failures. Thread-safe. */
final class Dispatcher implements ForwardedCaller.Runner {
    /** What Slurm's commands exit with when they are given a flag that they do not have. */
    private static final int SLURM_USAGE = 255;

    /** Words from other tools, and the command that does the same. */
    private static final Map<String, String> GUESSES =
            Map.of(
                    "status", "jobs", "ls", "jobs", "list", "jobs", "queue", "jobs", "kill",
                    "cancel", "nodes", "hosts", "start", "up", "stop", "down", "rerun", "requeue",
                    "book", "lease");

    private final Map<String, Supplier<Command>> own = new LinkedHashMap<>();
    private final Map<String, Supplier<Command>> slurm = new LinkedHashMap<>();
    private final Map<String, Supplier<Command>> condor = new LinkedHashMap<>();
    private final Map<String, Supplier<Command>> internal = new HashMap<>();

    /** Commands are made when first used, since a JVM of the caller's own needs only one. */
    private final Map<String, Command> made = new ConcurrentHashMap<>();

    Dispatcher(Instance instance, Lifecycle lifecycle) {
        own.put("up", () -> UpCommand.up(lifecycle));
        own.put("reload", () -> UpCommand.reload(lifecycle));
        own.put("down", () -> new DownCommand(instance, lifecycle));
        own.put("portal", () -> new PortalCommand(instance));
        own.put("token", () -> new TokenCommand(instance));
        own.put("join", () -> new JoinCommand(lifecycle));
        own.put("members", () -> new MembersCommand(instance));
        own.put("revoke", () -> new RevokeCommand(instance));
        own.put("env", EnvCommand::new);
        own.put("run", () -> new RunCommand(instance, lifecycle));
        own.put("submit", () -> new SubmitCommand(instance));
        own.put("jobs", () -> new JobsCommand(instance));
        own.put("logs", () -> new LogsCommand(instance));
        own.put("shell", () -> new ShellCommand(instance));
        own.put("cancel", () -> new CancelCommand(instance));
        own.put("hold", () -> ChangeCommand.hold(instance));
        own.put("release", () -> ChangeCommand.release(instance));
        own.put("requeue", () -> new RequeueCommand(instance));
        own.put("hosts", () -> new HostsCommand(instance));
        own.put("gpus", () -> new GpusCommand(instance));
        own.put("drain", () -> DrainCommand.drain(instance));
        own.put("resume", () -> DrainCommand.resume(instance));
        own.put("place", () -> new PlaceCommand(instance));
        own.put("why", () -> new WhyCommand(instance));
        own.put("when", () -> new WhenCommand(instance));
        own.put("lease", () -> new LeaseCommand(instance));
        own.put("inventory", () -> new InventoryCommand(instance));
        own.put("project", () -> new ProjectCommand(instance));
        own.put("qos", () -> new QosCommand(instance));
        own.put("usage", () -> new UsageCommand(instance));
        own.put("backup", () -> StateCommand.backup(new FolderKeeper()));
        own.put("restore", () -> StateCommand.restore(new FolderKeeper()));
        own.put("move", () -> StateCommand.move(new FolderKeeper()));
        own.put("doctor", () -> new DoctorCommand(instance));

        own.put("simulate", SimulateCommand::new);
        own.put("pam", () -> new PamCommand(instance));
        slurm.put("sbatch", () -> new SbatchCommand(instance));
        slurm.put("srun", () -> new SrunCommand(instance));
        slurm.put("salloc", () -> new SallocCommand(instance));
        slurm.put("scancel", () -> new ScancelCommand(instance));
        slurm.put("squeue", () -> new SqueueCommand(instance));
        slurm.put("sinfo", () -> new SinfoCommand(instance));
        slurm.put("sacct", () -> new SacctCommand(instance));

        slurm.put("scontrol", () -> new ScontrolCommand(instance));
        slurm.put("sprio", () -> new SprioCommand(instance));
        slurm.put("sacctmgr", () -> new SacctmgrCommand(instance));
        slurm.put("sshare", () -> new SshareCommand(instance));
        slurm.put("sstat", () -> new SstatCommand(instance));
        condor.put("condor_status", () -> new CondorStatusCommand(instance));

        condor.put("condor_submit", () -> new CondorSubmitCommand(instance));
        condor.put("condor_q", () -> new CondorQueueCommand(instance));
        condor.put("condor_history", () -> new CondorHistoryCommand(instance));
        condor.put("condor_rm", () -> new JobActionCommand(instance, JobAction.REMOVE));
        condor.put("condor_hold", () -> new JobActionCommand(instance, JobAction.HOLD));
        condor.put("condor_release", () -> new JobActionCommand(instance, JobAction.RELEASE));
        condor.put("condor_wait", () -> new CondorWaitCommand(InstantSource.system()));

        internal.put(ResumeCommand.NAME, () -> new ResumeCommand(instance));
    }

    @Override
    public int run(Caller caller, List<String> commandLine) {
        // `sbatch ...` and `berth sbatch ...` are the same.
        List<String> words =
                slurm.containsKey(commandLine.getFirst())
                                || condor.containsKey(commandLine.getFirst())
                        ? commandLine
                        : commandLine.subList(1, commandLine.size());
        String name = words.isEmpty() ? "help" : words.getFirst();
        boolean isSlurm = slurm.containsKey(name);
        try {
            return switch (name) {
                case "help", "--help", "-h" ->
                        words.size() > 1
                                ? command(words.get(1))
                                        .run(
                                                caller,
                                                Stream.concat(
                                                                words.stream().skip(2),
                                                                Stream.of("--help"))
                                                        .toList())
                                : help(caller);
                case "--version", "version" -> version(caller);
                default -> command(name).run(caller, words.subList(1, words.size()));
            };
        } catch (RuntimeException thrown) {
            if (condor.containsKey(name)) {
                caller.printError("ERROR: " + message(thrown).strip() + "\n");
                return thrown instanceof CommandFailure known ? known.status() : ExitStatus.FAILURE;
            }
            RuntimeException failure =
                    thrown instanceof BadValueException fault
                            ? Dialect.ofSlurm(name)
                                    .<RuntimeException>map(dialect -> dialect.refusal(fault))
                                    .orElse(fault)
                            : thrown;
            if (isSlurm && failure instanceof MisusedFlagException misuse) {
                caller.printError(name + ": " + misuse.getoptWords() + "\n");
            }
            if (isSlurm && thrown instanceof BadValueException fault) {
                SlurmRefusals.readersLine(fault).ifPresent(line -> caller.printError(line + "\n"));
            }
            // Slurm repeats its prefix on every line.
            String prefix = (isSlurm ? name : "berth") + ": error: ";
            caller.printError(
                    prefix
                            + message(failure).strip().replace("\n", isSlurm ? "\n" + prefix : "\n")
                            + "\n");
            return isSlurm ? slurmStatus(name, failure) : status(failure);
        }
    }

    List<String> ownNames() {
        return List.copyOf(own.keySet());
    }

    /** Slurm's and HTCondor's. */
    List<String> borrowedNames() {
        return Stream.concat(slurm.keySet().stream(), condor.keySet().stream()).toList();
    }

    Command command(String name) {
        Supplier<Command> maker =
                own.getOrDefault(
                        name,
                        slurm.getOrDefault(name, condor.getOrDefault(name, internal.get(name))));
        if (maker == null) {
            throw new BadInputException(
                    Texts.quote(name)
                            + " is not a command; "
                            + Optional.ofNullable(GUESSES.get(name))
                                    .or(() -> Spelling.nearest(name, own.keySet()))
                                    .map(near -> "did you mean " + near + "?")
                                    .orElse("see berth --help"));
        }
        return made.computeIfAbsent(name, _ -> maker.get());
    }

    private static String message(RuntimeException failure) {
        if (failure instanceof BadInputException
                || failure instanceof CommandFailure
                || failure instanceof ControllerException) {
            return String.valueOf(failure.getMessage());
        }
        LoggerFactory.getLogger(Dispatcher.class).error("A command failed", failure);
        return "a fault in Berth itself: "
                + failure
                + "\n"
                + "Please report it, with the command and the end of daemon.log from the state"
                + " folder.";
    }

    private static int status(RuntimeException failure) {
        return switch (failure) {
            case CommandFailure known -> known.status();
            case BadInputException _ -> ExitStatus.BAD_INPUT;
            case ControllerException refusal when refusal.isBadInput() -> ExitStatus.BAD_INPUT;
            default -> ExitStatus.FAILURE;
        };
    }

    private static int slurmStatus(String name, RuntimeException failure) {
        boolean startsJobs = Dialect.ofSlurm(name).isPresent();
        return switch (failure) {
            case CommandFailure known -> known.status();
            case BadInputException _ when startsJobs -> SLURM_USAGE;
            default -> ExitStatus.FAILURE;
        };
    }

    private int help(Caller caller) {
        Table commands = new Table();
        own.keySet().forEach(name -> commands.row("  " + name, command(name).summary()));
        caller.show(
                "Berth runs jobs on the best-connected cores, GPUs and NICs, or says why it"
                        + " cannot.\n\n"
                        + "Usage: berth COMMAND [FLAGS]\n\n"
                        + commands.render()
                        + "\nAfter eval \"$(berth env)\", these work too:\n  Slurm's "
                        + String.join(", ", slurm.keySet())
                        + "\n  HTCondor's "
                        + String.join(", ", condor.keySet())
                        + "\n"
                        + "Each command has --help.\n\n"
                        + "Example:\n"
                        + "  berth run --gpus=2 python train.py\n");
        return ExitStatus.DONE;
    }

    private static int version(Caller caller) {
        caller.print("berth " + Version.CURRENT + "\n");
        return ExitStatus.DONE;
    }
}
