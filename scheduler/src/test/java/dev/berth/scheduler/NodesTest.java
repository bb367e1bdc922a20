package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.held;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.partitioned;
import static dev.berth.scheduler.Specs.partitions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hosts whose jobs Kubernetes runs. */
class NodesTest {
    private static final Requirement THERE =
            new Names(Names.Selector.PARTITIONS, List.of(Nodes.PARTITION));
    private static final Program CONTAINED = Rig.SCRIPT.withSetup(Setup.NONE.in("docker://ubuntu"));
    private static final Host NODE = host("node", 4, 2);

    private Rig rig = new Rig(host("own", 1, 0));

    private void report(Host node, int cpusUsed) {
        rig.send(
                new Input.NodesChanged(
                        List.of(new Input.NodeReport(node, List.of(), cpusUsed, 0, 0)), List.of()));
    }

    private long submit(Requirement requirement) {
        return rig.submit(Rig.spec(CONTAINED, 0, THERE, requirement));
    }

    private Map<String, Set<String>> partitions() {
        return rig.state.cluster().partitions().stream()
                .collect(
                        Collectors.toMap(
                                each -> each.name() + (each.isDefault() ? "*" : ""),
                                Partition::hosts));
    }

    @Test
    void noJobComesToANodeWithoutAskingForOne() {
        report(NODE, 0);
        assertThat(partitions())
                .isEqualTo(Map.of("main*", Set.of("own"), "kubernetes", Set.of("node")));
        assertThat(rig.send(new Input.Submit(Rig.USER, Rig.spec(CONTAINED, 0, gpus(1)))))
                .isInstanceOf(Reply.Unplaceable.class);
        assertThat(rig.hostsOf(submit(gpus(1)))).containsExactly("node");
    }

    @Test
    void nodesAloneAreTheDefaultAndTheirPartitionGoesWithThem() {
        rig = new Rig();
        report(NODE, 0);
        assertThat(partitions()).isEqualTo(Map.of("kubernetes*", Set.of("node")));
        rig.send(new Input.NodesChanged(List.of(), List.of("node")));
        assertThat(partitions()).isEmpty();
    }

    @Test
    void aNodeNeverReplacesOrRemovesAnAgentsHost() {
        report(host("own", 4, 2), 0);
        rig.send(new Input.NodesChanged(List.of(), List.of("own")));
        assertThat(rig.state.cluster().hosts()).containsExactly(host("own", 1, 0));
    }

    @Test
    void whatOthersUseIsWaitedFor() {
        report(NODE, 0);
        long first = submit(cpus(1));
        report(NODE, 2);
        long second = submit(cpus(2));
        assertThat(rig.running()).containsExactly(first);
        assertThat(rig.why(second).answer().verdict()).isEqualTo(Verdict.LATER);
        report(NODE, 1);
        assertThat(rig.running()).containsExactly(first, second);
        rig.end(first);
        rig.end(second);
        assertThat(rig.state.ledger().view().host("node").free().cpus().size()).isEqualTo(3);
    }

    @Test
    void nothingStartsWhileKubernetesIsSilentAndNothingIsGivenUp() {
        report(NODE, 0);
        long first = submit(gpus(1));
        rig.send(new Input.NodesUnwatched());
        long second = submit(gpus(1));
        assertThat(rig.running()).containsExactly(first);
        report(NODE, 0);
        assertThat(rig.running()).containsExactly(first, second);
    }

    @Test
    void aBatchJobKeepsOffATaintedNode() {
        report(NODE.withFeatures(Set.of(Nodes.TAINTED)), 0);
        report(host("other", 4, 2), 0);
        assertThat(rig.hostsOf(submit(gpus(2)))).containsExactly("other");
        assertThat(rig.job(submit(gpus(1))).state()).isEqualTo(State.PENDING);
    }

    @Test
    void refusesWhatPodsCannotDo() {
        report(NODE, 0);
        long job = submit(gpus(1));
        Requirement share = new Requirement.Share(Requirement.Share.Unit.SHARDS, 1, "");
        assertThat(
                        Stream.of(
                                new Input.Submit(Rig.USER, Rig.spec(Rig.SCRIPT, 0, THERE)),
                                new Input.Submit(
                                        Rig.USER,
                                        Rig.spec(
                                                Rig.COMMAND.withSetup(CONTAINED.setup()),
                                                0,
                                                THERE)),
                                new Input.Submit(Rig.USER, Rig.spec(CONTAINED, 0, THERE, share)),
                                new Input.Submit(
                                        Rig.USER,
                                        Rig.spec(
                                                Rig.SCRIPT.withSetup(Setup.NONE.in("./train.sif")),
                                                0,
                                                THERE)),
                                new Input.StartStep(
                                        job, Rig.stepSpec(StepSpec.Sharing.OVERLAP, 0))))
                .extracting(input -> ((Reply.Refused) rig.send(input)).reason())
                .containsOnly(Refusal.NOT_FOR_KUBERNETES);
    }

    @Test
    void aWithdrawnJobRunsAgainWithItsNewRequest() {
        report(NODE, 0);
        long job = submit(gpus(1));
        StepId first = rig.job(job).mainStep();
        rig.send(new Input.Launched(first));
        assertThat(rig.job(job).marks().launched()).isTrue();
        rig.send(new Input.Withdraw(first, Request.of(THERE, gpus(2)), "taken"));
        rig.send(new Input.StepEnded(first, "node", Report.NOTHING));
        assertThat(rig.job(job).marks().launched()).isFalse();
        assertThat(rig.job(job).placement().orElseThrow().hosts().getFirst().resources().devices())
                .hasSize(2);
        assertThat(rig.send(new Input.Launched(first))).isEqualTo(new Reply.NotActive());
    }

    @Test
    void theSitesPartitionsLoseTheNodesAndItsOwnForThemKeepsItsLimits() {
        rig =
                new Rig(
                        partitioned(
                                List.of(host("own", 1, 0)),
                                Partition.of("main", Set.of(), false),
                                new Partition(
                                        Nodes.PARTITION,
                                        Set.of(),
                                        false,
                                        Optional.empty(),
                                        Optional.of(Duration.ofHours(1)),
                                        Defaults.NONE)));
        report(NODE, 0);
        assertThat(partitions())
                .isEqualTo(
                        Map.of(
                                "main",
                                Set.of("own"),
                                "main_*",
                                Set.of("own"),
                                "kubernetes",
                                Set.of("node")));
        assertThat(rig.job(submit(gpus(1))).spec().timeLimit()).contains(Duration.ofHours(1));
    }

    @Test
    void othersAreDeemedToKeepOffCoresThatAreBookedWhileTheyCan() {
        report(NODE, 0);
        long blocker = submit(cpus(2));
        rig.book("mine", rig.at(30, 60), THERE, cpus(2));
        rig.end(blocker);
        IdSet booked = rig.slot("mine").whole().hosts().getFirst().resources().cpus();
        report(NODE, 2);
        assertThat(rig.state.ledger().view().host("node").free().cpus()).isEqualTo(booked);
        report(NODE, 3);
        assertThat(rig.state.ledger().view().host("node").free().cpus().size()).isOne();
        rig.pass(Duration.ofMinutes(30));
        rig.send(new Input.ReleaseLease(USER, "mine", false));
        assertThat(rig.state.ledger().view().host("node").free().cpus().size()).isOne();
    }

    @Test
    void aLeaseOnANodeTakesOnlyWhatPodsCanRun() {
        report(NODE, 0);
        rig.book("there", rig.at(0, 60), THERE);
        rig.book("here", rig.at(0, 60));
        assertThat(rig.refusal(inLease("there")).reason()).isEqualTo(Refusal.NOT_FOR_KUBERNETES);
        assertThat(rig.hostsOf(rig.submit(inLease("here")))).containsExactly("own");
    }

    @Test
    void aPodThatIsAJobNeedsNoImageAndMayTolerateATaint() {
        report(NODE.withFeatures(Set.of(Nodes.TAINTED)), 0);
        assertThat(
                        rig.hostsOf(
                                rig.submit(
                                        spec(Program.holding("/"), 0, THERE)
                                                .withLabel(JobSpec.Label.POD, "default/train/1"))))
                .containsExactly("node");
    }

    @Test
    void aJobCannotBeEditedOntoANodeThatCouldNotRunIt() {
        report(NODE, 0);
        long job = rig.submit(held(batch(0)));
        assertThat(
                        rig.refusal(
                                        new Input.Edit(
                                                new JobTarget.One(job),
                                                JobEdit.asking(Request.of(THERE))))
                                .reason())
                .isEqualTo(Refusal.NOT_FOR_KUBERNETES);
    }

    @Test
    void aNodeGoesOnlyWhenKubernetesSaysSoAndItsJobsWithIt() {
        report(NODE, 0);
        long job = submit(gpus(1));
        report(NODE, 0);
        assertThat(rig.events).isEmpty();
        assertThat(rig.send(new Input.RemoveHost("node"))).isEqualTo(new Reply.NotActive());
        rig.send(new Input.NodesChanged(List.of(), List.of("node")));
        assertThat(rig.job(job).state()).isEqualTo(State.PENDING);
    }

    @Test
    void aDeviceThatAClaimHasIsInUseAndNotBroken() {
        assertThat(
                        Stream.of(Nodes.inUse("gpu0", "default/train"), new Outage("gpu0", "hot"))
                                .map(Nodes::isUse))
                .containsExactly(true, false);
    }

    @Test
    void theSitesPartitionsAreAsWrittenOnceTheLastNodeHasGone() {
        Cluster site =
                Specs.partitioned(
                        List.of(host("own", 1, 0)), Partition.of("batch", Set.of(), true));
        rig = new Rig(site);
        report(NODE, 0);
        report(NODE.withWeight(5), 0);
        assertThat(rig.state.roster().hasNodes()).isTrue();

        rig.send(new Input.NodesChanged(List.of(), List.of("node")));
        assertThat(rig.state.roster().hasNodes()).isFalse();
        assertThat(rig.state.cluster().partitions()).isEqualTo(site.partitions());
    }
}
