package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class SallocIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    @Test
    void theCommandRunsHereAndItsStepsOnTheHardware() {
        Lab.Result result =
                lab.run(
                        "echo input | salloc -N2 -n3 sh -c 'cat; echo $SLURM_JOB_NODELIST"
                                + " $SLURM_TASKS_PER_NODE ${SLURMD_NODENAME-here}; srun printenv"
                                + " SLURMD_NODENAME | sort | xargs; exit 3'");

        assertThat(result)
                .isEqualTo(
                        new Lab.Result(
                                3,
                                "input\nn[1-2] 2,1 here\nn1 n1 n2",
                                "salloc: Granted job allocation 1\n"
                                        + "salloc: Relinquishing job allocation 1"));
        assertThat(lab.awaitEnd("1")).isEqualTo("FAILED|3:0");
        assertThat(lab.output("echo 'echo $SLURM_GPUS' | SHELL=/bin/sh SALLOC_GPUS=2 salloc"))
                .isEqualTo("2");
        assertThat(lab.awaitEnd("2")).isEqualTo("COMPLETED|0:0");
        assertThat(lab.run("salloc no-such-program").error())
                .contains("cannot run no-such-program", "Relinquishing job allocation 3");
        assertThat(lab.run("salloc --gpus=9 true").error())
                .startsWith(
                        "salloc: error: Job submit/allocate failed: Requested node configuration is"
                                + " not available");
    }

    @Test
    void itWaitsItsTurnOrGivesUp() {
        lab.output("salloc --no-shell -N2 --exclusive");

        assertThat(lab.output("SLURM_JOB_ID=1 srun -n1 printenv SLURM_JOB_NAME"))
                .isEqualTo("no-shell");
        assertThat(lab.run("salloc --immediate=1 true").error())
                .startsWith("salloc: error: Job submit/allocate failed: Requested nodes are busy");
        assertThat(lab.run("salloc --hold --immediate true").error())
                .contains("Job dependency problem", "It is held");
        String queued = "until grep -qs queued said; do sleep 0.05; done; ";
        assertThat(lab.run("salloc true 2>said & " + queued + "kill $!; wait $!").status())
                .isEqualTo(143);
        assertThat(lab.awaitEnd("4")).startsWith("CANCELLED");
        assertThat(
                        lab.output(
                                        "rm said; salloc true 2>said & "
                                                + queued
                                                + "scancel 1; wait $!; cat said")
                                .lines())
                .containsExactly(
                        "salloc: Pending job allocation 5",
                        "salloc: job 5 queued and waiting for resources",
                        "salloc: job 5 has been allocated resources",
                        "salloc: Granted job allocation 5",
                        "salloc: Relinquishing job allocation 5");
    }

    @Test
    void theCommandOutlivesItsJobUnlessAskedNotTo() {
        assertThat(
                        lab.output(
                                "salloc sh -c 'scancel $SLURM_JOB_ID; until grep -q revoked said;"
                                        + " do sleep 0.05; done; echo alive' 2>said"))
                .isEqualTo("alive");
        Lab.Result limited = lab.run("salloc -K -t 0:01 sleep 300");

        assertThat(limited.status()).isEqualTo(143);
        assertThat(limited.error())
                .endsWith(
                        "salloc: Job 2 has exceeded its time limit and its allocation has been"
                                + " revoked.");
    }

    @Test
    void aKilledSallocGivesItsJobUp() {
        lab.output(
                "salloc sh -c 'touch ready; "
                        + Lab.until("done")
                        + "' & "
                        + Lab.until("ready")
                        + "; kill -9 $!");

        assertThat(lab.awaitEnd("1")).startsWith("CANCELLED");
        lab.output("touch done");
    }

    @Test
    void theCommandRunsOnceThroughARestartOfTheDaemon() {
        lab.output(
                "{ salloc sh -c 'echo run >>runs; "
                        + Lab.until("away")
                        + "; touch over; exit 4'; echo $? >status; } >/dev/null 2>&1 & "
                        + Lab.until("runs"));
        lab.killDaemon();
        lab.output("touch away; " + Lab.until("over") + "; berth up");
        lab.await("[ -s status ]");

        assertThat(lab.output("cat runs status")).isEqualTo("run\n4");
        assertThat(lab.awaitEnd("1")).isEqualTo("FAILED|4:0");
    }

    @Test
    void jobControlWorksAtATerminal() {
        Terminal.play(
                lab,
                "type:PS1='inner> ' salloc bash --norc --noediting\\n",
                "expect:Granted",
                "expect:inner> ",
                "type:sh -c 'echo is-$SLURM_JOB_ID; exec sleep 300'\\n",
                "expect:is-1",
                "type:\\x1a",
                "expect:Stopped",
                "type:kill -9 %1; suspend\\n",
                "expect:Stopped",
                "expect:$ ",
                "type:fg\\n",
                "expect:inner> ",
                "type:exit 5\\n",
                "expect:Relinquishing",
                "type:echo status $?\\n",
                "expect:status 5",
                // It reads only after fg: a process that is slow to stop could take the shell's
                // keys.
                "type:mkfifo go; salloc sh -c 'echo is-$SLURM_JOB_ID; : <go; read a; echo got-$a;"
                        + " exec sleep 300'\\n",
                "expect:is-2",
                "type:\\x1a",
                "expect:Stopped",
                "type:: >go & fg %salloc\\nx\\n",
                "expect:got-x",
                "type:\\x03",
                "expect:Relinquishing job allocation 2");
    }
}
