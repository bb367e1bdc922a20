package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.BatchJob;
import dev.berth.cli.job.Dialect;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.StepId;

/** {@code sbatch}. */
public final class SbatchCommand extends FlaggedCommand {
    private static final Flag PARSABLE = Flag.plain("parsable", "Print the job's id alone");
    private static final Flag QUIET =
            Flag.plain("quiet", "Print nothing but errors").withShort('Q');

    /**
     * Ignored, as for every job. The alias is sbatch's alone, since Berth's own --cluster names a
     * file.
     */
    private static final Flag CLUSTERS =
            Flag.valued("clusters", "NAME", "").withShort('M').withAlias("cluster");

    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(
                    ScriptFlags.after(
                            PARSABLE,
                            QUIET,
                            StartEstimate.FLAG,
                            CLUSTERS,
                            SlurmVersion.FLAG,
                            CommonFlags.HELP.withAlias("usage")));

    private static final InputVariables VARIABLES =
            InputVariables.of(PARSER.flags())
                    .with("SLURM_HINT", "hint")
                    .prefixed(
                            "SBATCH_",
                            "account",
                            "batch",
                            "constraint",
                            "container",
                            "core-spec",
                            "cpus-per-gpu",
                            "distribution",
                            "error",
                            "exclusive",
                            "export",
                            "gpu-bind",
                            "gpu-freq",
                            "gpus",
                            "gpus-per-node",
                            "gpus-per-task",
                            "gres",
                            "gres-flags",
                            "hint",
                            "ignore-pbs",
                            "input",
                            "job-name",
                            "mem-bind",
                            "mem-per-cpu",
                            "mem-per-gpu",
                            "no-requeue",
                            "open-mode",
                            "output",
                            "partition",
                            "qos",
                            "requeue",
                            "reservation",
                            "signal",
                            "thread-spec",
                            "threads-per-core",
                            "tres-per-task",
                            "wait")
                    .with("SBATCH_ARRAY_INX", "array")
                    .with("SBATCH_MEM_PER_NODE", "mem")
                    .with("SBATCH_REQ_SWITCH", "switches")
                    .with("SBATCH_TIMELIMIT", "time");

    private final Instance instance;

    public SbatchCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "sbatch [FLAGS] [SCRIPT [ARGUMENT...]]",
                        "Queue a batch script",
                        "Its #SBATCH lines count unless the command line overrides them. Output"
                                + " goes to slurm-ID.out.",
                        "sbatch --gres=gpu:1 --time=2:00:00 train.sh"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        ControllerClient controller = instance.controller(caller);
        BatchJob job =
                BatchJob.read(
                        caller,
                        arguments.over(VARIABLES.read(caller.environment())),
                        PARSER,
                        Dialect.SBATCH);
        if (job.flags().has(StartEstimate.FLAG)) {
            return StartEstimate.print(
                    caller, controller, job.spec(caller, Dialect.SBATCH), Dialect.SBATCH);
        }
        StepId script = job.submit(caller, controller, Dialect.SBATCH).step();
        if (job.flags().has(PARSABLE)) {
            caller.print(script.job() + "\n");
        } else if (!job.flags().has(QUIET)) {
            caller.print("Submitted batch job " + script.job() + "\n");
        }
        return job.flags().has(ScriptFlags.WAIT)
                ? BatchJob.await(caller, controller, script, Dialect.SBATCH)
                : ExitStatus.DONE;
    }
}
