package dev.berth.formats.slurm.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PastedRequestTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--gpus=2 --mem=4G",
                "--gpus=1 -G 2\n--mem 4G # enough",
                "\u2013G2 \u2014mem=\u201c4G\u201d",
                "ana@login:~$ sbatch --parsable -G2 \\\r\n"
                        + "   --mem=4G \\ \r\n"
                        + "  --export=KEY=hunter2 job.sh --gpus=9",
                "id=$(/usr/bin/sbatch -Q -G2 --mem=4G --wrap='echo hunter2' job.sh)",
                "srun -l --pty -G2 --mem=4G python train.py --key hunter2",
                "berth place --json --gpus=2\u00a0--mem=4G",
                "\ufeff#!/bin/sh\r\n"
                        + "#SBATCH -G2 \\\r\n"
                        + "#SBATCH --mem=4G # note\r\n"
                        + "#SBATCH --comment=hunter2\r\n"
                        + "KEY=hunter2\r\n"
                        + "srun -G1 it's\r\n",
                "cat > job.sh <<END\n"
                        + "    #!/bin/sh\n"
                        + "    #SBATCH \u2013\u2013gpus=2\n"
                        + "    ##SBATCH -N9\n"
                        + "    #SBATCH \u2013mem=4G\n"
                        + "END",
                "#!/bin/sh\n# sbatch is not needed\nexport KEY=hunter2\nsalloc -G2 --mem=4G \\"
            })
    void onlyTheRequestIsKept(String pasted) {
        assertThat(PastedRequest.read(pasted).flags()).isEqualTo("--gpus=2 --mem=4G");
    }

    @Test
    void itsFlagsReadBackTheSame() {
        String flags =
                PastedRequest.read("-C 'a&b' --exclusive --same-gpu-model -t 5 -p ''").flags();
        assertThat(flags)
                .isEqualTo("--constraint='a&b' --exclusive --same-gpu-model --time=5 --partition=");
        assertThat(PastedRequest.read(flags).flags()).isEqualTo(flags);
    }

    @Test
    void whatDoesNotCountIsNamed() {
        PastedRequest request =
                PastedRequest.read("#!/bin/sh\n#SBATCH \u2013J x -c2\nset -e\n#SBATCH -G1");
        assertThat(request.flags()).isEqualTo("--cpus-per-task=2");
        assertThat(String.join(" ", request.notes()))
                .contains("on line 3", "long dashes", "--job-name");
    }

    @Test
    void faultsHaveTheirPlace() {
        assertThatThrownBy(() -> PastedRequest.read("$ cat job\n#!/bin/sh\n#SBATCH --gpsu=2"))
                .hasMessageContaining("script:3: unknown flag --gpsu");
        assertThatThrownBy(() -> PastedRequest.read("-G2 big --mem=4G"))
                .hasMessageContaining("'big' is not a flag");
        assertThatThrownBy(() -> PastedRequest.read("-F hosts.txt"))
                .hasMessageContaining("is not read");
        assertThatThrownBy(() -> PastedRequest.read("two GPUs")).hasMessageContaining("no request");
        assertThatThrownBy(() -> PastedRequest.read(" ".repeat(60_001)))
                .hasMessageContaining("60000");
    }
}
