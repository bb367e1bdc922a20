package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackfillIT {
    private static final String HOLD = " --wrap='" + Lab.until("done") + "'";

    @RegisterExtension final Lab lab = new Lab();

    @Test
    void aShortJobPassesAPlannedOneAndALongJobDoesNot() {
        lab.up();
        lab.submit("-w n1 --gpus=1 -t 60" + HOLD);
        String large = lab.submit("-w n1 --gpus=2 -t 30" + HOLD);
        assertThat(lab.run("berth why " + large).output())
                .contains("for up to 1h more", "It is planned to start at", "(in 1h) on n1");
        String planned = lab.output("squeue -h --start -o '%S %Y'");
        assertThat(planned).matches("\\d{4}-\\S+ n1");
        assertThat(lab.run("berth why --json " + large).output())
                .contains("\"start\":\"" + planned.substring(0, planned.indexOf(' ')));
        assertThat(lab.output("berth jobs " + large)).contains("planned at");
        assertThat(lab.run("berth place -w n1 --gpus=1 -t 120").output())
                .contains("Kept for waiting job " + large + " from", "is free now")
                .containsPattern("With --time=5\\dm it would start now");
        String slow = lab.submit("-w n1 --gpus=1 -t 120" + HOLD);
        String quick = lab.submit("-w n1 --gpus=1 -t 5" + HOLD);
        assertThat(lab.output("squeue -h -S i -o %T -j " + slow + "," + quick))
                .isEqualTo("PENDING\nRUNNING");
    }

    @Test
    void aPreemptedJobIsRequeuedOrEnds() {
        lab.write(
                "cluster.yaml",
                Lab.TWO_HOSTS + "settings: {preemption: true, preemption_grace: 1s}\n");
        lab.output("berth up --cluster cluster.yaml");
        lab.output("berth qos create low --preemptible && berth qos create high --priority=100");
        String again = lab.submit("-q low -w n1 --gpus=1" + HOLD);
        String once = lab.submit("-q low --no-requeue -w n1 --gpus=1" + HOLD);
        String urgent = lab.submit("-q high -w n1 --gpus=2" + HOLD);
        lab.await("[ $(squeue -h -o %t -j " + urgent + ") = R ]");
        assertThat(lab.awaitEnd(once)).startsWith("PREEMPTED");
        assertThat(lab.output("scontrol show job " + again))
                .contains("JobState=PENDING", "Restarts=1");
        String next = lab.submit("-q high -w n1 --gpus=2" + HOLD);
        assertThat(lab.output("squeue -h -t PD -o %i")).isEqualTo(next + "\n" + again);
        assertThat(lab.output("sprio -h -o %Y -j " + next))
                .isEqualTo(lab.output("squeue -h -o %Q -j " + next));
    }

    @Test
    void aJobWithNoLimitIsNamedMeasuredAndFreed() {
        lab.up();
        String endless = lab.submit("-w n1 --gpus=1 --wrap='touch up; " + Lab.until("done") + "'");
        String large = lab.submit("-w n1 --gpus=2 -t 30 --wrap=true");
        assertThat(lab.run("berth why " + large).output())
                .contains(
                        "no planned start: it waits for job "
                                + endless
                                + ", which has no time limit");
        assertThat(lab.output("squeue -h --start -o %S")).isEqualTo("N/A");
        lab.await("[ -e up ]");
        assertThat(lab.output("sstat -anP -o JobID,NTasks,MaxRSS,Pids,MaxPages -j " + endless))
                .matches(endless + "\\.batch\\|1\\|[1-9]\\d*K\\|[\\d,]+\\|");
        lab.output("berth cancel --force " + endless);
        assertThat(lab.awaitEnd(large)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void everyViewShowsWhatALeaseHolds() {
        lab.up();
        lab.output("berth lease create mine -w n1 --gpus=2 --time=1h");
        assertThat(lab.output("sinfo -hN -o '%N %t'")).isEqualTo("n1 resv\nn2 idle");
        assertThat(lab.output("scontrol show node n1"))
                .contains("+RESERVED", "ReservationName=mine");
        assertThat(lab.output("berth hosts n1")).contains("leased", "0/2", "lease mine");
        assertThat(lab.output("berth gpus")).contains("held by lease mine");
        assertThat(lab.run("berth place -w n1 --gpus=1").output())
                .contains("Held by lease mine until");
        assertThat(lab.output("srun --reservation=mine --gpus=1 printenv SLURM_JOB_RESERVATION"))
                .isEqualTo("mine");
        assertThat(lab.run("berth run --lease=other true").status()).isEqualTo(4);

        lab.output("berth lease create next -w n2 --gpus=1 --time=1h --start=now+2hours");
        lab.submit("--reservation=next --wrap=true");
        assertThat(lab.output("squeue -h -R next -o '%v %r'")).isEqualTo("next Reservation");
        lab.output("scancel -R next");
        assertThat(lab.output("squeue -h -R next")).isEmpty();

        lab.output(
                "scontrol create reservation ReservationName=fans Nodes=n2 StartTime=now"
                        + " Duration=30 Flags=MAINT Users=$(id -un)");
        assertThat(lab.output("sinfo -h -n n2 -o '%t %C'")).isEqualTo("maint 8/0/0/8");
        lab.submit("-w n2 -t 5 --wrap=true");
        assertThat(lab.output("squeue -h -t PD -o %r")).startsWith("ReqNodeNotAvail");
    }
}
