package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;

import org.junit.jupiter.api.Test;

import java.util.List;

class AssociationCommandsTest {
    private final FakeSite site = FakeSite.busy();

    private String sacctmgr(String line) {
        return site.run(new SacctmgrCommand(site), line);
    }

    @Test
    void whatSnakemakeAndOpenOnDemandAsk() {
        assertThat(sacctmgr("-n -s list user ana format=account%256"))
                .isEqualTo(" ".repeat(249) + "default \n");
        assertThat(site.run(new SshareCommand(site), "-U --format Account%256 --noheader").strip())
                .isEqualTo("default");
        assertThat(
                        sacctmgr(
                                "-nP show users withassoc format=account,qos where user=ana"
                                        + " cluster=lab"))
                .isEqualTo("default|normal\n");
    }

    @Test
    void conditionsNarrow() {
        assertThat(sacctmgr("-n show assoc where account=other") + sacctmgr("-n list user bo"))
                .isEmpty();
        assertThat(sacctmgr("-p show qos format=name,maxwall"))
                .isEqualTo("Name|MaxWall|\nnormal||\n");
        assertThat(sacctmgr("-nP list clusters format=cluster")).isEqualTo("berth\n");
    }

    @Test
    void everyStandardListingPrints() {
        assertThat(sacctmgr("show user"))
                .isEqualTo(
                        "      User   Def Acct     Admin \n"
                                + "---------- ---------- --------- \n"
                                + "       ana    default      None \n");
        for (String entity : List.of("user", "assoc", "account", "qos", "cluster")) {
            assertThat(sacctmgr("-s show " + entity).lines()).hasSize(3);
        }
        assertThat(site.run(new SshareCommand(site), "-l").lines()).hasSize(3);
    }

    @Test
    void changesAreRefused() {
        assertThatThrownBy(() -> sacctmgr("-i add user bo")).hasMessageContaining("only lists");
        assertThatThrownBy(() -> sacctmgr("show user colour=red"))
                .hasMessageStartingWith("Unknown condition: colour=red");
    }
}
