package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.text.ShellWords;
import dev.berth.protocol.ControllerClient;

import java.util.ArrayList;
import java.util.List;

/** {@code berth run}. */
public final class RunCommand extends FlaggedCommand {
    private final Instance instance;
    private final Lifecycle lifecycle;

    public RunCommand(Instance instance, Lifecycle lifecycle) {
        super(
                FlagParser.stoppingAtOperand(
                        ForegroundJob.flagsAfter(ClusterFiles.FLAG, CommonFlags.HELP)),
                new Usage(
                        "berth run [FLAGS] COMMAND [ARGUMENT...]",
                        "Run a job in the foreground",
                        "It starts a personal instance if none is up, and exits with the job's"
                                + " status. Inside a job it runs a step.",
                        "berth run --gpus=2 --gpu-link=NV python train.py"));
        this.instance = instance;
        this.lifecycle = lifecycle;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw new BadInputException(
                    "nothing to run; give a command after the flags, as in: berth run --gpus=1"
                            + " nvidia-smi");
        }
        // Made first, so that a wrong flag starts no instance.
        ForegroundJob job = new ForegroundJob(caller, arguments, Dialect.BERTH);
        if (arguments.has(ClusterFiles.FLAG) || (!lifecycle.isInDaemon() && !job.isStep())) {
            lifecycle.start(
                    caller, Lifecycle.Options.on(ClusterFiles.readIfGiven(caller, arguments)));
            caller.continueInDaemon(withoutCluster(arguments));
        }
        ControllerClient controller = instance.controller(caller);
        return job.run(controller, ParentJob.find(caller, arguments, controller, Dialect.BERTH));
    }

    private static List<String> withoutCluster(Arguments arguments) {
        List<String> words = new ArrayList<>(List.of("berth", "run"));
        for (Match match : arguments.matches()) {
            if (!match.is(ClusterFiles.FLAG)) {
                words.addAll(ShellWords.split(match.text()));
            }
        }
        words.add("--");
        words.addAll(arguments.operands());
        return words;
    }
}
