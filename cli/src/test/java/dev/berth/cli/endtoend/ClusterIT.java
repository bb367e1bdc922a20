package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Hosts that join over TLS, each a daemon with a state folder of its own. */
final class ClusterIT {
    @RegisterExtension final Lab lab = new Lab();

    @AfterEach
    void stopHosts() {
        lab.run("for home in $PWD/host-*; do BERTH_HOME=$home berth down; done");
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String on(String host, String command) {
        return "BERTH_HOME=$PWD/host-" + host + " " + command;
    }

    @Test
    void hostsJoinWithOneLineAndCanBePutOut() throws IOException {
        lab.up();
        assertThat(lab.run("berth token").error()).contains("berth reload --listen");
        lab.output("berth reload --listen=127.0.0.1:" + freePort());
        String join = lab.output("berth token");

        assertThat(lab.run(on("a", join + " --name=n1")).error())
                .contains("already has a host named n1");
        assertThat(lab.run(on("a", join.replaceFirst("berth1\\.....", "berth1.AAAA"))).error())
                .contains("another cluster");
        assertThat(lab.run(on("a", join.substring(0, join.length() - 3))).status()).isEqualTo(2);
        lab.output(on("a", join + " --name=a"));
        lab.output(on("login", join + " --name=front --login"));
        assertThat(lab.output("sinfo -Nh -o %N")).isEqualTo("a\nn1\nn2");
        assertThat(lab.output("berth members"))
                .containsPattern("n1 +leader +\\d")
                .containsPattern("a +worker +\\d")
                .containsPattern("front +login");
        assertThat(lab.output("find host-a -maxdepth 1 -type f -perm /077")).isEmpty();
        assertThat(lab.output(on("login", "srun -w a,n1 printenv SLURMD_NODENAME | sort")))
                .isEqualTo("a\nn1");

        // A job and its step go on while the controller is away, and a command waits for it.
        lab.write(
                "job.sh",
                "#!/bin/sh\nsrun sh -c 'echo begun; " + Lab.until("go") + "; echo ended'\n");
        String job = lab.submit("-w a -o job.out job.sh");
        lab.await("grep -qs begun job.out");
        lab.killDaemon();
        assertThat(
                        lab.output(
                                "(sleep 1; berth up --cluster cluster.yaml) & "
                                        + on("login", "squeue -h -o %T")
                                        + "; wait"))
                .isEqualTo("RUNNING");
        assertThat(lab.run("berth revoke a").error()).contains("1 job is running there");
        lab.output("touch go");
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("cat job.out")).isEqualTo("begun\nended");

        lab.output("berth revoke a front && berth token --withdraw");
        assertThat(lab.output("sinfo -Nh -o %N")).isEqualTo("n1\nn2");
        assertThat(lab.run(on("login", "squeue")).error()).contains("revoked");
        assertThat(lab.run(on("a", join)).error()).contains("expired or was withdrawn");
        lab.output(on("a", lab.output("berth token")));
        assertThat(lab.output("srun -w a printenv SLURMD_NODENAME")).isEqualTo("a");
        assertThat(
                        lab.run(
                                        "grep -rlF -- "
                                                + join.substring(join.lastIndexOf('.') + 1)
                                                + " $BERTH_HOME host-a")
                                .output())
                .isEmpty();
    }

    @Test
    void aHostTakesItsSettingsFromTheControllerAndRenewsItsCertificate() throws IOException {
        lab.write(
                "site.yaml",
                "joined:\n"
                        + "  - {name: 'b[1-2]', features: [fast]}\n"
                        + "partitions:\n"
                        + "  - {name: far, hosts: 'b[1-9]', default: true}\n");
        lab.output(
                "BERTH_JAVA_OPTIONS=-Dberth.certificateSeconds=12 berth up --config site.yaml"
                        + " --no-jobs --listen=127.0.0.1:"
                        + freePort());
        lab.output(on("b", lab.output("berth token") + " --name=b1"));
        assertThat(lab.output("sinfo -Nh -o '%N %P %f'")).isEqualTo("b1 far* fast");

        // By the second renewal, the first certificates of both ends have expired.
        lab.await("[ $(grep -c Renewed host-b/daemon.log) -ge 2 ]");
        lab.output(on("b", "berth down") + " && " + on("b", "berth up"));
        assertThat(lab.output(on("b", "srun printenv SLURMD_NODENAME"))).isEqualTo("b1");
    }

    @Test
    void anAddressThatIsTakenChangesNothing() throws IOException {
        lab.up();
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(lab.run("berth reload --listen=127.0.0.1:" + taken.getLocalPort()).error())
                    .contains("cannot listen", "up as it was");
        }
        assertThat(lab.run("berth up --listen='a b'").status()).isEqualTo(2);
        assertThat(lab.output("sinfo -Nh -o %N")).isEqualTo("n1\nn2");
    }
}
