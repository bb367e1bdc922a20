package dev.berth.formats.slurm.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

final class StepFlagsTest {
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(JobFlags.after(StepFlags.FLAGS.toArray(Flag[]::new)));
    private static final Job JOB = running("-N3 -c2 --mem=1G --gpus-per-task=1");

    /** Job 7, with one task on each of a, b and c. */
    private static Job running(String flags) {
        List<HostPlacement> hosts =
                Stream.of("a", "b", "c")
                        .map(
                                host ->
                                        new HostPlacement(
                                                host,
                                                Resources.NONE,
                                                List.of(
                                                        new Task(
                                                                0,
                                                                IdSet.EMPTY,
                                                                IdSet.EMPTY,
                                                                List.of(),
                                                                IdSet.EMPTY))))
                        .toList();
        JobSpec spec =
                new JobSpec(
                        "job",
                        RequestFlags.parse(flags),
                        Optional.empty(),
                        Program.holding("/"),
                        Map.of());
        return Job.submitted(7, new User(1, 1, "ana"), spec, Instant.EPOCH)
                .start(new Placement(hosts, ""), Instant.EPOCH);
    }

    private static Arguments parse(String line) {
        return PARSER.parse(ShellWords.split(line));
    }

    private static String within(Arguments arguments) {
        return RequestFlags.print(StepFlags.within(JOB, RequestFlags.read(arguments), arguments));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -p big --exclusive --mem=0 -n1 | -n1
                    -r1                            | --nodelist=b,c
                    -r1 -n1                        | -n1 --nodelist=b
                    -r0 -N2                        | -N2 --nodelist=a,b
                    --overlap --exact              | --cpu-bind=threads
                    """)
    void aRequestMeansLessInsideAJob(String flags, String meaning) {
        assertThat(within(parse(flags))).isEqualTo(meaning);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -r3      | -r3
                    -r2 -N2  | the job has 1 host from there on
                    -r1 -w a | give one of the two
                    """)
    void aRelativeStepStaysInsideItsJob(String flags, String complaint) {
        assertThatThrownBy(() -> within(parse(flags)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    SLURM_NTASKS=3 SLURM_NNODES=3 SLURM_MEM_PER_NODE=1024 SLURM_GPUS_PER_TASK=1 SRUN_CPUS_PER_TASK=2 | -n1 | -n1
                    SLURM_NTASKS=3 SLURM_NNODES=3 SLURM_CPUS_PER_TASK=2 SRUN_CPUS_PER_TASK=1 | -l  | --cpus-per-task=1
                    SLURM_NTASKS=1 SLURM_NNODES=1 | -l  | --nodes=1 --ntasks=1
                    SLURM_NTASKS=1 SLURM_NNODES=1 | -N2 | -N2
                    SLURM_MEM_PER_NODE=512        | --mem-per-cpu=1 | --mem-per-cpu=1
                    """)
    void variablesThatDescribeTheJobAskForNothing(String variables, String flags, String meaning) {
        Map<String, String> environment =
                new HashMap<>(Map.of("SLURM_JOB_ID", "7", "SLURM_CLUSTER_NAME", "berth"));
        ShellWords.split(variables)
                .forEach(entry -> environment.put(entry.split("=", 2)[0], entry.split("=", 2)[1]));

        assertThat(
                        within(
                                new StepInputs(PARSER.flags())
                                        .under(parse(flags), environment, Optional.of(JOB))))
                .isEqualTo(meaning);
    }

    @Test
    void theHostIsToldWhatToPrepare() {
        assertThat(StepFlags.setup(parse("--cpu-bind=q"), Map.of(), Optional.empty()))
                .isEqualTo(
                        new Setup(
                                Map.of(),
                                Optional.empty(),
                                true,
                                false,
                                OptionalInt.empty(),
                                Optional.empty(),
                                ""));
        assertThat(
                        StepFlags.setup(
                                parse("--cpu-bind=verbose,cores --mpi=none -i2 -W5"),
                                Map.of(),
                                Optional.empty()))
                .isEqualTo(
                        new Setup(
                                Map.of(),
                                Optional.empty(),
                                false,
                                true,
                                OptionalInt.of(2),
                                Optional.of(Duration.ofSeconds(5)),
                                ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    0         | f:2: a line has ranks and then a command
                    3-1 a.out | f:2: '3-1' is not a rank
                    0, a.out  | f:2: '' is not a rank
                    """)
    void aFaultInAFileOfProgramsHasItsLine(String line, String complaint) {
        assertThatThrownBy(() -> MultiProgram.command("# ranks\n" + line, "f", List.of()))
                .hasMessageStartingWith(complaint);
    }
}
