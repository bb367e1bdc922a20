package dev.berth.scheduler;

import static dev.berth.placement.request.Requirement.Devices.Scope.HOST;
import static dev.berth.placement.request.Requirement.Devices.Scope.TASK;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.Rig.tasks;
import static dev.berth.scheduler.job.StepSpec.Sharing.EXACT;
import static dev.berth.scheduler.job.StepSpec.Sharing.EXTERNAL;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.Stream;

/** What a step takes from its job. */
class StepRequestsTest {
    private static final Requirement CPUS_PER_GPU = new Count(Quantity.CPUS_PER_GPU, 2);
    private static final Requirement CLOSEST =
            Pinning.of(Pinning.Target.GPUS, Pinning.Mode.CLOSEST);
    private static final Requirement NIC = Devices.of(HOST, Device.NIC, "", 1);

    private final Rig rig =
            new Rig(
                    Specs.plus(host("a", 8, 3), Device.builder("nic0", Device.NIC)),
                    host("b", 8, 2));

    private List<Requirement> of(long job, StepSpec.Sharing sharing, Requirement... own) {
        return StepRequests.of(
                        rig.job(job),
                        stepSpec(sharing, 0, own),
                        rig.state.ledger().whole(new Holder.OfJob(job)))
                .clauses()
                .stream()
                .map(Clause::requirement)
                .toList();
    }

    @Test
    void cpusForEachGpuPassOnlyToAStepWithGpusAndNoCountOfItsOwn() {
        long job = rig.submit(gpus(2), NIC, CPUS_PER_GPU);

        assertThat(of(job, EXACT, gpus(1))).contains(CPUS_PER_GPU);
        assertThat(of(job, EXACT, gpus(1), cpus(1))).doesNotContain(CPUS_PER_GPU);
        assertThat(Stream.of(tasks(1), gpus(0), NIC))
                .noneMatch(own -> of(job, EXACT, own).contains(CPUS_PER_GPU));
    }

    @Test
    void theBindingOfGpusPassesUnlessTheStepAsksForOtherDevices() {
        long job = rig.submit(gpus(2), NIC, CLOSEST);

        assertThat(Stream.of(tasks(1), gpus(1)))
                .allMatch(own -> of(job, EXACT, own).contains(CLOSEST));
        assertThat(Stream.of(gpus(0), NIC)).noneMatch(own -> of(job, EXACT, own).contains(CLOSEST));
    }

    @Test
    void theLayoutPassesAndTheAmountsDoNot() {
        Requirement[] layout = {
            new Count(Quantity.THREADS_PER_CORE, 1),
            new Count(Quantity.TASKS_PER_CORE, 1),
            Distribution.DEFAULT,
            Pinning.of(Pinning.Target.CPUS, Pinning.Mode.CORES)
        };
        Requirement memory = Specs.memory(100);
        long job =
                rig.submit(
                        Stream.concat(Stream.of(layout), Stream.of(memory, gpus(1)))
                                .toArray(Requirement[]::new));

        assertThat(of(job, EXACT, tasks(1))).contains(layout).doesNotContain(memory, gpus(1));
    }

    @Test
    void tasksForEachHostTakeAllTheHostsUnlessTheStepCountsThose() {
        long job = rig.submit(hosts(2), tasks(4));
        Requirement twoEach = new Count(Quantity.TASKS_PER_HOST, 2);

        assertThat(of(job, EXACT, twoEach)).containsExactly(hosts(2), twoEach);
        assertThat(of(job, EXACT, twoEach, hosts(1))).containsExactly(twoEach, hosts(1));
        assertThat(StepRequests.externalTasks(rig.job(job), stepSpec(EXTERNAL, 0, twoEach), 2))
                .isEqualTo(4);
        assertThat(StepRequests.externalTasks(rig.job(job), stepSpec(EXTERNAL, 0), 2)).isEqualTo(4);
    }

    @Test
    void aJobWithGpusForEachTaskKeepsItsTasksWhateverTheirCpus() {
        long job = rig.submit(cpus(4), Devices.gpus(TASK, 1));

        assertThat(of(job, EXACT, cpus(1))).contains(tasks(1));
    }

    @Test
    void unevenGpusAreCountedInAllOnlyForAStepOnEveryHost() {
        long job = rig.submit(hosts(2), gpus(5));

        assertThat(of(job, EXACT, CLOSEST)).contains(gpus(5));
        assertThat(of(job, EXACT, CLOSEST, hosts(1))).contains(Devices.gpus(HOST, 2));
    }

    @Test
    void evenGpusAreCountedForEachHostAndAShareIsKept() {
        Requirement shard = Specs.shards(1);

        assertThat(of(rig.submit(hosts(2), Devices.gpus(HOST, 1)), EXACT, CLOSEST))
                .contains(Devices.gpus(HOST, 1));
        assertThat(of(rig.submit(shard), EXACT, CLOSEST)).contains(shard);
        assertThat(
                        of(
                                rig.submit(gpus(1)),
                                EXACT,
                                Pinning.of(Pinning.Target.CPUS, Pinning.Mode.CORES)))
                .noneMatch(Devices.class::isInstance);
    }

    @Test
    void anExternalStepAsksOnlyForHostsUnlessItsTasksCannotBeDealt() {
        long job = rig.submit(hosts(2), cpus(2));

        assertThat(of(job, EXTERNAL, hosts(2), tasks(1024))).containsExactly(hosts(2), tasks(2));
        assertThat(of(job, EXTERNAL, hosts(2), tasks(1025))).contains(tasks(1025));
        assertThat(of(job, EXTERNAL, new HostCount(2, 2), tasks(1))).contains(tasks(1));
        assertThat(of(job, EXTERNAL, on("b"), tasks(3))).containsExactly(on("b"), tasks(1));
    }
}
