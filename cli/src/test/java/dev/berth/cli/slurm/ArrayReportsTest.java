package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.status.FakeSite;
import dev.berth.formats.text.ShellWords;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.util.Optional;

class ArrayReportsTest {
    private final FakeSite site = FakeSite.busy();

    /** Array 8 has a million elements. Element 0 runs, as job 9. */
    @BeforeEach
    void submitAnArray() {
        Job plain = site.submit(FakeSite.ANA, "sweep", "", 3);
        Indices all = Indices.range(0, 999_999, 1);
        Job array =
                Job.submitted(
                        8,
                        FakeSite.ANA,
                        plain.spec().withArray(Optional.of(new JobArray(all, 4))),
                        FakeSite.NOW);
        site.jobs.put(8L, array.withElements(8, all.minus(Indices.of(0))));
        site.start(array.withElements(9, Indices.of(0)), 0, "1", 0, "", "c1");
    }

    private String squeue(String line) {
        return site.run(new SqueueCommand(site, FakeSite.CLOCK), line);
    }

    private String sacct(String line) {
        return site.run(new SacctCommand(site, FakeSite.CLOCK), line);
    }

    @Test
    void waitingElementsShareALine() {
        assertThat(squeue("-h -j8 -o '%i %A %F %K %t'"))
                .isEqualTo("8_[1-999999%4] 8 8 1-999999%4 PD\n8_0 9 8 0 R\n");
        assertThat(sacct("-o JobID,JobIDRaw,State,NodeList --parsable2 -j 8"))
                .isEqualTo(
                        """
                        JobID|JobIDRaw|State|NodeList
                        8_0|9|RUNNING|c1
                        8_0.batch|9.batch|RUNNING|c1
                        8_[1-999999%4]|8|PENDING|None assigned
                        """);
    }

    @Test
    void elementsAreSelectedByIndexOrByTheirOwnId() {
        assertThat(squeue("-hr -o %i -j 8_[999998-1000005],9"))
                .isEqualTo("8_999998\n8_999999\n8_0\n");
        assertThat(sacct("-nP -o jobid -j 8_3 -j 8_0.extern")).isEqualTo("8_0\n8_3\n");
        assertThat(squeue("-hs -o %i -j 8_0")).isEqualTo("8_0.batch\n");
        assertThat(squeue("-h -j 4_0")).isEmpty();
    }

    @Test
    void everyFieldThatOpenOnDemandAsksForExists() {
        String fields =
                "Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes EndTime Dependency"
                    + " Feature ArrayJobID GroupName GroupID OverSubscribe Sockets JobArrayID Cores"
                    + " Name Threads Comment ArrayTaskID TimeLimit TimeLeft MinMemory TimeUsed"
                    + " ReqNodes NodeList Command Contiguous QOS Partition PriorityLong Reason"
                    + " StartTime StateCompact State UserName UserID Reservation SubmitTime WCKey"
                    + " Licenses ExcNodes CoreSpec Nice SchedNodes SCT WorkDir tres-alloc"
                    + " tres-per-node";
        assertThat(
                        squeue(
                                        "--all --states=all --noconvert -M lab -j 8 -O "
                                                + fields.replace(" ", ":\u001f,")
                                                        .transform(ShellWords::quote))
                                .lines())
                .hasSize(3)
                .allMatch(line -> line.split("\u001f", -1).length == 50);
        assertThat(site.errors()).isEmpty();
    }
}
