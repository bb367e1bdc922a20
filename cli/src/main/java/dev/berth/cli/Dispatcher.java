package dev.berth.cli;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.forwarder.ForwardedCaller;
import dev.berth.cli.job.Dialect;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.BadValueException;
import dev.berth.formats.flags.MisusedFlagException;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.formats.text.Table;
import dev.berth.protocol.ControllerException;
import dev.berth.protocol.Version;

import org.slf4j.LoggerFactory;

import java.util.List;
import java.util.stream.Stream;

/** Runs the command that a command line names, and words its failures. Thread-safe. */
final class Dispatcher implements ForwardedCaller.Runner {
    /** What Slurm's commands exit with when they are given a flag that they do not have. */
    private static final int SLURM_USAGE = 255;

    private final Commands commands;

    Dispatcher(Instance instance, Lifecycle lifecycle) {
        commands = new Commands(instance, lifecycle);
    }

    @Override
    public int run(Caller caller, List<String> commandLine) {
        // `sbatch ...` and `berth sbatch ...` are the same.
        List<String> words =
                commands.slurmNames().contains(commandLine.getFirst())
                                || commands.condorNames().contains(commandLine.getFirst())
                        ? commandLine
                        : commandLine.subList(1, commandLine.size());
        String name = words.isEmpty() ? "help" : words.getFirst();
        boolean isSlurm = commands.slurmNames().contains(name);
        try {
            return switch (name) {
                case "help", "--help", "-h" ->
                        words.size() > 1
                                ? helpOn(caller, words.subList(1, words.size()))
                                : help(caller);
                case "--version", "version" -> version(caller);
                default -> commands.named(name).run(caller, words.subList(1, words.size()));
            };
        } catch (RuntimeException thrown) {
            if (commands.condorNames().contains(name)) {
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

    private int helpOn(Caller caller, List<String> words) {
        List<String> rest = Stream.concat(words.stream().skip(1), Stream.of("--help")).toList();
        return commands.named(words.getFirst()).run(caller, rest);
    }

    private int help(Caller caller) {
        Table table = new Table();
        commands.ownNames().forEach(name -> table.row("  " + name, commands.named(name).summary()));
        caller.show(
                "Berth runs jobs on the best-connected cores, GPUs and NICs, or says why it"
                        + " cannot.\n\n"
                        + "Usage: berth COMMAND [FLAGS]\n\n"
                        + table.render()
                        + "\nAfter eval \"$(berth env)\", these work too:\n  Slurm's "
                        + String.join(", ", commands.slurmNames())
                        + "\n  HTCondor's "
                        + String.join(", ", commands.condorNames())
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
