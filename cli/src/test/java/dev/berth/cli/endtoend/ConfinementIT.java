package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.List;

/** As root, on this machine's own cgroups, with device nodes of the test's own. */
final class ConfinementIT {
    private static final String NOBODY =
            "setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups ";
    private static final String STRANGER = "setpriv --reuid=54321 --regid=54321 --clear-groups ";

    /** Prints the cards that the kernel lets it reach. No driver has their major number. */
    private static final String CARDS =
            """
            #!/bin/sh
            for n in 0 1 2; do cat /dev/nvidia$n 2>&1 | grep -q 'not permitted' || printf $n; done
            echo " $CUDA_VISIBLE_DEVICES $SLURM_JOB_GPUS"
            """;

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void needsRoot() {
        assumeTrue(lab.run("[ $(id -u) = 0 ] && unshare -m true").status() == 0);
    }

    private void upWithThreeCards() {
        lab.write(
                "up",
                """
                mkdir -p dev && mount -t tmpfs none dev && cp -a /dev/null /dev/zero /dev/*random dev
                for n in 0 1 2; do mknod dev/nvidia$n c 60 $n; done
                mount --bind dev /dev
                BERTH_NVML_LIBRARY=$PWD/nvml.so berth up
                """);
        lab.output("unshare -m sh -e up");
    }

    @Test
    void aJobIsHeldToWhatItBookedAndNothingOfItIsLeft() {
        lab.write("cards", CARDS);
        lab.write(
                "nvml.so.scenario",
                "pci=0000:3b:00.0 name=A30\npci=0000:5e:00.0 name=T4\npci=0000:86:00.0 name=T4\n");
        lab.output(
                "chmod +x cards; ${CC:-cc} -shared -fPIC -o nvml.so "
                        + Lab.CHECKOUT.resolve("agent/src/test/c/fake-nvml.c")
                        + " -ldl");
        upWithThreeCards();
        assumeTrue(lab.output("berth hosts").contains(": CPUs, memory, devices and processes."));
        assertThat(lab.output("berth hosts --json | tr -d ' \n'"))
                .contains("\"enforced\":[\"cpus\",\"memory\",\"devices\",\"processes\"]");

        assertThat(lab.output("srun --gpus=t4:2 ./cards")).isEqualTo("12 0,1 1,2");
        assertThat(lab.output("srun ./cards")).isEmpty();
        assertThat(lab.output("salloc -Q --gpus=t4:2 srun --gpus=1 ./cards")).isEqualTo("12 0 1,2");
        assertThat(
                        lab.output(
                                "srun -c1 sh -c '[ $(taskset -c 0-4095 nproc) = $SLURM_CPUS_ON_NODE"
                                        + " ] && echo held'"))
                .isEqualTo("held");

        String greedy = lab.submit("--mem=32M -o out --wrap='head -c 200M /dev/zero | tail; true'");
        assertThat(lab.awaitEnd(greedy)).startsWith("OUT_OF_MEMORY");
        assertThat(lab.output("cat out"))
                .contains("oom_kill event", "the 32M of memory", "--mem=64M");
        assertThat(lab.output("squeue -h -t all -o %t -j " + greedy)).isEqualTo("OOM");
        assertThat(lab.output("berth jobs " + greedy)).contains("out_of_memory", "--mem");
        assertThat(lab.run("srun --mem=32M tail /dev/zero").error()).contains("oom_kill event");

        // Its shepherd dies while no daemon is there, and a grandchild has left the session.
        String job =
                lab.submit(
                        "--gpus=t4:1 --mem=64M --wrap='(setsid sleep 300 & echo $! >orphan); echo"
                                + " $PPID >shepherd; sleep 300'");
        lab.await("[ -s shepherd ]");
        String cgroups =
                "find /sys/fs/cgroup -name "
                        + lab.output(
                                "grep -o -m1 'berth-[0-9a-f]*-job' /proc/$(cat orphan)/cgroup |"
                                        + " tail -1")
                        + "'*' 2>/dev/null; true";
        assertThat(lab.output(cgroups)).isNotEmpty();
        lab.killDaemon();
        upWithThreeCards();
        assertThat(lab.output("berth shell " + job + " ./cards")).isEqualTo("1 0 1");
        lab.killDaemon();
        lab.output("kill -KILL $(cat shepherd) && kill -0 $(cat orphan)");
        upWithThreeCards();
        lab.output("scancel " + job + "; true");
        lab.awaitEnd(job);
        assertThat(lab.run("grep '^State:.[^Z]' /proc/$(cat orphan)/status").output()).isEmpty();
        assertThat(lab.output(cgroups)).isEmpty();

        lab.write("site.yaml", "settings: {confinement: false}\n");
        lab.output("berth down; sed -i 's/berth up/& --config site.yaml/' up; unshare -m sh -e up");
        assertThat(lab.output("berth hosts")).contains("Nothing is enforced", "confinement: false");
        assertThat(lab.output("srun --gpus=t4:2 ./cards")).isEqualTo("012 1,2 1,2");
    }

    @Test
    void jobsRunAsTheirUsersAndLoginsJoinThem() {
        assumeTrue(
                lab.run("id nobody && id daemon && " + NOBODY + "berth --version").status() == 0);
        lab.write("prolog", "#!/bin/sh\n(id -u; env) >" + lab.folder() + "/prolog.out\n");
        lab.write("site.yaml", "settings: {prolog: " + lab.folder() + "/prolog}\n");
        lab.output(
                "chmod 755 . prolog; mkdir -m 777 open; touch private; berth up --system --config"
                        + " site.yaml");
        String nobody = "cd open; " + NOBODY;
        String pam = "PAM_USER=nobody PAM_TYPE=account berth pam --host=$(sinfo -h -o %N)";
        assertThat(lab.run(pam).error()).contains("nobody has no running job and no active lease");
        lab.output("PAM_USER=root PAM_TYPE=account berth pam");
        assertThat(lab.run("PAM_USER=root PAM_TYPE=auth berth pam").status()).isEqualTo(2);

        assertThat(lab.output(nobody + "srun sh -c 'id >/dev/stdout'"))
                .isEqualTo(lab.output("id nobody"));
        assertThat(lab.output("cd open; " + STRANGER + "srun id -G")).isEqualTo("54321");
        assertThat(
                        lab.output(
                                nobody
                                        + "script -qec \"srun --pty sh -c 'stat -Lc %U"
                                        + " /dev/stdin'\" /dev/null"))
                .contains("nobody");
        String refused = lab.output(nobody + "sbatch --parsable -o ../private --wrap='echo mine'");
        assertThat(lab.awaitEnd(refused)).startsWith("FAILED");
        assertThat(lab.output("berth jobs " + refused)).contains("Permission denied");

        String job =
                lab.output(
                        nobody
                                + "sbatch --parsable -J chosen -o out --wrap='cat $0 >copy; ls"
                                + " $BERTH_HOME/spool; echo $0 >script; sleep 300'");
        lab.await("[ -s open/script ]");
        assertThat(lab.output("stat -c %U open/out; cat open/out open/copy"))
                .startsWith("nobody")
                .contains("Permission denied", "sleep 300");
        assertThat(lab.run(STRANGER + "cat $(cat open/script)").error())
                .contains("Permission denied");
        assertThat(lab.output("cat prolog.out"))
                .startsWith("0\n")
                .contains("SLURM_JOB_USER=nobody")
                .doesNotContain("chosen");
        assertThat(
                        lab.output(
                                nobody
                                        + "berth shell "
                                        + job
                                        + " sh -c 'echo $SLURM_JOB_ID $(id -un)'"))
                .isEqualTo(job + " nobody");
        assertThat(lab.run(nobody + "berth shell " + job + " --host elsewhere").status())
                .isEqualTo(2);

        lab.output(pam);
        assertThat(lab.run(pam.replace("nobody", "daemon")).status()).isEqualTo(1);
        assertThat(lab.run(STRANGER + "env " + pam).error()).contains("only root");
        if (lab.output("berth hosts").contains("processes.")) {
            for (String login : List.of("first", "second")) {
                lab.write(
                        login,
                        pam.replace("account", "open_session")
                                + " && echo $$ >$0.pid && exec sleep 300\n");
                lab.output("sh " + login + " >>logins 2>&1 &");
                lab.await("[ -s " + login + ".pid -o -s logins ]");
                assertThat(lab.output("cat logins /proc/$(cat " + login + ".pid)/cgroup"))
                        .contains("-job-" + job + ".0/step-" + job + ".1");
            }
        }
        lab.output("scancel " + job);
        lab.awaitEnd(job);
        assertThat(
                        lab.run(
                                        "for pid in $(cat *.pid); do grep '^State:.[^Z]'"
                                                + " /proc/$pid/status; done")
                                .output())
                .isEmpty();
        assertThat(lab.run(pam).status()).isEqualTo(1);
        lab.output(nobody + "berth lease create mine -c1 --time=10");
        lab.output(
                pam
                        + " && "
                        + pam.replace("account", "open_session")
                        + " && berth lease release mine");
    }
}
