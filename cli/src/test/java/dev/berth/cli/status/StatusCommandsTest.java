package dev.berth.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ElementNames;
import dev.berth.cli.slurm.SinfoCommand;
import dev.berth.cli.slurm.SqueueCommand;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.WaitingReasons;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.scheduler.Nodes;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

class StatusCommandsTest {
    private final FakeSite site = FakeSite.busy();

    private String jobs(String line) {
        return site.run(new JobsCommand(site, FakeSite.CLOCK), line);
    }

    private static String hosts(FakeSite site, String line) {
        return site.run(new HostsCommand(site), line);
    }

    @Test
    void jobsSayHowTheyEndedAndWhyTheyWait() {
        assertThat(jobs("--all"))
                .isEqualTo(
                        """
                        ID  NAME             USER  STATE      TIME  HOSTS   DEVICES    NOTE
                        1   old              ana   timeout    3:20  c1      -          signal 15; its limit was 30m
                        2   broken           ana   failed     0:10  c1      -          exit 5
                        3   stopped          bo    cancelled  0:10  c1      -          signal 15; cancelled by bo
                        4   train            ana   running    1:05  n1      gpu0,gpu1
                        5   wide             bo    running    0:10  n[2-3]  gpu0 each
                        6   big              bo    pending    -     -       -          It fits the cluster, but not what is free now.
                        7   a-long-job-name  ana   pending    -     -       -          It fits the cluster, but not what is free now.
                        """);
    }

    @Test
    void jobsAreChosenByIdOrUser() {
        assertThat(jobs("2").lines()).hasSize(2).last().asString().startsWith("2   broken");
        assertThat(jobs("--user bo")).contains("wide", "big").doesNotContain("train", "stopped");
        assertThat(jobs("-u cy")).startsWith("No jobs of cy are running or waiting.");
        assertThatThrownBy(() -> jobs("4 99"))
                .isInstanceOf(CommandFailure.class)
                .hasMessageStartingWith("there is no job 99;");
        assertThatThrownBy(() -> jobs("four"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Invalid job id four; give one");
    }

    @Test
    void anEmptyQueueSaysSo() {
        site.jobs.clear();
        assertThat(jobs("")).startsWith("No jobs are running or waiting.");
        assertThat(jobs("--json")).isEqualTo("{\"jobs\":[]}\n");
    }

    @Test
    void jobsAsJson() {
        assertThat(jobs("2 --json"))
                .isEqualTo(
                        """
                        {"jobs":[{"id":2,"name":"broken","user":"ana","state":"failed","flags":"",\
                        "time_limit_seconds":1800,"partition":"gpu",\
                        "hosts":[{"name":"c1","cpus":[0],"memory_mib":0,"devices":[]}],\
                        "submitted":"2026-03-02T10:58:20+01:00","started":"2026-03-02T10:58:20+01:00",\
                        "ended":"2026-03-02T10:58:30+01:00","elapsed_seconds":10,"exit_code":5,"signal":0}]}
                        """);
        assertThat(jobs("6 --json")).contains("\"why\":\"It fits").doesNotContain("exit_code");
    }

    @Test
    void onlySoManyShapesAreExplained() {
        for (int index = 0; index < 60; index++) {
            site.submit(FakeSite.ANA, "sweep", "--mem=" + (1 + index / 2), 0);
        }
        assertThat(jobs("")).contains("`berth jobs 67` says why");
        assertThat(site.assessments).isEqualTo(WaitingReasons.MAX_SHAPES);
    }

    @Test
    void tablesFitTheTerminalAndCannotSteerIt() {
        site.submit(FakeSite.ANA, "\u001b[2J" + "x".repeat(200), "", 0);
        site.columns = OptionalInt.of(64);
        String text = jobs("--all") + hosts(site, "");
        assertThat(text.lines()).allMatch(line -> line.length() <= 64);
        assertThat(text)
                .doesNotContain("\u001b")
                .contains("\\x1b[2J", "\n    It fits the cluster, but not what is free now.\n");
    }

    @Test
    void hostsShowWhatIsFreeAndWhoHoldsTheRest() {
        assertThat(hosts(site, ""))
                .isEqualTo(
                        """
                        HOSTS  STATE   FREE CPUS  FREE MEMORY  FREE DEVICES  HELD BY
                        n1     in use  12/16      46.5G/62.5G  2/4 a100      job 4 (ana: gpu0,gpu1)
                        n2     in use  14/16      62.5G/62.5G  3/4 a100      job 5 (bo: gpu0)
                        n3     out     0/16       0/62.5G      0/4 a100      job 5 (bo: gpu0)
                        c1     idle    4/4        31.2G/31.2G  -

                        OUT OF SERVICE  DEVICE  REASON
                        n3              all     bad fan
                        """);
        assertThat(hosts(site, "n3 --json"))
                .startsWith(
                        "{\"hosts\":[{\"name\":\"n3\",\"site\":\"\",\"state\":\"out\",\"cpus\":16,\"free_cpus\":0,")
                .contains("\"jobs\":[{\"id\":5,\"user\":\"bo\",\"cpus\":[0,8],")
                .endsWith("\"out_of_service\":[{\"reason\":\"bad fan\"}]}]}\n");
        assertThatThrownBy(() -> hosts(site, "n4")).hasMessageStartingWith("no host is named 'n4'");
    }

    @Test
    void tenThousandHostsFoldIntoAFewRows() {
        Host model = FakeSite.gpuHost("n");
        FakeSite large =
                new FakeSite(
                        Cluster.of(
                                IntStream.rangeClosed(1, 10_000)
                                        .mapToObj(index -> model.withName("n" + index))
                                        .toList()));
        for (int index = 1; index <= 100; index++) {
            large.start(
                    large.submit(FakeSite.BO, "job", "", 0),
                    0,
                    "0,8",
                    200L * index,
                    "gpu0",
                    "n" + index);
        }
        assertThat(hosts(large, "").lines().skip(1))
                .satisfiesExactly(
                        line ->
                                assertThat(line)
                                        .startsWith("n[1-100] ")
                                        .contains(" 300/400 a100 ")
                                        .endsWith("bo (100 jobs)"),
                        line ->
                                assertThat(line)
                                        .startsWith("n[101-10000]")
                                        .endsWith("39600/39600 a100"));
    }

    @Test
    void aDeviceInAnothersClaimIsHeldAndNotOutOfService() {
        site.view =
                site.view.with(
                        site.view.host("n2").withOutages(List.of(Nodes.inUse("gpu3", "ml/train"))));
        assertThat(hosts(site, "n2"))
                .contains("2/4 a100", "gpu3 in use by claim ml/train")
                .doesNotContain("OUT OF SERVICE");
        assertThat(hosts(site, "n2 --json")).contains("\"out_of_service\":[]");
    }

    @Test
    void failuresArePickedOut() {
        assertThat(jobs("--failed")).contains("old", "broken").hasLineCount(3);
        assertThat(jobs("--failed 3 4")).isEqualTo("None has failed.\n");
    }

    @Test
    void anArrayIsCountedAtATerminalAndItsElementsHaveOneName() {
        JobSpec sweep =
                site.submit(FakeSite.ANA, "sweep", "", 3)
                        .spec()
                        .withArray(Optional.of(new JobArray(Indices.range(1, 200, 1), 0)));
        Job array = Job.submitted(8, FakeSite.ANA, sweep, FakeSite.NOW);
        site.jobs.put(8L, array.withElements(8, Indices.range(2, 200, 1)));
        site.start(array.withElements(9, Indices.of(1)), 0, "1", 0, "", "c1");
        assertThat(jobs("8")).hasLineCount(3);
        site.columns = OptionalInt.of(80);
        assertThat(jobs("8")).endsWith("\n199 pending, 1 running.\n");
        assertThat(ElementNames.in("held by job 4 and job 9", site.controller(site)))
                .isEqualTo("held by job 4 and job 8_1");
        assertThat(jobs("8").lines().skip(1).limit(2).map(row -> row.split(" ", 2)[0]))
                .containsExactly("8_1", "8_[2-200]");
        site.columns = OptionalInt.empty();
        assertThat(hosts(site, "")).contains("job 8_1 (ana").doesNotContain("job 9");
    }

    @Test
    void onlyBerthsOwnReportsHaveColour() {
        site.columns = OptionalInt.of(80);
        site.environment.put("TERM", "xterm");
        assertThat(jobs("")).contains("\u001b[32mrunning\u001b[0m");
        assertThat(
                        jobs("--json")
                                + site.run(new SqueueCommand(site), "-l")
                                + site.run(new SinfoCommand(site), ""))
                .doesNotContain("\u001b");
    }
}
