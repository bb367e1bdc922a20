package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class CondorQueueIT {
    @RegisterExtension final Lab lab = new Lab();

    /** Each job waits for the file "go", and exits with its number. Returns the cluster. */
    private String submit(int count) {
        lab.write(
                "job.sh",
                "#!/bin/sh\n" + Lab.until(lab.folder().resolve("go").toString()) + "\nexit $1\n");
        lab.write(
                "job.sub",
                "executable = job.sh\n"
                        + "arguments = $(Process)\n"
                        + "request_gpus = 2\n"
                        + "log = job.log\n"
                        + "queue "
                        + count
                        + "\n");
        return lab.output("chmod +x job.sh; umask 027; condor_submit job.sub")
                .replaceAll("(?s).*cluster (\\d+).*", "$1");
    }

    private String events(String proc) {
        return lab.output("grep '^0.. (" + proc + "' job.log | cut -c1-3 | xargs");
    }

    @Test
    void holdsReleasesAndRemovesOnTheOneQueue() {
        lab.up();
        assertThat(submit(4)).isEqualTo("1");
        assertThat(lab.output("stat -c %a job.log")).isEqualTo("640");
        String other = lab.submit("--hold -J other --wrap=true");
        assertThat(lab.output("condor_q -af:j JobStatus"))
                .isEqualTo("1.0 2\n1.1 2\n1.2 1\n1.3 1\n" + other + ".0 5");
        assertThat(lab.output("squeue -hr -j 1 -o %i | sort | xargs")).isEqualTo("1_0 1_1 1_2 1_3");
        assertThat(lab.output("condor_q -better-analyze 1.2"))
                .contains("001.002:  Run analysis summary.", "GPU");
        assertThat(lab.run("condor_wait -wait 0 job.log"))
                .isEqualTo(new Lab.Result(1, "Time expired.", ""));

        assertThat(lab.output("condor_hold 1")).isEqualTo("All jobs in cluster 1 have been held");
        assertThat(lab.run("condor_hold 1.0"))
                .isEqualTo(new Lab.Result(1, "", "Job 1.0 already held"));
        lab.await("[ -z \"$(squeue -h -t R,CG)\" ]");
        assertThat(lab.output("condor_rm 1.3; scancel 1_2"))
                .isEqualTo("Job 1.3 marked for removal");
        assertThat(lab.output("touch go; condor_release -all"))
                .isEqualTo("All jobs have been released");
        assertThat(lab.output("condor_wait job.log")).isEqualTo("All jobs done.");

        assertThat(events("001.001")).isEqualTo("000 001 004 012 013 001 005");
        assertThat(events("001.002")).isEqualTo("000 012 009");
        assertThat(lab.output("condor_history 1 -af ProcId JobStatus ExitCode NumJobStarts | sort"))
                .isEqualTo("0 4 0 2\n1 4 1 2\n2 3 undefined 0\n3 3 undefined 0");
    }

    @Test
    void aWaitOutlivesTheDaemonAndNeedsNone() {
        lab.up();
        submit(3);
        lab.output("(condor_wait -status job.log; echo status $?) >waited 2>/dev/null &");
        lab.await("[ $(grep -c executing waited) = 2 ]");
        lab.killDaemon();
        lab.output("touch go; berth up");
        lab.await("grep -q status waited");
        String waited = lab.output("cat waited");
        assertThat(waited.lines())
                .hasSize(11)
                .doesNotHaveDuplicates()
                .contains("1.2.0 completed")
                .endsWith("All jobs done.", "status 0");

        lab.output("berth down");
        assertThat(lab.output("condor_wait -echo job.log 1.2"))
                .contains("(return value 2)")
                .doesNotContain("001.001");
        assertThat(lab.output("condor_wait -num 2 job.log"))
                .isEqualTo("Specifed number of jobs (2) done.");
        assertThat(lab.run("condor_wait absent.log"))
                .isEqualTo(
                        new Lab.Result(
                                1, "", "Couldn't open absent.log: No such file or directory"));
    }
}
