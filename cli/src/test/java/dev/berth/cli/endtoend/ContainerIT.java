package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A stand-in for Apptainer notes its arguments, and runs what follows the image. */
class ContainerIT {
    @RegisterExtension final Lab lab = new Lab();

    @Test
    void scriptsAndTasksRunThroughTheRuntime() {
        lab.up();
        lab.write(
                "apptainer",
                """
                #!/bin/sh
                until [ "${1#docker://}" != "$1" ]; do printf '%s ' "${1%%=/*}"; shift; done
                echo "$1"; shift
                exec "$@"
                """);
        lab.write(
                "job.sh",
                "#!/bin/sh\n#SBATCH --container-image=registry.example#lab/train:1\necho \"$1\"\n");
        lab.output("chmod +x apptainer; PATH=$PWD:$PATH sbatch --wait -o out job.sh 'a b'");
        assertThat(lab.output("cat out"))
                .isEqualTo(
                        "exec --mount type=bind,\"source --mount type=bind,\"source"
                                + " docker://registry.example/lab/train:1\n"
                                + "a b");
        assertThat(
                        lab.output(
                                "PATH=$PWD:$PATH srun --gpus=1 --container-image=ubuntu printenv"
                                        + " CUDA_VISIBLE_DEVICES"))
                .isEqualTo("exec --nv --mount type=bind,\"source docker://ubuntu\n0");
    }

    @Test
    void aHostWithoutOneSaysSo() {
        lab.up();
        Lab.Result result =
                lab.run("srun --export=PATH=/nowhere --container-image=a.sif /bin/true");
        assertThat(result.status()).isEqualTo(127);
        assertThat(result.error()).contains("n1 has no apptainer");
        assertThat(lab.run("srun --container-image=--writable true").error())
                .contains("an image is a file");
    }
}
