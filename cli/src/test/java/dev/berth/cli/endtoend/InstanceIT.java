package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.List;

final class InstanceIT {
    @RegisterExtension final Lab lab = new Lab();

    @Test
    void theFirstCommandOfTheReadmeStartsAnInstanceAndRunsTheJob() {
        String command =
                "berth run --cluster "
                        + Lab.CHECKOUT.resolve("examples/lab.yaml")
                        + " --gpus=2 printenv CUDA_VISIBLE_DEVICES";
        Lab.Result first = lab.run(command);
        assertThat(first.output()).isEqualTo("0,1");
        assertThat(first.error()).contains("started a personal instance", "gpu01", "NV12");
        assertThat(lab.run(command).error()).doesNotContain("started");

        lab.write("other.yaml", Lab.TWO_HOSTS);
        Lab.Result other = lab.run("berth run --cluster other.yaml true");
        assertThat(other.status()).isEqualTo(1);
        assertThat(other.error()).contains("up on other hosts");
    }

    @Test
    void commandsThatStartTogetherShareOneInstance() {
        assertThat(
                        lab.output(
                                "for i in 1 2 3; do berth run true & done 2>&1 | grep -c 'started a"
                                        + " personal'"))
                .isEqualTo("1");
    }

    @Test
    void aWrongClusterFileStartsNothing() {
        lab.write("wrong.yaml", "hosts:\n  - name: a\n    sockts: 2\n");
        Lab.Result result = lab.run("berth up --cluster wrong.yaml");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.error()).contains("wrong.yaml:3", "sockets");
        assertThat(lab.run("ls $BERTH_HOME").status()).isNotZero();
    }

    @Test
    void aStateFolderThatAnyoneCanWriteToIsRefused() {
        assertThat(lab.run("mkdir -m 777 open && BERTH_HOME=open berth up").error())
                .contains("anyone can write");
    }

    @Test
    void doctorComparesDeclarationsWithTheLiveHosts() {
        lab.up();
        lab.write(
                "slurm.conf",
                "NodeName=n1 Sockets=2 CoresPerSocket=4 RealMemory=16000 Gres=gpu:h100:2");
        Lab.Result result = lab.run("berth doctor --live --cluster slurm.conf");
        assertThat(result.status()).as("%s", result).isEqualTo(1);
        assertThat(result.output()).contains("h100", "A100", "slurm.conf:1");
    }

    @Test
    void onRealHardwareTasksArePinnedWithinTheDaemonsOwnCpus() {
        String cpu = lab.output("sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status");
        lab.output("taskset -c " + cpu + " berth up");
        assertThat(lab.output("srun awk '/^Cpus_allowed_list/ {print $2}' /proc/self/status"))
                .isEqualTo(cpu);
        assertThat(lab.output("find $BERTH_HOME -perm /077 ! -name '*.lock' ! -name '*.log'"))
                .isEmpty();
    }

    @Test
    void discoveredCardsAreNumberedAsCudaNumbersThem() {
        lab.write(
                "nvml.so.scenario",
                "pci=0000:5e:00.0 name=Tesla_T4 uuid=GPU-second minor=0\n"
                        + "pci=0000:3b:00.0 name=A30 uuid=GPU-first minor=1\n");
        lab.output(
                "${CC:-cc} -shared -fPIC -o nvml.so "
                        + Lab.CHECKOUT.resolve("agent/src/test/c/fake-nvml.c")
                        + " -ldl");
        lab.output("BERTH_NVML_LIBRARY=$PWD/nvml.so berth up");
        assertThat(
                        lab.output(
                                "berth run --gpus=t4:1 sh -c 'echo $CUDA_VISIBLE_DEVICES"
                                        + " $BERTH_GPU_UUIDS'"))
                .isEqualTo("1 GPU-second");
    }

    @Test
    void noPersonalInstanceStartsBesideASystemOne() {
        String sources =
                Lab.CHECKOUT.resolve("cli/src/main/c/*.c")
                        + " "
                        + Lab.CHECKOUT.resolve("agent/src/main/c/frames.c");
        lab.output(
                "mkdir bin system && ln -s "
                        + Lab.CHECKOUT.resolve("cli/target/berth/libexec")
                        + " "
                        + Lab.CHECKOUT.resolve("cli/target/berth/lib")
                        + " . && "
                        + "${CC:-cc} -DSYSTEM_HOME=\\\"$PWD/system\\\" -I"
                        + Lab.CHECKOUT.resolve("agent/src/main/c")
                        + " -o bin/berth "
                        + sources);

        for (String command : List.of("bin/berth up", "env -u BERTH_HOME bin/berth run true")) {
            Lab.Result result = lab.run(command);
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.error()).contains("has a system instance");
        }
    }

    @Test
    void aReloadAddsAHostUnderARunningJobAndABadFileChangesNothing() {
        lab.up();
        String running = lab.submit("-N2 --exclusive --wrap='" + Lab.until("go") + "'");
        String waiting = lab.submit("--wrap=true");
        assertThat(
                        lab.run(
                                        "echo 'hosts: [{nmae: n1}]' > bad.yaml; berth reload"
                                                + " --cluster bad.yaml")
                                .status())
                .isEqualTo(2);
        lab.output("sed -i 's/1-2/1-3/' cluster.yaml; berth reload --cluster cluster.yaml");
        assertThat(lab.awaitEnd(waiting)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.run("berth reload").error()).contains("give their file with --cluster");
        lab.output("touch go");
        assertThat(lab.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("sinfo -h -o %D")).isEqualTo("3");
    }

    @Test
    void aWrongKubeconfigIsNotRememberedAndNoneLoadsNoClient() {
        lab.write("wrong", "hello: world\n");
        Lab.Result result = lab.run("berth up --kubeconfig=wrong");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.error()).contains("/wrong: this is not a kubeconfig");

        Lab.Result plain =
                lab.run("BERTH_JAVA_OPTIONS=-Xlog:class+load:file=$PWD/%p.classes berth up");
        assertThat(plain.error()).contains("started").doesNotContain("kubeconfig");
        assertThat(
                        lab.output(
                                "grep -ohw -e dev.berth.cli.daemon.Reign -e io.fabric8 -e dev.cel"
                                        + " *.classes | sort -u"))
                .isEqualTo("dev.berth.cli.daemon.Reign");
    }
}
