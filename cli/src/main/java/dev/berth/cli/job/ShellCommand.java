package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.Spelling;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code berth shell}: a step that shares all that a running job has on one host. */
public final class ShellCommand extends FlaggedCommand {
    private static final Flag HOST =
            Flag.valued("host", "NAME", "On this host of the job; by default its first");
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(List.of(HOST, CommonFlags.HELP));
    private static final FlagParser STEP_PARSER =
            FlagParser.stoppingAtOperand(ForegroundJob.flagsAfter());

    private final Instance instance;

    public ShellCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth shell JOB [FLAGS] [COMMAND [ARGUMENT...]]",
                        "Open a shell inside a running job",
                        "It shares the job's CPUs, memory and devices on one host, and ends with"
                                + " the job.",
                        "berth shell 42 nvidia-smi"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments before) {
        List<String> operands = before.operands();
        if (operands.isEmpty()) {
            throw new BadInputException("give the id of a running job; `berth jobs` lists them");
        }
        Arguments arguments = PARSER.parse(operands.subList(1, operands.size())).over(before);
        if (arguments.has(CommonFlags.HELP)) {
            return run(caller, List.of("--help"));
        }
        JobIds.Target target = JobIds.target(operands.getFirst());
        ControllerClient controller = instance.controller(caller);
        Job job = ParentJob.running(target, controller, Dialect.BERTH);
        List<String> hosts = job.placement().orElseThrow().hostNames();
        List<String> words =
                new ArrayList<>(
                        List.of(
                                "--jobid=" + job.id(),
                                "--external-launcher",
                                "--nodes=1",
                                "--ntasks=1",
                                "--nodelist="
                                        + arguments
                                                .value(
                                                        HOST,
                                                        name -> Spelling.oneOf(name, hosts, "host"))
                                                .orElse(hosts.getFirst())));
        words.addAll(ForegroundJob.shell(caller, arguments.operands()));
        return new ForegroundJob(caller, STEP_PARSER.parse(words), Dialect.BERTH)
                .run(controller, Optional.of(job));
    }
}
