package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Arrays, conditions and Slurm's habits, as a user of sbatch and scancel meets them. */
final class SbatchIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.write(
                "cluster.yaml",
                Lab.TWO_HOSTS + "partitions:\n  - {name: short, default: true, max_time: 1h}\n");
        lab.output("berth up --cluster cluster.yaml");
    }

    @Test
    void anArrayTellsEachElementItsPlaceAndWaitsForTheWorst() {
        assertThat(
                        lab.run(
                                "sbatch -W -a 1-5:2%2 --wrap='echo $SLURM_ARRAY_JOB_ID"
                                        + " $SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_COUNT"
                                        + " $SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_MAX"
                                        + " $SLURM_ARRAY_TASK_STEP; exit $((SLURM_ARRAY_TASK_ID %"
                                        + " 5))'"))
                .isEqualTo(new Lab.Result(3, "Submitted batch job 1", ""));
        assertThat(lab.output("cat slurm-1_3.out; berth logs 1_5"))
                .isEqualTo("1 3 3 1 5 2\n1 5 3 1 5 2");
        assertThat(lab.run("berth logs 1").error()).contains("give one element, as in 1_1");
    }

    @Test
    void aWaitingJobSaysWhatItWaitsFor() {
        String held = lab.submit("-H --wrap=false");
        String after = lab.submit("-d afterok:" + held + " --wrap=true");
        String late = lab.output("TZ=UTC berth submit --begin=2099-01-01T09:00+01:00 true");
        String array = lab.submit("-a 0-999999%1 --wrap='sleep 600'");

        assertThat(lab.run("berth why " + held))
                .isEqualTo(
                        new Lab.Result(3, "later: It is held; `berth release 1` lets it go.", ""));
        assertThat(lab.output("TZ=UTC berth jobs").lines())
                .hasSize(6)
                .anyMatch(
                        row ->
                                row.startsWith(after)
                                        && row.endsWith("It waits for job 1 to succeed."))
                .anyMatch(
                        row ->
                                row.startsWith(late)
                                        && row.endsWith(
                                                "It may not start before 2099-01-01T08:00:00."))
                .anyMatch(
                        row ->
                                row.startsWith(array + "_[1-999999%1] ")
                                        && row.endsWith("Its array may run 1 element at once."));

        lab.output("berth release " + held);
        lab.awaitEnd(held);
        Lab.Result never = lab.run("berth why --json " + after);
        assertThat(never.status()).isEqualTo(4);
        assertThat(never.output()).contains("job 1 to succeed, which can no longer happen");
    }

    @Test
    void scancelTakesElementsStatesAndWholeArrays() {
        lab.submit("-a 0-9%2 -J sweep --wrap='sleep 600'");
        lab.submit("-H -J other --wrap=true");
        lab.output("scancel --ctld 1_[3,5-8],1_9");
        assertThat(lab.output("berth jobs 1_2")).contains("1_[2,4%2]");
        lab.output("SCANCEL_STATE=PENDING scancel -n sweep");
        assertThat(lab.output("squeue -h -o %j:%t | sort")).isEqualTo("other:PD\nsweep:R\nsweep:R");
        assertThat(lab.output("echo n | scancel -i 1"))
                .isEqualTo("Cancel job_id=1 name=sweep [y/n]?");
        lab.output("echo y | scancel -i -n sweep");
        lab.await("[ $(squeue -h | wc -l) = 1 ]");

        assertThat(lab.run("scancel 1 99")).isEqualTo(new Lab.Result(0, "", ""));
        assertThat(lab.run("scancel 99 --signal USR2"))
                .isEqualTo(
                        new Lab.Result(
                                1,
                                "",
                                "scancel: error: Kill job error on job id 99: Invalid job id"
                                        + " specified"));
    }

    @Test
    void aRequeuedScriptCountsItsRuns() {
        assertThat(
                        lab.run(
                                        "sbatch -W -o out --open-mode=append --wrap='echo run"
                                                + " ${SLURM_RESTART_COUNT-first}; ["
                                                + " \"$SLURM_RESTART_COUNT\" ] || { berth requeue"
                                                + " $SLURM_JOB_ID; sleep 600; }'")
                                .status())
                .isZero();
        assertThat(lab.output("grep ^run out")).isEqualTo("run first\nrun 1");
        assertThat(lab.output("cat out")).contains("DUE TO JOB REQUEUE ***");
    }

    @Test
    void theFailedRunsOfASweepAreFoundAndRunAgain() {
        lab.run(
                "berth submit -W --array=1-4 --wrap='[ -e mended ] || [ $((SLURM_ARRAY_TASK_ID %"
                        + " 2)) = 0 ]'");
        assertThat(lab.output("berth jobs --failed | cut -d' ' -f1")).isEqualTo("ID\n1_1\n1_3");
        lab.write("mended", "");
        assertThat(lab.run("berth requeue --failed 1"))
                .isEqualTo(new Lab.Result(0, "", "berth: 1_[1,3] will run again"));
        assertThat(lab.output("berth jobs --failed 1")).isEqualTo("None has failed.");
    }

    @Test
    void variablesLimitsAndFilesReachTheJob() {
        lab.write("hosts", "n2  # the second\r\n");
        lab.write(
                "job.sh",
                """
                #!/bin/bash
                #SBATCH -J written -o out
                echo $SLURM_JOB_NAME $SLURM_JOB_NODELIST $(ulimit -n) "$A" ${B-unset}
                """);
        lab.output(
                "ulimit -Sn 321; printf 'A=x,y z\\0' >env; B=1 SBATCH_JOB_NAME=set SBATCH_WAIT="
                        + " sbatch --export-file=7 -F hosts job.sh 7<env");
        assertThat(lab.output("cat out")).isEqualTo("set n2 321 x,y z unset");
        lab.output(
                "ulimit -Sn 321; B=1 SBATCH_JOB_NAME=set sbatch -W -J typed -w n1 --propagate=STACK"
                        + " job.sh");
        assertThat(lab.output("cat out"))
                .startsWith("typed n1 ")
                .endsWith(" 1")
                .doesNotContain(" 321 ");
    }

    @Test
    void refusalsStartWithSlurmsLine() {
        String failed = "sbatch: error: Batch job submission failed: ";
        refused("--bogus", 255, "sbatch: unrecognized option '--bogus'");
        refused("-t soon", 255, "sbatch: error: Invalid --time specification");
        refused("-n 0", 1, "sbatch: error: Invalid numeric value \"0\" for --ntasks.");
        refused("-a 5-1", 1, failed + "Invalid job array specification");
        refused("-d afterok:", 1, failed + "Job dependency problem");
        refused("--reservation=mine", 1, failed + "Requested reservation is invalid");
        refused(
                "-t 2:00:00",
                1,
                failed + "Requested time limit is invalid (missing or exceeds some limit)");
        refused(
                "--test-only --gres=gpu:9",
                1,
                "allocation failure: Requested node configuration is not available");
        assertThat(lab.run("sbatch -p nope --wrap=true").error().lines())
                .startsWith(
                        "sbatch: error: invalid partition specified: nope",
                        failed + "Invalid partition name specified");
        assertThat(lab.run("sbatch --mem=1T --wrap=true").error().lines())
                .startsWith(
                        "sbatch: error: Memory specification can not be satisfied",
                        failed + "Requested node configuration is not available");
        assertThat(lab.run("sbatch --begin=x --wrap=true").error().lines())
                .startsWith(
                        "Invalid time specification (pos=0): x",
                        "sbatch: error: Invalid --begin specification");
        refused("--test-only -p nope", 1, "sbatch: error: invalid partition specified: nope");
        lab.write("parts.sh", "#!/bin/sh\n#SBATCH -n1\n#SBATCH hetjob\n#SBATCH -n2\n");
        assertThat(lab.run("sbatch parts.sh").error())
                .contains("parts.sh:3: heterogeneous jobs are not supported");
        assertThat(lab.run("sbatch -n1 : -n2 parts.sh").error())
                .contains("heterogeneous jobs are not supported");
    }

    private void refused(String flags, int status, String firstLine) {
        Lab.Result result = lab.run("sbatch " + flags + " --wrap=true");
        assertThat(result.status()).as(flags).isEqualTo(status);
        assertThat(result.error()).startsWith(firstLine + "\n");
    }

    @Test
    void dryRunsKnowThePartitionsLimit() {
        assertThat(lab.run("berth place -a 1-9 --mail-type=ALL -t 2h"))
                .isEqualTo(
                        new Lab.Result(
                                4, "never: Partition short allows up to --time=01:00:00.", ""));
        assertThat(lab.output("printf -- '-t2h -G4 -n2\\n-t1h -G4 -n2\\n' | berth place --jobs -"))
                .startsWith("line 1: never")
                .contains("line 2: now");
        assertThat(lab.run("TZ=UTC sbatch --test-only -b 2099-01-01 -c2 --wrap=true"))
                .isEqualTo(
                        new Lab.Result(
                                0,
                                "",
                                "sbatch: Job 0 to start at 2099-01-01T00:00:00 using 2 processors"
                                        + " on nodes n1 in partition short"));
        lab.submit("-N2 --exclusive --wrap='sleep 600'");
        assertThat(lab.run("sbatch --test-only -N2 --wrap=true").error())
                .contains("on nodes n[1-2] in partition short\nsbatch: later: ");
    }

    @Test
    void aHostWhoseCoresAreUnsaidTellsTheJobWhatItAskedFor() {
        lab.write("bare.yaml", "hosts:\n  - {name: bare, devices: [{kind: gpu}]}\n");
        lab.output("berth down; berth up --cluster bare.yaml");
        lab.output("sbatch -W -o out -n2 -c3 --wrap='echo $SLURM_CPUS_ON_NODE'");
        assertThat(lab.output("cat out")).isEqualTo("6");
    }
}
