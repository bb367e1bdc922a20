package dev.berth.formats.slurm.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.BadValueException;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.text.ShellWords;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.JobArray;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

class JobFlagsTest {
    private static final Instant NOW = Instant.parse("2026-01-05T10:00:00Z");
    private static final FlagParser PARSER = FlagParser.anyOrder(JobFlags.after(JobFlags.ARRAY));

    private static Arguments flags(String line) {
        return PARSER.parse(ShellWords.split(line));
    }

    private static Conditions conditions(Arguments arguments) {
        return JobFlags.conditions(arguments, NOW, ZoneOffset.UTC);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0-999999%50 | 0-999999%50 | 1000000",
                "1-7:2%2 | 1,3,5,7%2 | 4",
                "500-17000:1000 | 500-16500:1000 | 17",
                "20,1,3-7:2,8 | 1,3,5,7-8,20 | 6",
                "[1-3],2,% | 1-3 | 3",
                "0-4000000:2 | 0-4000000:2 | 2000001"
            })
    void arraysReadAndPrint(String text, String printed, int size) {
        JobArray array = ArrayText.parse(text).orElseThrow();
        assertThat(ArrayText.print(array.indices(), array.throttle())).isEqualTo(printed);
        assertThat(array.indices().size()).isEqualTo(size);
        assertThat(
                        ArrayText.parse(printed)
                                .orElseThrow()
                                .indices()
                                .minus(array.indices())
                                .isEmpty())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "7,6 | afterany:7(unfulfilled),afterany:6_*(unfulfilled)",
                "after:7+5:8 | after:7+5(unfulfilled),after:8(unfulfilled)",
                "AFTEROK:6_3?afternotok:7 | afterok:6_3(unfulfilled)?afternotok:7(unfulfilled)",
                "singleton,aftercorr:6_* | singleton(unfulfilled),aftercorr:6_*(unfulfilled)",
                "afterok:6_[1,3-5:2],afterburstbuffer:7 |"
                    + " afterok:6_1(unfulfilled),afterok:6_3(unfulfilled),afterok:6_5(unfulfilled),afterany:7(unfulfilled)",
                "0 | ''"
            })
    void dependenciesReadAndPrint(String text, String printed) {
        assertThat(DependencyText.print(DependencyText.parse(text), id -> id == 6))
                .isEqualTo(printed);
    }

    @Test
    void conditionsAreGathered() {
        assertThat(conditions(Arguments.NONE)).isEqualTo(Conditions.NONE);
        assertThat(
                        conditions(
                                flags(
                                        "-H -b now+1hour --deadline=noon -d singleton"
                                            + " --kill-on-invalid-dep=yes --nice --signal B:USR2@30"
                                            + " --requeue --no-requeue")))
                .isEqualTo(
                        new Conditions(
                                true,
                                Optional.of(NOW.plusSeconds(3600)),
                                Optional.of(NOW.plusSeconds(7200)),
                                new Dependencies(List.of(Dependency.SINGLETON), false),
                                true,
                                100,
                                Optional.of(
                                        new Conditions.Warning(12, Duration.ofSeconds(30), true)),
                                false));
        assertThat(conditions(flags("--signal=10")).warning())
                .contains(new Conditions.Warning(10, Duration.ofMinutes(1), false));
        assertThat(conditions(flags("--requeue").over(flags("--no-requeue"))).requeueable())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-a 5-1 | write 1-5",
                "-a 1-3:0 | the least is 1",
                "-a 0-4000001 | the limit is 4000000",
                "-a 0-4000000:2,0-4000000,1-4000000 | overlap too much",
                "-a 0-400000:2,1 | overlap too much",
                "-a 1..5 | is not an index",
                "-d afterok: | a job id is missing",
                "-d afterokay:1 | afterok",
                "-d afterok:1,afterok:2?after:3 | not both",
                "-d afterok:1_[0-999999] | a whole array counts as one",
                "--signal=USR1@99999 | the limit is 65535",
                "--signal=B: | as in USR1@90",
                "--container=/images/a | --container=/images/a: Berth runs no OCI bundles"
            })
    void slipsSayWhatToWrite(String line, String advice) {
        assertThatThrownBy(
                        () -> {
                            var _ = JobFlags.array(flags(line));
                            var _ = conditions(flags(line));
                        })
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void variablesLieBetweenTheCommandLineAndTheScript() {
        InputVariables table =
                InputVariables.of(PARSER.flags())
                        .prefixed("X_", "job-name", "hold", "no-requeue", "time")
                        .with("X_INDICES", "array");
        Arguments all =
                flags("-J typed")
                        .over(
                                table.read(
                                        Map.of(
                                                "X_JOB_NAME",
                                                "set",
                                                "X_HOLD",
                                                "",
                                                "X_NO_REQUEUE",
                                                "0",
                                                "X_TIME",
                                                "",
                                                "X_INDICES",
                                                "1-2")))
                        .over(flags("-J written -a 1-9 -t 5"));
        assertThat(JobFlags.name(all, "")).isEqualTo("typed");
        assertThat(all.value(JobFlags.ARRAY)).contains("1-2");
        assertThat(JobFlags.timeLimit(all)).contains(Duration.ofMinutes(5));
        assertThat(conditions(all)).isEqualTo(Conditions.NONE.withHeld(true));
        assertThatThrownBy(() -> JobFlags.array(table.read(Map.of("X_INDICES", "x"))))
                .hasMessageStartingWith("X_INDICES: --array=x");
    }

    @Test
    void exportedValuesMayHoldQuotedCommas() {
        Map<String, String> own = Map.of("A", "1", "B", "2", "HOME", "/h", "SLURM_X", "3");
        assertThat(JobFlags.exported(flags("--export=\"A,'C=x,y',D=it's\""), own))
                .containsOnlyKeys("A", "C", "D", "HOME", "SLURM_X", "PATH")
                .containsEntry("C", "x,y")
                .containsEntry("D", "it's");
        assertThat(JobFlags.exported(flags("--export=NIL"), own))
                .containsOnlyKeys("SLURM_X", "PATH");
        assertThat(JobFlags.exported(flags("--export="), own)).isEqualTo(own);
    }

    @Test
    void aCommandsOwnFlagTakesTheNameAndTheLetter() {
        Flag verbose = Flag.plain("verbose", "Say more");
        Flag other = Flag.valued("other", "N", "Something else").withShort('s');
        Arguments given =
                FlagParser.anyOrder(JobFlags.after(verbose, other))
                        .parse(List.of("-s3", "--oversubscribe", "--verbose"));
        assertThat(given.value(other)).contains("3");
        assertThat(given.match(verbose).orElseThrow().flag()).isEqualTo(verbose);
    }
}
