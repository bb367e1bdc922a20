package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives Berth the submit files that a real HTCondor was given, and compares what the jobs saw. */
class BesideCondorIT {
    static final String HOSTS =
            """
            hosts:
              - name: big
                sockets: 1
                cores_per_socket: 8
                threads_per_core: 1
                memory: 32G
                devices:
                  - {kind: gpu, model: A100, memory: 40G, capability: "8.0", count: 2}
              - name: small
                sockets: 1
                cores_per_socket: 8
                threads_per_core: 1
                memory: 16G
                devices:
                  - {kind: gpu, model: P100, memory: 16G, capability: "6.0", count: 2}
            """;

    private static final Path FILES = Lab.CHECKOUT.resolve("cli/src/test/resources/beside-condor");

    @RegisterExtension final Lab lab = new Lab();

    @Test
    void jobsGetTheSameArgumentsEnvironmentFilesAndEndings() throws IOException {
        lab.write("cluster.yaml", HOSTS);
        lab.output("berth up --cluster cluster.yaml; mkdir cases");

        assertThat(lab.output("cd cases && sh '" + FILES.resolve("cases.sh") + "'"))
                .isEqualTo(Files.readString(FILES.resolve("htcondor-25.14.txt")).strip());
    }
}
