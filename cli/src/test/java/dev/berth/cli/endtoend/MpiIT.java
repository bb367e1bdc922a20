package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An unmodified MPICH over two emulated hosts. {@code scripts/test} installs it. */
final class MpiIT {
    /** Debian's, or else the one from conda-forge. */
    private static final String FIND_MPICH =
            """
            conda=${XDG_CACHE_HOME:-$HOME/.cache}/berth/toolchain-$HOSTTYPE/mpich/bin
            for tool in mpicc mpiexec; do
              ln -s "$(type -P $tool.mpich "$conda/$tool" | head -1)" $tool || exit
            done
            """;

    /** The emulated hosts are all this machine. Over TCP, MPICH 4.0 can hang as it ends. */
    private static final String IN_MEMORY = "export UCX_TLS=self,sm; ";

    private static final String TWO_ON_EACH =
            """
            0 of 4 after 3, sum 6, on its host 1
            1 of 4 after 0, sum 6, on its host 1
            2 of 4 after 1, sum 6, on its host 5
            3 of 4 after 2, sum 6, on its host 5\
            """;

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void compile() {
        assumeTrue(lab.run(FIND_MPICH).status() == 0, "MPICH is not installed");
        lab.output("cp '" + Lab.CHECKOUT.resolve("cli/src/test/c/ring.c") + "' .");
        lab.output(
                "mpicc=$(readlink mpicc); MPICH_CC=${CC:-cc} \"$mpicc\" -o ring ring.c"
                        + " \"-Wl,-rpath,${mpicc%/bin/*}/lib\"");
        lab.up();
    }

    private String sorted(String command) {
        return lab.output(IN_MEMORY + command + " >said && sort said");
    }

    @Test
    void srunStartsItWithNoFlagAndTellsItWhichRanksShareAHost() {
        assertThat(sorted("srun -N2 -n4 ./ring")).isEqualTo(TWO_ON_EACH);
        assertThat(sorted("srun -N2 -n3 -m cyclic ./ring"))
                .isEqualTo(
                        """
                        0 of 3 after 2, sum 3, on its host 2
                        1 of 3 after 0, sum 3, on its host 1
                        2 of 3 after 1, sum 3, on its host 2\
                        """);
        assertThat(sorted("srun sh -c './ring && ./ring'").lines())
                .containsExactly(
                        "0 of 1 after 0, sum 0, on its host 0",
                        "0 of 1 after 0, sum 0, on its host 0");
        assertThat(sorted("srun --mpi=pmi2 ./ring"))
                .isEqualTo("0 of 1 after 0, sum 0, on its host 0");
    }

    @Test
    void mpiexecFindsTheJobsHostsAndStartsItsProxiesWithSrun() {
        lab.write(
                "job.sh",
                "#!/bin/sh\n"
                        + IN_MEMORY
                        + "\"$(readlink mpiexec)\" -localhost 127.0.0.1 ./ring\n");
        String job = lab.submit("-N2 -n4 -o out job.sh");
        assertThat(lab.awaitEnd(job)).as(lab.output("cat out")).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("sort out")).isEqualTo(TWO_ON_EACH);
        assertThat(lab.output("sacct -nP -o JobName,NodeList -j " + job))
                .contains("hydra_pmi_proxy|n[1-2]");
    }

    @Test
    void anAbortEndsTheRanksOnEveryHost() {
        Lab.Result result = lab.run(IN_MEMORY + "srun -N2 -n4 ./ring abort");
        assertThat(result.status()).isEqualTo(137);
        assertThat(result.error()).contains("task 1 aborted step 1.0 with code 7");
        assertThat(lab.awaitEnd("1")).startsWith("FAILED");
    }

    @Test
    void itOutlivesTheDaemon() {
        lab.write("job.sh", "#!/bin/sh\n" + IN_MEMORY + "srun ./ring linger\n");
        String job = lab.submit("-N2 -n4 -o out -e err job.sh");
        lab.await("[ $(cat out | wc -l) = 4 ]");
        lab.killDaemon();
        lab.up();
        lab.output("touch go");
        assertThat(lab.awaitEnd(job)).as(lab.output("cat err")).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("sort out")).isEqualTo(TWO_ON_EACH);
    }
}
