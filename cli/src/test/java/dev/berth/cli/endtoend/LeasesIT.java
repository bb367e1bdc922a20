package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.scheduler.ledger.Claim;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Finding, booking and using time on a testbed where one host alone has a GPU beside a ConnectX-6.
 */
final class LeasesIT {
    private static final String TESTBED =
            """
            hosts:
              - name: pine-w1
                site: pine
                sockets: 1
                cores_per_socket: 16
                memory: 64G
                disk: 1T
                devices:
                  - {kind: gpu, model: Tesla T4}
                  - {kind: gpu, model: Tesla T4}
                  - {kind: nic, model: ConnectX-5}
              - name: pine-w2
                site: pine
                sockets: 1
                cores_per_socket: 16
                memory: 64G
                disk: 1T
                devices:
                  - {kind: nic, model: ConnectX-6}
                  - {kind: nvme, model: P4510}
              - name: oak-w1
                site: oak
                sockets: 1
                cores_per_socket: 16
                memory: 64G
                disk: 1T
                devices:
                  - {kind: gpu, model: A30}
                  - {kind: nic, model: ConnectX-6}
            """;
    private static final String NODE = " -c8 --mem=16G --tmp=100G --gres=gpu:1,nic:ConnectX-6:1 ";

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void up() {
        lab.write("cluster.yaml", TESTBED);
        lab.output("berth up --cluster cluster.yaml");
    }

    /** The value at this path in a command's JSON. A list stands for its first entry. */
    private static String value(String json, String... path) {
        Node node = Trees.read(json, "answer", "", _ -> {}).orElseThrow();
        for (String key : path) {
            node =
                    (node.isList() ? node.list().getFirst() : node)
                            .entries().stream()
                                    .filter(entry -> entry.key().equals(key))
                                    .findFirst()
                                    .orElseThrow();
        }
        return node.text();
    }

    private Lab.Result failing(int status, String script) {
        Lab.Result result = lab.run(script);
        assertThat(result.status()).as("%s: %s", script, result).isEqualTo(status);
        return result;
    }

    @Test
    void aResearcherFindsTheOneHostBooksItAndWaitsInLine() {
        assertThat(failing(4, "berth when --site=pine --time=6h" + NODE).output())
                .startsWith("never: ")
                .contains("ConnectX-5");
        assertThat(lab.output("berth when --time=6h" + NODE)).containsPattern("now .* oak +oak-w1");
        String first = lab.output("berth lease create first --json --time=10h" + NODE);
        assertThat(
                        List.of(
                                value(first, "state"),
                                value(first, "hosts", "name"),
                                value(first, "hosts", "site")))
                .containsExactly("active", "oak-w1", "oak");

        String slot =
                failing(3, "TZ=Asia/Kolkata berth when --json --time=6h --within=24h" + NODE)
                        .output();
        OffsetDateTime start = OffsetDateTime.parse(value(slot, "slots", "start"));
        assertThat(start.getOffset()).hasToString("+05:30");
        assertThat(Duration.between(OffsetDateTime.parse(value(first, "end")), start))
                .isEqualTo(Claim.CLEARING);
        assertThat(failing(3, "berth lease create second --time=6h" + NODE).error())
                .contains(
                        "nothing was booked", "lease first", "The first slot after that", "--wait");
        String second =
                lab.output("berth lease create second --json --time=6h --start=" + start + NODE);
        assertThat(value(second, "state")).isEqualTo("booked");
        assertThat(failing(3, "berth lease renew first --time=+1h").error())
                .contains("lease second is in the way");
        assertThat(lab.output("berth lease create third --time=1h --within=2h --wait" + NODE))
                .contains("place 1 in line");

        String before = lab.output("berth lease list --json");
        lab.killDaemon();
        lab.output("berth up");
        assertThat(lab.output("berth lease list --json")).isEqualTo(before);

        lab.output("berth lease release first");
        assertThat(
                        lab.output(
                                "berth lease shell third printenv SLURMD_NODENAME"
                                        + " SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE"))
                .isEqualTo("oak-w1\n8\n1");
        assertThat(lab.output("berth lease shell third srun -n2 printenv SLURM_JOB_RESERVATION"))
                .isEqualTo("third\nthird");
        String job = lab.output("berth lease shell third sbatch --parsable --gpus=1 --wrap=true");
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        job = lab.output("berth lease shell third berth submit --gres=gpu:A30:1 true");
        assertThat(lab.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(
                        value(
                                lab.output("berth lease renew third --time=+30m --json"),
                                "length_seconds"))
                .isEqualTo("5400");
        assertThat(lab.output("berth lease list --all"))
                .containsPattern("first +ended")
                .containsPattern("second +booked");
    }

    @Test
    void aShortLeaseWarnsEndsAndClearsItsJob() {
        lab.output("berth lease create brief --time=10s" + NODE);
        Lab.Result shell = lab.run("berth lease shell brief sleep 600");
        assertThat(shell.status()).isNotZero();
        assertThat(shell.error()).contains("lease brief ends in");
        lab.await("berth lease show brief | grep -q 'has ended'");
        assertThat(lab.state("1")).startsWith("TIMEOUT");
        assertThat(lab.output("berth place" + NODE)).startsWith("now: oak-w1");
    }

    @Test
    void partsAreBookedWholeOrNotAtAllAndMoveOffAFailedDevice() {
        lab.write(
                "pair.yaml",
                """
                name: pair
                time: 1h
                nodes:
                  - {name: sender, cores: 2, ram: 4, components: [GPU_A30, NIC_ConnectX_6]}
                  - {name: store, site: pine, cores: 4, components: [NVME_P4510]}
                """);
        lab.output("berth lease create --file pair.yaml");
        assertThat(
                        lab.output(
                                "berth lease shell pair --node store printenv SLURMD_NODENAME"
                                        + " SLURM_CPUS_ON_NODE"))
                .isEqualTo("pine-w2\n4");
        assertThat(
                        failing(3, "berth lease create both --gpus=T4:1 : --gpus=A30:1 --time=1h")
                                .error())
                .contains("Part 2");
        assertThat(lab.output("berth lease create card --device=pine-w1:gpu1 --time=1h"))
                .contains("gpu1");
        lab.output("berth drain pine-w1:gpu1 --reason=hot && berth drain oak-w1 --reason=fans");
        assertThat(lab.output("berth lease show card")).contains("gpu0 (Tesla T4)");
        assertThat(lab.output("berth lease list"))
                .containsPattern("pair .*impaired: oak-w1 is out of service")
                .doesNotContain("both");
    }

    @Test
    void maintenanceNamesTheJobsThatStillRun() {
        String job = lab.submit("-w pine-w2 --wrap='sleep 600'");
        assertThat(
                        lab.output(
                                "berth lease create fans --maintenance -w pine-w2 --start=+1h"
                                        + " --time=2h"))
                .containsPattern(job + " .*pine-w2 +no limit");
    }

    @Test
    void scontrolCreatesChangesAndDeletesReservations() {
        String year = Integer.toString(Year.now(ZoneOffset.UTC).getValue() + 2);
        String create =
                "TZ=UTC scontrol create reservation StartTime="
                        + year
                        + "-01-05T08:00 Duration=120 Users=ana ";
        assertThat(lab.output(create + "ReservationName=maint Flags=MAINT Nodes=pine-w2"))
                .isEqualTo("Reservation created: maint");
        assertThat(failing(1, create + "Nodes=pine-w2").error())
                .startsWith("Error creating the reservation: Requested nodes are busy\n");
        assertThat(lab.output("scontrol update ReservationName=maint Duration+=30"))
                .isEqualTo("Reservation updated.");
        assertThat(lab.output("TZ=UTC scontrol show reservation maint"))
                .isEqualTo(
                        """
                        ReservationName=maint StartTime=YEAR-01-05T08:00:00 EndTime=YEAR-01-05T10:30:00 Duration=02:30:00
                           Nodes=pine-w2 NodeCnt=1 CoreCnt=16 Features=(null) PartitionName=(null) Flags=MAINT,SPEC_NODES
                           TRES=cpu=16
                           Users=OWNER,ana Groups=(null) Accounts=(null) Licenses=(null) State=INACTIVE BurstBuffer=(null) Watts=n/a
                           MaxStartDelay=(null)\
                        """
                                .replace("YEAR", year)
                                .replace("OWNER", lab.output("id -un")));
        assertThat(lab.output("TZ=UTC sinfo -T"))
                .isEqualTo(
                        """
                        RESV_NAME     STATE           START_TIME             END_TIME     DURATION  NODELIST
                        maint      INACTIVE  YEAR-01-05T08:00:00  YEAR-01-05T10:30:00     02:30:00  pine-w2\
                        """
                                .replace("YEAR", year));
        assertThat(lab.output(create + "CoreCnt=3")).isEqualTo("Reservation created: ana_2");
        assertThat(lab.output("scontrol show res ana_2")).contains("CoreCnt=3 ");
        lab.output("scontrol delete ReservationName=maint && scontrol delete reservation ana_2");
        assertThat(lab.output("scontrol show reservation"))
                .isEqualTo("No reservations in the system");
    }
}
