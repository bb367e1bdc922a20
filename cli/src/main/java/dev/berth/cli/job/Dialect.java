package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.RefusalText;
import dev.berth.formats.flags.BadValueException;
import dev.berth.formats.slurm.job.SlurmRefusals;
import dev.berth.placement.answer.Verdict;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;

import java.util.Optional;
import java.util.stream.Stream;

/** How the commands that start jobs speak: in Berth's own way, or as Slurm's do. */
public enum Dialect {
    BERTH("berth", ""),
    SBATCH("sbatch", "Batch job submission failed: "),
    SRUN("srun", "Unable to allocate resources: "),
    SALLOC("salloc", "Job submit/allocate failed: ");

    private final String program;
    private final String refusal;

    Dialect(String program, String refusal) {
        this.program = program;
        this.refusal = refusal;
    }

    /** That of the command with this name, if it starts jobs in Slurm's way. */
    public static Optional<Dialect> ofSlurm(String program) {
        return Stream.of(values())
                .filter(dialect -> dialect != BERTH && dialect.program.equals(program))
                .findFirst();
    }

    /** Slurm's line for a job that it does not take. */
    String refused(String reason) {
        return refusal + reason;
    }

    public void say(Caller caller, String line) {
        caller.printError(program + ": " + line + "\n");
    }

    /** The accepted job or step, or else a failure that explains why not. */
    ControllerClient.Admission.Accepted accepted(
            ControllerClient.Admission admission, boolean isStep) {
        return switch (admission) {
            case ControllerClient.Admission.Accepted accepted -> accepted;
            case ControllerClient.Admission.Unplaceable(Allocator.Assessment assessment) ->
                    throw refusal(assessment, isStep);
            case ControllerClient.Admission.Refused(Reply.Refused refused) ->
                    throw this == BERTH
                            ? new CommandFailure(RefusalText.of(refused), status(refused.reason()))
                            : new CommandFailure(
                                    refusal
                                            + SlurmRefusals.firstLine(refused.reason())
                                            + "\n"
                                            + refused.detail());
        };
    }

    /** Slurm's clients match on its lines, so those come before Berth's explanation. */
    public CommandFailure refusal(Allocator.Assessment assessment, boolean isStep) {
        String explanation = new AnswerText(assessment).explanation();
        if (this != BERTH) {
            return new CommandFailure(
                    SlurmRefusals.cause(assessment.answer()).map(cause -> cause + "\n").orElse("")
                            + refused(SlurmRefusals.firstLine(assessment.answer()))
                            + "\n"
                            + explanation);
        }
        return assessment.answer().verdict() == Verdict.INVALID
                ? new CommandFailure(explanation, ExitStatus.BAD_INPUT)
                : new CommandFailure(
                        (isStep
                                        ? "this can never run within the job. "
                                        : "this job can never run. ")
                                + explanation,
                        ExitStatus.NEVER);
    }

    /** Slurm's first line and exit status, with the place and the likely fix below. */
    public CommandFailure refusal(BadValueException fault) {
        SlurmRefusals.Complaint complaint = SlurmRefusals.badValue(fault, refusal);
        return new CommandFailure(complaint.line() + "\n" + fault.getMessage(), complaint.status());
    }

    /** What {@code berth place} calls never has the same status here. */
    private static int status(Refusal refusal) {
        if (refusal == Refusal.ACCESS) {
            return ExitStatus.FAILURE;
        }
        return refusal == Refusal.DEPENDENCY || refusal == Refusal.DEADLINE
                ? ExitStatus.BAD_INPUT
                : ExitStatus.NEVER;
    }
}
