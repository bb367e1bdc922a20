package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class ForegroundIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    @Test
    void exitStatusesAreTheTasks() {
        assertThat(lab.run("srun sh -c 'exit 7'"))
                .isEqualTo(
                        new Lab.Result(7, "", "srun: error: n1: task 0: Exited with exit code 7"));
        assertThat(lab.run("srun sh -c 'kill -9 $$'"))
                .isEqualTo(new Lab.Result(137, "", "srun: error: n1: task 0: Killed"));
        assertThat(lab.run("srun no-such-program").error())
                .contains("cannot run no-such-program: No such file");
        assertThat(lab.run("berth run -Q -t 0:01 sleep 60").status()).isEqualTo(143);
    }

    @Test
    void largeInputAndOutputPassThroughWhole() {
        lab.output(
                "head -c 20000000 /dev/urandom >data && srun cat <data | { sleep 1; cmp - data; }");
        assertThat(
                        lab.output(
                                "seq 50000 | srun -N2 -n4 cat | sort -n | uniq -c | awk '{print"
                                        + " $1}' | uniq"))
                .isEqualTo("4");
    }

    @Test
    void tasksKnowTheirRanksHostsAndCards() {
        assertThat(
                        lab.output(
                                "srun -l -N2 -n4 --gpus-per-task=1 sh -c 'echo $SLURMD_NODENAME"
                                    + " $SLURM_LOCALID $CUDA_VISIBLE_DEVICES $SLURM_TASKS_PER_NODE'"
                                    + " | sort"))
                .isEqualTo("0: n1 0 0 2(x2)\n1: n1 1 1 2(x2)\n2: n2 0 0 2(x2)\n3: n2 1 1 2(x2)");
    }

    @Test
    void promptsAndProgressBarsAreNotHeldBack() {
        String wait =
                "; "
                        + Lab.until("seen")
                        + "' | { read -n 4 start; echo $start; touch seen; cat >/dev/null; }; rm"
                        + " seen";
        assertThat(lab.output("berth run sh -c 'printf name:" + wait)).isEqualTo("name");
        assertThat(lab.output("srun -n2 sh -c 'printf \"step\\r\"" + wait)).isEqualTo("step");
    }

    @Test
    void outputGoesToSharedOrSeparateFiles() {
        lab.output(
                "srun -N2 -o all-%j.txt printenv SLURM_PROCID && srun -N2 -o task-%t.txt printenv"
                        + " SLURMD_NODENAME");
        assertThat(lab.output("sort all-1.txt; cat task-1.txt")).isEqualTo("0\n1\nn2");
    }

    @Test
    void anInterruptReachesTheJobAndEndsIt() {
        Lab.Result result =
                lab.run(
                        "set -m; berth run sh -c 'trap \"echo bye; exit 9\" INT; touch ready; "
                                + Lab.until("never")
                                + "' & "
                                + Lab.until("ready")
                                + "; kill -INT $!; wait $!");
        assertThat(result.status()).isEqualTo(9);
        assertThat(result.output()).isEqualTo("bye");
        assertThat(lab.state("1")).startsWith("CANCELLED");
    }

    @Test
    void aKilledCommandTakesItsJobWithIt() {
        lab.output(
                "srun sh -c 'touch ready; exec sleep 300' & "
                        + Lab.until("ready")
                        + "; kill -9 $!");
        assertThat(lab.awaitEnd("1")).startsWith("CANCELLED");

        lab.run("srun yes | head -1");
        assertThat(lab.awaitEnd("2")).startsWith("CANCELLED");
    }

    @Test
    void oneFailedTaskCanStopTheRest() {
        assertThat(
                        lab.run("srun -K -N2 sh -c '[ $SLURM_PROCID = 1 ] && exit 200; sleep 300'")
                                .status())
                .isEqualTo(200);
    }

    @Test
    void srunInsideAJobRunsStepsOnItsHardware() {
        lab.write(
                "steps.sh",
                """
                #!/bin/bash
                #SBATCH -N2 --ntasks-per-node=2 --gpus-per-task=1 -o out
                srun printenv SLURM_PROCID | sort | xargs
                for i in 1 2 3 4; do
                  srun -n1 --exact sh -c 'touch in-$SLURMD_NODENAME-$CUDA_VISIBLE_DEVICES
                    until [ $(ls in-* | wc -l) = 4 ]; do sleep 0.05; done' &
                done
                wait
                srun -n5 true 2>&1 | head -1
                """);
        lab.output("sbatch --wait steps.sh");
        assertThat(lab.output("cat out")).startsWith("0 1 2 3\nsrun: error: Unable to create step");
        assertThat(lab.output("echo in-*")).isEqualTo("in-n1-0 in-n1-1 in-n2-0 in-n2-1");
    }
}
