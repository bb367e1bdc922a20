package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class BatchJobsIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    @Test
    void aScriptRunsWithItsDirectivesArgumentsAndFiles() {
        lab.write(
                "job.sh",
                """
                #!/bin/bash
                #SBATCH -J inner --gpus=2 -c 4   # both cards
                #SBATCH --output=%x-%3j.out -e err.txt
                echo $1 $SLURM_JOB_NAME $CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER $SLURM_CPUS_PER_TASK $(umask) $MINE
                #SBATCH --gpus=99
                echo trouble >&2
                exit 3
                """);
        Lab.Result result = lab.run("umask 027; MINE=yes sbatch --wait -J outer job.sh first");

        assertThat(result).isEqualTo(new Lab.Result(3, "Submitted batch job 1", ""));
        assertThat(lab.output("cat outer-001.out"))
                .isEqualTo("first outer 0,1 PCI_BUS_ID 4 0027 yes");
        assertThat(lab.output("berth logs --stderr 1")).isEqualTo("trouble");
        assertThat(lab.state("1")).isEqualTo("FAILED|3:0");
    }

    @Test
    void aJobWithoutGpusSeesNoneAndInheritsNothingOfAnotherJob() {
        lab.output(
                "CUDA_VISIBLE_DEVICES=0 SLURM_NTASKS=9 sbatch -W -o out --wrap='echo"
                        + " [${CUDA_VISIBLE_DEVICES-unset}] [${SLURM_NTASKS-unset}]'");
        assertThat(lab.output("cat out")).isEqualTo("[] [unset]");
    }

    @Test
    void bytesThatAreNotTextArriveUnchanged() {
        lab.output(
                "printf '#!/bin/sh\\n"
                        + "printf %%s \"$1$ODD\"\\n"
                        + "' | ODD=$'\\xe9' sbatch -W -o out /dev/stdin $'\\xff'");
        assertThat(lab.output("od -An -tx1 out")).isEqualTo("ff e9");
    }

    @Test
    void cancellingLeavesNoProcess() {
        String job = lab.submit("--wrap='(setsid sleep 300 & echo $! >orphan); sleep 300'");
        lab.await("[ -s orphan ]");
        lab.output("scancel " + job);

        assertThat(lab.awaitEnd(job)).startsWith("CANCELLED");
        assertThat(lab.run("kill -0 $(cat orphan)").status()).isNotZero();
        assertThat(lab.output("berth logs " + job)).contains("JOB 1 ON n1 CANCELLED AT");
    }

    @Test
    void whatAFinishedScriptLeavesBehindIsKilled() {
        lab.output("sbatch -W --wrap='setsid sleep 300 & echo $! >orphan'");
        assertThat(lab.run("kill -0 $(cat orphan)").status()).isNotZero();
    }

    @Test
    void aJobThatIgnoresItsTimeLimitIsKilledAfterTheGracePeriod() {
        String job =
                lab.submit(
                        "--time=0:01 --wrap='trap \"echo warned\" TERM; while :; do sleep 0.1;"
                                + " done'");

        assertThat(lab.awaitEnd(job)).startsWith("TIMEOUT");
        assertThat(lab.output("cat slurm-1.out")).contains("DUE TO TIME LIMIT", "warned");
    }

    @Test
    void aBlockedJobHoldsUpOnlyThoseThatNeedWhatItWaitsFor() {
        String first = lab.submit("-w n1 --gpus=1 --wrap='" + Lab.until("go") + "'");
        String large = lab.submit("-w n1 --gpus=2 --wrap='echo large >>order'");
        String small = lab.submit("-w n1 --gpus=1 --wrap='echo small >>order'");
        lab.output("srun -w n1 true && srun --gpus=1 true");

        assertThat(lab.state(small)).isEqualTo("PENDING|0:0");
        Lab.Result why = lab.run("berth why " + large);
        assertThat(why.status()).isEqualTo(3);
        assertThat(why.output()).contains("job " + first);
        assertThat(lab.run("berth place -w n1 --gpus=1").status()).isEqualTo(3);
        assertThat(
                        lab.output(
                                "yes -- --gpus=1 | head -3 | berth place --brief --jobs - | cut"
                                        + " -c1-15"))
                .isEqualTo("line 1: now: n2\nline 2: now: n2\nline 3: later:");
        lab.output("touch go");
        lab.awaitEnd(small);
        assertThat(lab.output("cat order")).isEqualTo("large\nsmall");
    }

    @Test
    void anOutputFileThatCannotBeOpenedFailsTheJobWithTheReason() {
        assertThat(lab.run("sbatch -W -o missing/out --wrap='touch ran'").status()).isEqualTo(1);
        assertThat(lab.run("berth logs 1").error())
                .contains("missing/out: No such file or directory");
        assertThat(lab.folder().resolve("ran")).doesNotExist();
    }

    @Test
    void logsFollowsAJobToItsEnd() {
        String job = lab.output("berth submit sh -c 'echo one; " + Lab.until("go") + "; echo two'");
        assertThat(
                        lab.output(
                                "berth logs -f "
                                        + job
                                        + " | { read line; echo $line; touch go; cat; }"))
                .isEqualTo("one\ntwo");
    }

    @Test
    void aSignalReachesTheScriptWithoutEndingIt() {
        String job =
                lab.submit(
                        "--wrap='trap \"exit 4\" USR1; touch ready; " + Lab.until("never") + "'");
        lab.await("[ -e ready ]");
        lab.output("scancel " + job + " --batch --signal USR1");
        assertThat(lab.awaitEnd(job)).isEqualTo("FAILED|4:0");
    }

    @Test
    void badInputGetsOneClearMessage() {
        lab.write("dos.sh", "#!/bin/sh\r\ntrue\r\n");
        lab.write("wrong.sh", "#!/bin/sh\n#SBATCH --mem=lots\n");

        assertRefused("berth submit --gpsu=1 true", 2, "--gpus");
        assertRefused("berth submit --time=soon true", 2, "--time=soon");
        assertRefused("berth submit wrong.sh", 2, "wrong.sh:2");
        assertRefused("berth submit --gpus=3 -N1 true", 4, "never");
        assertRefused("berth sumbit", 2, "did you mean submit?");
        assertRefused("berth logs 7", 1, "there is no job 7");
        assertRefused("sbatch dos.sh", 1, "DOS line breaks");
        assertRefused("sbatch --bogus", 255, "--bogus");
        assertRefused(
                "sbatch --gres=gpu:3 --wrap=true",
                1,
                "Batch job submission failed: Requested node configuration is not available");
        assertThat(lab.output("sacct -n")).isEmpty();
    }

    private void assertRefused(String command, int status, String words) {
        Lab.Result result = lab.run(command);
        assertThat(result.status()).as("%s: %s", command, result).isEqualTo(status);
        assertThat(result.error()).contains(words).doesNotContain("Exception");
        assertThat(result.output()).isEmpty();
    }
}
