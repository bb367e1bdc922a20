package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class StepsIT {
    private static final String SHOW =
            " sh -c 'echo $SLURM_PROCID:$SLURMD_NODENAME:$SLURM_CPUS_ON_NODE:$CUDA_VISIBLE_DEVICES'"
                    + " | sort | xargs\n";

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    /** The output of a batch job with these flags and commands. */
    private String inJob(String flags, String commands) {
        lab.write("job.sh", "#!/bin/bash\n" + commands + "\ntrue\n");
        return lab.output("sbatch -Q --wait -o out " + flags + " job.sh; cat out");
    }

    @Test
    void theLinesThatClientsSendRunWhereTheyDoInSlurm() {
        String output =
                inJob(
                        "-N2 --ntasks-per-node=2 -c2 --gpus-per-task=1 --mem=1G",
                        "srun --unbuffered"
                                + SHOW
                                + "srun -n1 --cpu-bind=q --cpus-per-task=3"
                                + SHOW
                                + "srun --wait=60 --kill-on-bad-exit=1 --jobid $SLURM_JOB_ID"
                                + SHOW
                                + "srun --nodes=1 --ntasks=1 -w n2"
                                + SHOW
                                + "srun -N1 -n1 --relative=1 --gres=none --mem=0"
                                + SHOW
                                + "srun --exclusive --nodes 1"
                                + SHOW
                                + "srun -n9 --overcommit true && echo overcommitted");

        assertThat(output.lines())
                .containsExactly(
                        "0:n1:4:0 1:n1:4:1 2:n2:4:0 3:n2:4:1",
                        "0:n1:3:0",
                        "0:n1:4:0 1:n1:4:1 2:n2:4:0 3:n2:4:1",
                        "0:n2:2:0",
                        "0:n2:2:",
                        "0:n1:4:0 1:n1:4:1",
                        "overcommitted");
    }

    @Test
    void aLauncherStartsBesideAStepThatHoldsEverything() {
        String output =
                inJob(
                        "-N2 --ntasks-per-node=2 --gpus-per-task=1",
                        "srun sh -c 'touch busy; "
                                + Lab.until("done")
                                + "' &\n"
                                + Lab.until("busy")
                                + "\n"
                                + "srun --external-launcher --ntasks-per-node=1 --kill-on-bad-exit"
                                + " --mpi=none --cpu-bind=none --no-kill --nodes=1 --nodelist=n2"
                                + " --ntasks=1"
                                + SHOW
                                + "SLURM_EXTERNAL_LAUNCHER=1 srun -N 2 -n 2 --input none"
                                + SHOW
                                + "touch done; wait");

        assertThat(output.lines()).containsExactly("0:n2:2:0,1", "0:n1:2:0,1 1:n2:2:0,1");
    }

    @Test
    void aWaitingStepNamesWhatHoldsItUp() {
        String output =
                inJob(
                        "-n2 --gpus=1",
                        "srun -n1 --gpus=1 -J first sh -c 'touch busy; "
                                + Lab.until("done")
                                + "' &\n"
                                + Lab.until("busy")
                                + "\n"
                                + "SLURM_EXIT_IMMEDIATE=9 srun -n1 --gpus=1 --immediate true 2>&1 |"
                                + " head -1; echo ${PIPESTATUS[0]}\n"
                                + "srun -n1 --gpus=1 echo second 2>waiting &\n"
                                + "until grep -qs overlap waiting; do sleep 0.05; done; touch done;"
                                + " wait; cat waiting");

        assertThat(output.lines())
                .containsExactly(
                        "srun: error: Unable to create step for job 1: Requested nodes are busy",
                        "9",
                        "second",
                        "srun: Job 1 step creation temporarily disabled, retrying (Requested nodes"
                                + " are busy)",
                        "srun: step 1.0 (first) holds 1 CPU and gpu0 on n1",
                        "srun: --overlap would let step 1.2 share the hardware and start now",
                        "srun: Step created for job 1");
    }

    @Test
    void aStepThatCanNeverFitGetsSlurmsLineForTheCause() {
        String output =
                inJob(
                        "-n2 --mem=1G -w n1",
                        "for flags in -n3 --gpus=1 --mem=2G -N2 '-n1 -w n2' --jobid=99; do srun"
                                + " $flags true 2>&1 | head -1; done");

        String unable = "srun: error: Unable to create step for job 1: ";
        assertThat(output.lines())
                .containsExactly(
                        unable + "More processors requested than permitted",
                        unable + "Invalid generic resource (gres) specification",
                        unable + "Memory required by task is not available",
                        "srun: error: Only allocated 1 nodes asked for 2",
                        unable + "Requested node configuration is not available",
                        "srun: error: Unable to confirm allocation for job 99: Invalid job id"
                                + " specified");
        assertThat(lab.run("srun --jobid=1 true").error())
                .startsWith("srun: error: Slurm job 1 has expired");
    }

    @Test
    void variablesCountOnlyWhereTheyDoNotJustDescribeTheJob() {
        String output =
                inJob(
                        "-N1 -n2 -c2 --mem=1G --gpus=2",
                        "export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK\n"
                                + "for i in 1 2; do srun -n1 sh -c \"touch in$i; "
                                + Lab.until("in1")
                                + "; "
                                + Lab.until("in2")
                                + "\" & done; wait\n"
                                + "SLURM_NTASKS=1 SRUN_CPUS_PER_TASK=3 SLURM_LABELIO=1 srun"
                                + " printenv SLURM_CPUS_ON_NODE\n"
                                + "srun -n1 --preserve-env printenv SLURM_NTASKS");

        assertThat(output.lines()).containsExactly("0: 3", "2");
        assertThat(lab.output("SLURM_NTASKS=2 srun echo x")).isEqualTo("x\nx");
        assertThat(
                        lab.output(
                                "SLURM_CLUSTER_NAME=other SLURM_JOB_ID=7 SLURM_NNODES=9"
                                        + " SLURM_NTASKS=2 srun echo x"))
                .isEqualTo("x");
    }

    @Test
    void streamsCanBeOneTasksAndProgramsEachTasksOwn() {
        lab.write("ranks.conf", "# rank, command\n1,3 echo 'odd one' %t/%o\n* echo even\n");

        assertThat(lab.output("echo hello | srun -N2 -n4 -l --input=3 cat")).isEqualTo("3: hello");
        assertThat(lab.output("srun -n3 --output=2 printenv SLURM_PROCID")).isEqualTo("2");
        assertThat(lab.output("srun -n4 -l --multi-prog ranks.conf '$x' | sort"))
                .isEqualTo("0: even $x\n1: odd one 1/0 $x\n2: even $x\n3: odd one 3/1 $x");
        assertThat(lab.output("srun -N2 -n11 -l -o 1 echo x | tr ' ' _")).isEqualTo("_1:_x");
        assertThat(lab.output("srun -o 2024 echo x && cat 2024")).isEqualTo("x");
        assertThat(lab.run("srun -i 7 cat").error()).contains("no such task");
    }

    @Test
    void limitsAndSignalsReachTheTasks() {
        assertThat(
                        lab.output(
                                "ulimit -Sn 321; srun sh -c 'ulimit -Sn'; srun --propagate=STACK sh"
                                        + " -c '[ $(ulimit -Sn) != 321 ]'"))
                .isEqualTo("321");
        assertThat(
                        lab.output(
                                "srun sh -c 'for s in USR1 USR2 ALRM CONT; do trap \"touch $s\" $s;"
                                        + " done; touch ready; "
                                        + Lab.until("CONT")
                                        + "; echo all' & "
                                        + Lab.until("ready")
                                        + "; for s in USR1 USR2 ALRM CONT; do kill -$s $!; "
                                        + Lab.until("$s")
                                        + "; done; wait $!"))
                .isEqualTo("all");
        assertThat(lab.run("srun -n2 --wait=1 sh -c '[ $SLURM_PROCID = 0 ] || sleep 300'").status())
                .isNotZero();
    }

    @Test
    void whatBerthDoesNotDoIsAnErrorThatNamesIt() {
        assertThat(lab.run("srun --mpi=pmix true").error()).contains("--mpi=pmix", "mpirun");
        assertThat(lab.run("srun --task-prolog=x true").error()).contains("--task-prolog");
        assertThat(lab.run("srun -r1 true").error()).contains("-r1");
        assertThat(lab.output("srun --mpi=list")).contains("pmi2");
        assertThat(lab.run("srun --test-only true").error()).startsWith("srun: Job ");
        assertThat(lab.output("sacct -nX")).isEmpty();
    }

    @Test
    void aSlowReaderHoldsTheTasksBackAndLosesNothing() {
        // The tasks cannot finish before the reader starts, or their output would be in somebody's
        // memory.
        assertThat(
                        lab.output(
                                "srun -N2 sh -c 'touch started; seq 2000000; touch finished' | { "
                                        + Lab.until("started")
                                        + "; sleep 2; [ -e finished ] || awk '{ sum += $1 } END {"
                                        + " printf \"%d %.0f\", NR, sum }'; }"))
                .isEqualTo("4000000 4000002000000");
    }

    @Test
    void aTerminalPassesKeysAndSizesAndIsRestored() {
        Terminal.play(
                lab,
                "type:srun --pty sh -c 'trap \"stty size\" WINCH; trap \"exit 7\" INT; stty size;"
                        + " while :; do sleep 0.05; done'; echo status $?\\n",
                "expect:30 100",
                "mode:raw",
                "size:40,120",
                "expect:40 120",
                "type:\\x03",
                "expect:status 7",
                "mode:cooked",
                "type:berth run --pty sh -c 'read a; yes' | head -c1; echo status $?\\n",
                "mode:raw",
                "type:x\\r",
                "expect:status 0",
                "mode:cooked");
    }
}
