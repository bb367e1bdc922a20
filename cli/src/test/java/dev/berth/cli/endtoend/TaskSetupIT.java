package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a host prepares around a step's tasks. */
final class TaskSetupIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    /** Runs a command on a terminal of 30 by 100, with what another prints as the keys. */
    private Lab.Result onTerminal(String keys, String command) {
        lab.write(
                "session.sh",
                "tty >outer; stty rows 30 cols 100; "
                        + command
                        + "; status=$?; touch over; exit $status");
        Lab.Result result =
                lab.run(
                        "{ "
                                + keys
                                + "; "
                                + Lab.until("over")
                                + "; } | TERM=dumb script -qec 'sh session.sh' /dev/null");
        return new Lab.Result(result.status(), result.output().replace("\r", ""), result.error());
    }

    @Test
    void taskZeroAloneHasATerminalAndItsLastOutputIsNotLost() {
        lab.write(
                "task.sh",
                """
                if [ $SLURM_PROCID = 0 ]; then stty size </dev/tty; seq 100000; exit 3; fi
                echo $(readlink /proc/$$/fd/[012]) >other$SLURM_PROCID
                """);
        Lab.Result result = onTerminal(":", "srun -N2 -n3 --pty bash task.sh");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.output()).startsWith("30 100\n1\n").contains("\n99999\n100000\n");
        assertThat(result.output().lines().filter(line -> line.matches("\\d+")).count())
                .isEqualTo(100_000);
        assertThat(lab.output("cat other1 other2 | uniq"))
                .isEqualTo("/dev/null /dev/null /dev/null");
    }

    @Test
    void aShellHasJobControlAndHearsOfANewSize() {
        lab.write(
                "work.sh",
                """
                touch working
                until [ "$(stty size)" = "40 120" ]; do sleep 0.05; done
                trap ': >continued' CONT
                rm ready
                sleep 600 &
                : >resized
                while :; do wait; done
                """);
        String keys =
                String.join(
                        "; ",
                        Lab.until("ready"),
                        "echo 'sh work.sh'",
                        Lab.until("working"),
                        "stty -F $(cat outer) rows 40 cols 120",
                        Lab.until("resized"),
                        "printf '\\032'",
                        Lab.until("ready"),
                        "rm ready",
                        "echo 'echo $? >suspended; fg'",
                        Lab.until("continued"),
                        "printf '\\003'",
                        Lab.until("ready"),
                        "echo 'exit $?'");
        Lab.Result result = onTerminal(keys, "PROMPT_COMMAND=': >ready' srun --pty bash --norc");
        assertThat(lab.output("cat suspended")).isEqualTo("148");
        assertThat(result.status()).as(result.output()).isEqualTo(130);
    }

    @Test
    void tasksHaveTheSubmittersLimitsAsFarAsTheHostAllows() {
        String limits = "ulimit -Sn 200; ulimit -Ss 4096; ulimit -St 500; ";
        String show = "echo $(ulimit -n) $(ulimit -s) $(ulimit -t)";
        assertThat(lab.output(limits + "srun sh -c '" + show + "'")).isEqualTo("200 4096 500");
        lab.output(limits + "sbatch --wait -o out --wrap='" + show + "'");
        assertThat(lab.output("cat out")).isEqualTo("200 4096 500");

        lab.output("berth down; ulimit -t 900; berth up --cluster cluster.yaml");
        assertThat(lab.output("srun sh -c 'ulimit -t'")).isEqualTo("900");
    }

    @Test
    void eachTaskSaysWhereItIsBound() {
        Lab.Result result =
                lab.run(
                        "srun -N2 -n2 -c2 --cpu-bind=verbose sh -c 'echo $SLURM_PROCID $$' | sort |"
                                + " cut -d' ' -f2");
        assertThat(result.error().lines())
                .containsExactlyInAnyOrder(
                        "cpu-bind=MASK - n1, task  0  0 ["
                                + result.output().lines().toList().get(0)
                                + "]: mask 0x3 set",
                        "cpu-bind=MASK - n2, task  1  0 ["
                                + result.output().lines().toList().get(1)
                                + "]: mask 0x3 set");
    }

    @Test
    void oneTaskCanHaveTheInputToItself() {
        assertThat(lab.output("echo word | srun -l -N2 -n4 --input=2 cat")).isEqualTo("2: word");
    }

    @Test
    void theOtherTasksAreKilledSoonAfterTheFirstExits() {
        for (int rank : new int[] {0, 2}) {
            Lab.Result result =
                    lab.run(
                            "srun -N2 -n3 --wait=1 sh -c '[ $SLURM_PROCID = "
                                    + rank
                                    + " ] || sleep 600'");
            assertThat(result.status()).isEqualTo(137);
            assertThat(result.error()).containsOnlyOnce("srun: First task exited 1s ago");
        }
    }

    @Test
    void aFenceThatIsWaitingOutlivesTheDaemon() {
        lab.write(
                "task.sh",
                """
                ask() { echo "cmd=$*" >&$PMI_FD; read -r answer <&$PMI_FD; }
                ask put key=of$PMI_RANK value=early$PMI_RANK
                ask barrier_in
                touch passed$PMI_RANK
                [ $PMI_RANK != 0 ] || %s
                ask put key=again$PMI_RANK value=late$PMI_RANK
                ask barrier_in
                other=$(((PMI_RANK + 2) %% PMI_SIZE))
                for key in of again; do ask get key=$key$other; printf '%%s ' ${answer##*=}; done >got$PMI_RANK
                """
                        .formatted(Lab.until("go")));
        String job = lab.submit("-N2 -n4 --wrap='srun bash task.sh'");
        lab.await("[ $(ls passed? | wc -l) = 4 ]");
        lab.killDaemon();
        lab.up();
        lab.output("touch go");
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("cat got?"))
                .isEqualTo("early2 late2 early3 late3 early0 late0 early1 late1");
    }

    @Test
    void aLoneTaskHasPmiOnlyIfItAsks() {
        String show = " sh -c 'echo ${PMI_SIZE-none}'";
        assertThat(lab.output("srun" + show)).isEqualTo("none");
        assertThat(lab.output("srun --mpi=none" + show)).isEqualTo("none");
        assertThat(lab.output("srun --mpi=pmi2" + show)).isEqualTo("1");
        assertThat(lab.output("SLURM_MPI_TYPE=pmi2 salloc -Q srun" + show)).isEqualTo("1");
    }

    @Test
    void aJobSubmittedByATaskInheritsNoPmiSocket() {
        lab.output("srun -n2 sh -c '[ $PMI_RANK = 1 ] || sbatch --wait -o out --wrap=env'");
        assertThat(lab.output("cat out"))
                .contains("SLURM_JOB_ID=2")
                .doesNotContain("PMI_FD", "PMI_RANK");
    }
}
