package dev.berth.controller;

import static dev.berth.controller.FakeAccounts.ANA;
import static dev.berth.controller.FakeAccounts.BO;
import static dev.berth.controller.FakeAccounts.CY;
import static dev.berth.controller.FakeAccounts.DEE;
import static dev.berth.controller.FakeAccounts.ROOT;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

final class TrustTest {
    private static final Cluster CLUSTER =
            ControllerRig.described(
                            """
                            hosts: [{name: a, sockets: 1, cores_per_socket: 1, threads_per_core: 1, memory: 1G}]
                            settings:
                              administrators: [cy, "@wheel", remote, 7000]
                              trusted_hosts: login[1-2]
                            """)
                    .cluster();
    private static final Peer OWN = new Peer("", Peer.Role.CONTROLLER);
    private static final Peer WORKER = new Peer("gpu1", Peer.Role.WORKER);

    private final Trust trust = new Trust(new Audience(0, true, new FakeAccounts()), CLUSTER);

    @Test
    void aPersonalInstanceServesItsOwnerAndTheHostsThatJoinedIt() {
        Trust personal = new Trust(new Audience(ANA.uid(), false, new FakeAccounts()), CLUSTER);
        assertThat(personal.believed(ANA, OWN)).isEqualTo(ANA);
        assertThat(personal.isAdministrator(ANA)).isTrue();
        assertThat(personal.believed(ROOT, WORKER)).isEqualTo(ANA);
        assertThatThrownBy(() -> personal.believed(BO, OWN)).hasMessageContaining("only its owner");
    }

    @Test
    void administratorsAreNamedOrInANamedGroup() {
        assertThat(List.of(ROOT, ANA, BO, CY, DEE, new User(2001, 2001, "cy")))
                .filteredOn(trust::isAdministrator)
                .containsExactly(ROOT, CY, DEE);
    }

    @ParameterizedTest
    @CsvSource({
        "0,0,root",
        "0,2001,ana",
        "2003,2003,cy",
        "2003,2003,2003",
        "2004,2004,dee",
        "5000,5000,remote",
        "7000,7000,seven",
        "2001,0,ana",
        "2001,10,ana",
        "2001,2002,ana",
        "5000,6,stranger"
    })
    void onlyATrustedHostVouchesForPower(long uid, long gid, String name) {
        User user = new User(uid, gid, name);
        assertThatThrownBy(() -> trust.believed(user, WORKER))
                .hasMessageContaining("add gpu1 to trusted_hosts");
        assertThat(trust.believed(user, new Peer("login2", Peer.Role.LOGIN))).isEqualTo(user);
        assertThat(trust.believed(user, OWN)).isEqualTo(user);
    }

    @ParameterizedTest
    @CsvSource({"2001,bo", "2001,unknown", "5000,ana", "5000,cy", "5000,2001"})
    void aNameMustBelongToItsUid(long uid, String name) {
        assertThatThrownBy(() -> trust.believed(new User(uid, uid, name), WORKER))
                .hasMessageContaining("the same name and uid");
    }

    @Test
    void anyHostVouchesForOrdinaryUsers() {
        User stranger = new User(5000, 100, "stranger");
        assertThat(trust.believed(ANA, WORKER)).isEqualTo(ANA);
        assertThat(trust.believed(new User(2001, 2001, "2001"), WORKER)).isEqualTo(ANA);
        assertThat(trust.believed(stranger, WORKER)).isEqualTo(stranger);
    }

    @ParameterizedTest
    @CsvSource({
        "4294967296,5000,x",
        "4294967295,5000,x",
        "-1,5000,x",
        "5000,4294967296,x",
        "5000,5000,''"
    })
    void anIdThatTheKernelWouldReadAsAnotherIsRefused(long uid, long gid, String name) {
        assertThatThrownBy(() -> trust.believed(new User(uid, gid, name), WORKER))
                .hasMessageContaining("no possible user");
    }
}
