package dev.berth.cli;

import dev.berth.cli.command.Command;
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
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;

import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Every command by its name: Berth's own, Slurm's and HTCondor's. Thread-safe. */
final class Commands {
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

    Commands(Instance instance, Lifecycle lifecycle) {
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

    Set<String> ownNames() {
        return Collections.unmodifiableSet(own.keySet());
    }

    Set<String> slurmNames() {
        return Collections.unmodifiableSet(slurm.keySet());
    }

    Set<String> condorNames() {
        return Collections.unmodifiableSet(condor.keySet());
    }

    Command named(String name) {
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
}
