package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A whole instance on the fake NVML, whose scenario changes under it. */
final class HealthIT {
    private static final String FIRST = "pci=0000:3b:00.0 name=A30 uuid=GPU-first mib=24576";
    private static final String SECOND = "pci=0000:5e:00.0 name=T4 uuid=GPU-second mib=16384";
    private static final String UP = "BERTH_NVML_LIBRARY=$PWD/nvml.so berth up";

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void buildTheDriver() {
        lab.output(
                "${CC:-cc} -shared -fPIC -o nvml.so "
                        + Lab.CHECKOUT.resolve("agent/src/test/c/fake-nvml.c")
                        + " -ldl");
        cards(FIRST, SECOND);
    }

    private void cards(String... lines) {
        lab.write("next", String.join("\n", lines) + "\n");
        lab.output("mv next nvml.so.scenario");
    }

    private void up(String moreHealth) {
        lab.write("site.yaml", "health: {check_interval: 1s" + moreHealth + "}\n");
        lab.output(UP + " --config site.yaml");
    }

    private void awaitVerdict(String flags, int status) {
        lab.await("berth place " + flags + " >/dev/null; [ $? = " + status + " ]");
    }

    @Test
    void aLostCardIsFencedAloneAndComesBackByItself() {
        up("");
        lab.submit("--gpus=a30:1 -t5 -o out --wrap='touch begun; exec sleep 300'");
        lab.output("berth lease create later --gpus=a30:1 --start=+9d --time=1h ");
        lab.await("[ -e begun ]");
        cards(SECOND);
        lab.await("grep -q \"job 1's gpu0 on .* is out of service: it has vanished\" out");
        lab.await("! berth doctor >found");
        assertThat(lab.output("tr -s ' \\n' ' ' <found"))
                .contains(
                        "gpu0 (A30, 0000:3b:00.0, GPU-first)",
                        "It affects job 1 (",
                        "lease later (",
                        "returns by itself");
        assertThat(lab.output("cat $BERTH_HOME/daemon.log")).contains("jobs on it: [1]");
        lab.output("berth cancel --now 1 && berth lease release later");
        lab.awaitEnd("1");
        awaitVerdict("--gpus=2", 3);
        assertThat(lab.output("berth hosts")).contains("gpu0");
        assertThat(
                        lab.output(
                                "berth run --gpus=1 sh -c 'echo $BERTH_DEVICES $BERTH_GPU_UUIDS"
                                        + " $CUDA_VISIBLE_DEVICES'"))
                .isEqualTo("gpu1 GPU-second 0");

        lab.output("berth down && " + UP);
        assertThat(lab.run("berth place --gpus=2").output()).contains("gpu0", "no longer found");
        String job = lab.submit("--gpus=2 --wrap=true");
        cards(FIRST, SECOND);
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void aLargeStrayBlocksItsCardAndASmallOneIsOnlyCounted() {
        long stray = ProcessHandle.current().pid();
        cards(FIRST + " compute=" + stray + ":4000", SECOND + " graphics=" + stray + ":1000");
        up("");

        assertThat(lab.run("berth place --gpus=a30:1").output())
                .startsWith("later")
                .contains("process " + stray);
        assertThat(lab.output("berth gpus")).contains("stray: process " + stray);
        lab.output("berth place --gpus=t4:1");
        assertThat(lab.run("berth place --gres=gpu:t4:1 --gpu-mem=16G").status()).isNotZero();

        cards(FIRST + " compute=" + stray + ":300", SECOND);
        awaitVerdict("--gpus=2 --gpu-mem=16G", 0);
    }

    @Test
    void anIdleHoldIsShownAndAnOverrunIsWarnedOfOnce() {
        cards(FIRST + " load=0");
        up("");
        String job = lab.submit("--gpu-share=4G -o out --wrap='echo $$ >pid; exec sleep 300'");
        lab.await("berth gpus | grep -q 'idle for'");

        cards(FIRST + " load=90 compute=" + lab.output("cat pid") + ":9000");
        lab.await("berth gpus | grep -q 'over its share'");
        cards(FIRST + " load=91 compute=" + lab.output("cat pid") + ":9000");
        lab.await("berth gpus | grep -q 91%");
        assertThat(lab.output("cat out"))
                .hasLineCount(1)
                .contains("warning: job 1 used 9000M of gpu0", "its share is 4G");
        assertThat(lab.state(job)).isEqualTo("RUNNING|0:0");
    }

    @Test
    void aSiteCanEndAJobThatOverruns() {
        cards(FIRST);
        up(", share_overrun: end");
        lab.output("srun --gpu-share=4G sh -c 'sleep 300 & echo $! >pid; wait' >/dev/null 2>err &");
        lab.await("[ -s pid ]");
        cards(FIRST + " compute=" + lab.output("cat pid") + ":9000");

        assertThat(lab.awaitEnd("1")).startsWith("FAILED");
        assertThat(lab.output("berth jobs 1; cat err"))
                .contains("it used 9000M", "error: job 1 used 9000M");
    }

    @Test
    void aDrainSurvivesARestartAndADrainedHostLetsGoOfTheDriver() {
        up("");
        String host = lab.output("sinfo -h -o %N");
        lab.output("berth drain " + host + ":GPU-second --reason='noisy fan'");
        lab.killDaemon();
        lab.output(UP);
        assertThat(lab.run("berth place --gpus=2").output())
                .startsWith("later")
                .contains("gpu1", "noisy fan");

        assertThat(lab.output("berth doctor"))
                .contains("warning", "berth resume " + host + ":gpu1");
        lab.output("berth resume " + host + ":gpu1 && berth drain " + host + " --reason=upgrade");
        lab.await("[ ! -e nvml.so.open ]");
        assertThat(lab.output("sinfo -h -o %T")).isEqualTo("drained");
        lab.output("berth resume " + host + " && srun --gpus=2 true");
    }

    @Test
    void aDeclarationThatMatchesNothingStartsNothing() {
        lab.write("site.yaml", "host:\n  devices:\n    - {match: {model: H100}, type: big}\n");
        Lab.Result result = lab.run(UP + " --config site.yaml");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.error()).contains("site.yaml:3", "A30");
    }
}
