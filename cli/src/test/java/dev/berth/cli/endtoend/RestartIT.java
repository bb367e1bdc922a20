package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.List;

final class RestartIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.up();
    }

    @Test
    void aKilledDaemonLosesNothing() {
        String ends =
                lab.submit("-w n1 --gpus=1 --wrap='touch a; " + Lab.until("go") + "; exit 5'");
        String stays = lab.submit("-w n1 --gpus=1 --wrap='touch b; " + Lab.until("stop") + "'");
        String queued = lab.submit("-w n1 --gpus=2 --wrap='echo >>ran'");
        lab.await("[ -e a -a -e b ]");
        lab.killDaemon();
        lab.output("touch go");
        lab.await("grep -qs '^end ' $BERTH_HOME/spool/" + ends + ".*@");

        assertThat(lab.run("berth up").error()).contains("still the emulated ones");
        assertThat(lab.awaitEnd(ends)).isEqualTo("FAILED|5:0");
        assertThat(List.of(lab.state(stays), lab.state(queued)))
                .containsExactly("RUNNING|0:0", "PENDING|0:0");
        lab.output("touch stop");
        assertThat(lab.awaitEnd(queued)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("wc -l <ran")).isEqualTo("1");
    }

    @Test
    void aStepsStreamsSurviveRestartsWithNothingLostOrDoubled() {
        String numbers = "i=0; until [ -e enough ]; do echo $((i += 1)); done";
        String job = lab.submit("-e err --wrap='(" + numbers + ") | srun cat >copy; srun true'");
        for (int restart = 0; restart < 2; restart++) {
            String size = lab.output("cat copy 2>/dev/null | wc -c");
            lab.await("[ $(cat copy | wc -c) -gt $((" + size + " + 500000)) ]");
            lab.killDaemon();
            lab.up();
        }
        lab.output("touch enough");

        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("awk '$1 != NR' copy | head -3")).isEmpty();
    }

    @Test
    void killsAmidAStreamOfJobsRunEachAcknowledgedJobOnce() {
        lab.output(
                "(until [ -e enough ]; do sbatch --parsable -o /dev/null --gpus=1 --wrap='echo"
                        + " $SLURM_JOB_ID >>ran' >>told; done; touch done) >/dev/null 2>&1 &");
        for (int restart = 0; restart < 3; restart++) {
            lab.await(
                    "[ $(cat told | wc -l) -gt $((" + lab.output("cat told | wc -l") + " + 20)) ]");
            lab.killDaemon();
            lab.up();
        }
        lab.output("touch enough");
        lab.await("[ -e done ] && [ -z \"$(squeue -h)\" ]");

        assertThat(lab.output("sort ran | uniq -d")).isEmpty();
        assertThat(lab.output("comm -23 <(sort told) <(sort ran)")).isEmpty();
        lab.await("[ -z \"$(ls $BERTH_HOME/spool | grep @)\" ]");
    }

    @Test
    void downLeavesJobsRunningUnlessToldOtherwise() {
        String job = lab.submit("--wrap='echo $$ >pid; exec sleep 300'");
        lab.await("[ -s pid ]");
        assertThat(lab.run("berth down").error()).contains("leaving 1 running");
        assertThat(lab.run("squeue").error()).contains("berth up");
        lab.output("kill -0 $(cat pid) && [ ! -e $BERTH_HOME/daemon.pid ]");

        lab.up();
        assertThat(lab.state(job)).isEqualTo("RUNNING|0:0");
        lab.output("berth down --cancel-jobs");
        assertThat(lab.run("kill -0 $(cat pid)").status()).isNotZero();
    }

    @Test
    void aKilledShepherdFailsItsJobAndFreesItsHardware() {
        String job =
                lab.submit(
                        "--gpus=2 --wrap='sleep 300 & echo $! >child; echo $PPID >shepherd; wait'");
        lab.await("[ -s shepherd ]");
        lab.output("kill -9 $(cat shepherd)");

        assertThat(lab.awaitEnd(job)).startsWith("NODE_FAIL");
        lab.await("! grep -qs '^State:.[^Z]' /proc/$(cat child)/status");
        lab.output("berth place -N2 --gpus=4");
    }
}
