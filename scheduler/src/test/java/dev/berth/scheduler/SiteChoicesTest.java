package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.spec;
import static dev.berth.scheduler.Rig.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class SiteChoicesTest {
    private static final List<Host> HOSTS =
            List.of(host("a", 2, 0), host("b", 2, 0), host("c", 2, 0));

    private final Rig rig =
            new Rig(
                    Cluster.of(HOSTS)
                            .withSettings(
                                    Settings.NONE.withCarried(
                                            Map.of(
                                                    "prolog",
                                                    "/before",
                                                    "epilog",
                                                    "/after",
                                                    "first_job_id",
                                                    "500"))));

    @Test
    void prologAndEpilogSurroundTheJobOnEveryHost() {
        long job = rig.submit(hosts(2));
        assertThat(rig.orders()).containsExactly("launch 500.prolog a", "launch 500.prolog b");
        rig.end(rig.job(job).step(StepId.PROLOG), Exit.SUCCESS);
        assertThat(rig.orders()).containsExactly("launch 500.batch a");
        rig.end(job);
        assertThat(rig.orders()).containsExactly("launch 500.epilog a", "launch 500.epilog b");
        rig.cancel(job, Signals.KILL);
        assertThat(rig.orders()).isEmpty();
        assertThat(rig.state.ledger().claimsByEnd()).hasSize(1);
        rig.end(rig.job(job).step(StepId.EPILOG), Exit.SUCCESS);
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETED);
    }

    @Test
    void aFailedPrologDrainsItsHostAndTheJobGoesElsewhere() {
        long job = rig.submit();
        rig.end(rig.job(job).step(StepId.PROLOG), new Exit(2, 0));
        rig.end(rig.job(job).step(StepId.EPILOG), Exit.SUCCESS);
        assertThat(rig.orders()).containsExactly("launch 500.prolog b");
        assertThat(rig.state.ledger().view().host("a").outages())
                .containsExactly(Outage.ofHost("the prolog of job 500 failed with status 2"));
    }

    @Test
    void aPartitionLimitsTheHostsOfAJob() {
        Rig limited =
                new Rig(
                        new Cluster(
                                HOSTS,
                                List.of(
                                        new Partition(
                                                "small",
                                                Set.of(),
                                                true,
                                                Optional.empty(),
                                                Optional.empty(),
                                                Defaults.NONE,
                                                new Partition.Limits(1, 2, 0, false))),
                                List.of(),
                                Settings.NONE));
        assertThat(limited.send(new Input.Submit(USER, spec(SCRIPT, 0, hosts(3)))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.HOST_COUNT, "partition small allows up to --nodes=2"));
        assertThat(limited.send(new Input.Submit(USER, spec(SCRIPT, 0, tasks(5)))))
                .isInstanceOf(Reply.Unplaceable.class);
        assertThat(limited.hostsOf(limited.submit(new Requirement.HostCount(1, 3)))).hasSize(2);
    }
}
