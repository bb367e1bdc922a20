package dev.berth.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.status.FakeSite;
import dev.berth.protocol.PolicyListing;
import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
        assertThat(sacctmgr("-n show assoc where qos=other") + sacctmgr("-n list user bo"))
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

    private static FairShare.Standing standing(
            String project, String user, double used, double factor) {
        return new FairShare.Standing(new Account(project, user), used, factor);
    }

    private void defineProjects() {
        site.policy =
                new PolicyListing(
                        List.of(
                                new Project(
                                        "bio",
                                        Set.of("ana", "bo"),
                                        Set.of(),
                                        false,
                                        Set.of(),
                                        new Project.Quota(8, 64, 5, 0),
                                        3,
                                        Set.of("long")),
                                new Project(
                                        "vision",
                                        Set.of("ana"),
                                        Set.of("ana"),
                                        false,
                                        Set.of(),
                                        Project.Quota.NONE,
                                        1,
                                        Set.of())),
                        List.of(
                                new Quality("long", -60, true, Optional.of(Duration.ofDays(7))),
                                Quality.plain("urgent")),
                        List.of(
                                standing("bio", "ana", 100, 0.75),
                                standing("bio", "bo", 300, 0.5)));
    }

    @Test
    void withNoProjectsAnyAccountThatWasUsedOrIsAskedAboutIsListed() {
        site.policy =
                new PolicyListing(List.of(), List.of(), List.of(standing("lab", "ana", 5, 0.5)));
        assertThat(sacctmgr("-nP -s list user ana format=account")).isEqualTo("default\nlab\n");
        assertThat(sacctmgr("-nP show assoc account=new format=account,user"))
                .isEqualTo("new|ana\n");
    }

    @Test
    void projectsAndQualitiesAreListed() {
        defineProjects();
        assertThat(sacctmgr("-nP show user format=user,defaultaccount"))
                .isEqualTo("ana|vision\nbo|bio\n");
        assertThat(sacctmgr("-nP -s list user ana format=account,qos"))
                .isEqualTo("bio|long,normal\nvision|long,normal,urgent\n");
        assertThat(sacctmgr("-nP show assoc account=bio format=user,share,grptres,grpjobs"))
                .isEqualTo("|3|cpu=64,gres/gpu=8|5\nana|1||\nbo|1||\n");
        assertThat(sacctmgr("-nP show account format=account")).isEqualTo("bio\nvision\n");
        assertThat(sacctmgr("-nP show assoc user=ana onlydefaults format=account"))
                .isEqualTo("vision\n");
        assertThat(sacctmgr("-nP show qos long format=name,priority,preemptmode,maxwall"))
                .isEqualTo("long|-60|requeue|7-00:00:00\n");
    }

    @Test
    void sshareShowsUseAndFactors() {
        defineProjects();
        assertThat(site.run(new SshareCommand(site), "-nP -a -A bio"))
                .isEqualTo(
                        "bio||3|0.750000|400|1.000000|\n"
                                + "bio|ana|1|0.500000|100|0.250000|0.750000\n"
                                + "bio|bo|1|0.500000|300|0.750000|0.500000\n");
        assertThat(site.run(new SshareCommand(site), "-nPU -o account,user"))
                .isEqualTo("bio|ana\nvision|ana\n");
    }

    @Test
    void sprioShowsThePartsOfPriority() {
        site.priorities.put(6L, new Priorities.Priority(10, 720, 0, 0));
        site.priorities.put(7L, new Priorities.Priority(5, 1440, 60, 100));
        SprioCommand sprio = new SprioCommand(site);
        assertThat(site.run(sprio, "-h -S -y -o '%i %u %Y %A %F %Q %N'"))
                .isEqualTo("7 ana 1405 5 1440 60 100\n6 bo 730 10 720 0 0\n");
        assertThat(site.run(sprio, "-h -j 6 -o %i") + site.run(sprio, "-h -u ana -o %i"))
                .isEqualTo("6\n7\n");
        assertThat(site.run(sprio, "-hn -j6").strip().split(" +", -1))
                .containsExactly("6", "gpu", "0.5195730", "1.0000000", "0.5000000", "0.0000000");
        assertThat(site.run(sprio, "-hw").strip().split(" +", -1))
                .containsExactly("Weights", "0", "1", "1440", "1");
        assertThat(site.run(sprio, "-l").lines()).hasSize(3);
        assertThat(site.run(sprio, "-j4")).startsWith("Unable to find jobs");
        assertThat(site.status).isOne();
    }

    @Test
    void changesAreRefused() {
        assertThatThrownBy(() -> sacctmgr("-i add user bo")).hasMessageContaining("only lists");
        assertThatThrownBy(() -> sacctmgr("show user colour=red"))
                .hasMessageStartingWith("Unknown condition: colour=red");
    }
}
