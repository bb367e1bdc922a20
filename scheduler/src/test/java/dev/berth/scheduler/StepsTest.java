package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.hosts;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.stepSpec;
import static dev.berth.scheduler.Rig.tasks;
import static dev.berth.scheduler.job.StepSpec.Sharing.EXACT;
import static dev.berth.scheduler.job.StepSpec.Sharing.EXTERNAL;
import static dev.berth.scheduler.job.StepSpec.Sharing.LOOSE;
import static dev.berth.scheduler.job.StepSpec.Sharing.OVERLAP;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Task;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Steps inside a job. */
class StepsTest {
    private final Rig rig = new Rig(host("a", 8, 4), host("b", 8, 4));

    @Test
    void stepsOfOneHostEachGetTheirOwn() {
        long job = rig.submit(Rig.hosts(2), Rig.tasks(8));
        assertThat(
                        Stream.of(1, 2)
                                .flatMap(
                                        _ ->
                                                placement(
                                                        rig.startStep(
                                                                job,
                                                                StepSpec.Sharing.EXACT,
                                                                Rig.hosts(1),
                                                                Rig.tasks(1)))
                                                        .hostNames()
                                                        .stream()))
                .containsExactly("a", "b");
    }

    private Placement placement(StepId step) {
        return rig.step(step).placement().orElseThrow();
    }

    private List<Task> tasksOf(StepId step) {
        return placement(step).hosts().stream().flatMap(part -> part.tasks().stream()).toList();
    }

    @Test
    void aScriptRunsOnceOnTheFirstHostAndAPlainStepIsTheWholeJob() {
        long job = rig.submit(hosts(2), tasks(4), cpus(2));
        assertThat(rig.orders()).containsExactly("launch 1.batch a");
        assertThat(tasksOf(rig.job(job).mainStep()))
                .singleElement()
                .matches(task -> task.affinity().size() == 4);

        StepId step = rig.startStep(job, LOOSE);
        assertThat(rig.orders()).containsExactly("launch 1.0 a", "launch 1.0 b");
        assertThat(rig.job(job).placement()).contains(placement(step));
    }

    @Test
    void aStepInheritsTheShapeOfATask() {
        long job =
                rig.submit(
                        tasks(4),
                        cpus(2),
                        Requirement.Devices.gpus(Requirement.Devices.Scope.TASK, 1));
        assertThat(tasksOf(rig.startStep(job, LOOSE, tasks(2))))
                .hasSize(2)
                .allMatch(task -> task.affinity().size() == 2 && task.devices().size() == 1);
        assertThat(tasksOf(rig.startStep(job, LOOSE, tasks(1), cpus(3), gpus(2))))
                .singleElement()
                .matches(task -> task.affinity().size() == 3 && task.devices().size() == 2);
    }

    @Test
    void aStepThatCountsNothingMayUseAllOfTheJobUnlessItIsExact() {
        long job = rig.submit(tasks(4), gpus(2));
        Task loose = tasksOf(rig.startStep(job, LOOSE, tasks(1))).getFirst();
        assertThat(loose.affinity().size()).isEqualTo(4);
        assertThat(loose.devices()).hasSize(2);
        assertThat(tasksOf(rig.startStep(job, EXACT, tasks(1))).getFirst().affinity().size())
                .isOne();
    }

    @Test
    void stepsShareOutTheJobAndTheNextWaitsForRoom() {
        long job = rig.submit(tasks(4), gpus(2));
        StepId first = rig.startStep(job, EXACT, tasks(1), gpus(1));
        StepId second = rig.startStep(job, EXACT, tasks(1), gpus(1));
        StepId third = rig.startStep(job, EXACT, tasks(1), gpus(1));
        assertThat(tasksOf(first).getFirst().devices())
                .doesNotContainAnyElementsOf(tasksOf(second).getFirst().devices());
        assertThat(rig.step(third).state()).isEqualTo(State.PENDING);

        assertThat(rig.step(rig.startStep(job, OVERLAP)).state()).isEqualTo(State.RUNNING);
        assertThat(rig.step(rig.startStep(job, OVERLAP, tasks(1), gpus(2))).state())
                .isEqualTo(State.RUNNING);

        rig.end(second, new Exit(1, 0));
        assertThat(tasksOf(third).getFirst().devices())
                .isEqualTo(tasksOf(second).getFirst().devices());
        assertThat(rig.job(job).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void tasksSpreadOverTheJobsHostsUnlessTheyAreNamed() {
        long job = rig.submit(hosts(2), tasks(8));
        assertThat(placement(rig.startStep(job, OVERLAP, tasks(2))).hostNames())
                .containsExactly("a", "b");
        assertThat(placement(rig.startStep(job, OVERLAP, tasks(1))).hostNames()).hasSize(1);
        assertThat(placement(rig.startStep(job, OVERLAP, on("b"))).hostNames())
                .containsExactly("b");
        assertThat(tasksOf(rig.startStep(job, OVERLAP, hosts(2)))).hasSize(8);
        assertThat(tasksOf(rig.startStep(job, OVERLAP, on("a")))).hasSize(1);
    }

    @Test
    void aStepLargerThanItsJobOrOutsideOneIsRefused() {
        long job = rig.submit(gpus(1));
        long waiting = rig.submit(gpus(8), hosts(2));
        assertThat(rig.send(new Input.StartStep(job, stepSpec(LOOSE, 0, gpus(2)))))
                .isInstanceOf(Reply.Unplaceable.class);
        assertThat(rig.send(new Input.StartStep(waiting, stepSpec(LOOSE, 0))))
                .isEqualTo(new Reply.NotActive());
        assertThat(rig.startStep(job, LOOSE).number()).isZero();
    }

    @Test
    void theScriptsEndStopsItsStepsAndTheJobEndsAfterThem() {
        long job = rig.submit();
        StepId running = rig.startStep(job, LOOSE);
        StepId waiting = rig.startStep(job, LOOSE);
        rig.end(job);
        assertThat(rig.orders()).containsExactly("stop 1.0 a 15");
        assertThat(rig.step(waiting).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.job(job).state()).isEqualTo(State.COMPLETING);

        rig.end(running, new Exit(0, Signals.TERMINATE));
        assertThat(rig.job(job).progress().outcome()).contains(Outcome.of(State.COMPLETED, ""));
    }

    @Test
    void aStepsOwnLimitOrCancellationLeavesTheJobRunning() {
        long job = rig.submit(tasks(2));
        StepId timed = rig.startStep(job, stepSpec(EXACT, 1, tasks(1)));
        StepId cancelled = rig.startStep(job, EXACT, tasks(1));
        rig.pass(Duration.ofMinutes(1));
        rig.send(
                new Input.Cancel(
                        USER,
                        new JobTarget.One(job),
                        OptionalInt.of(cancelled.number()),
                        Signals.INTERRUPT));
        assertThat(rig.orders()).containsExactly("stop 1.1 a 2");
        rig.end(timed, Exit.SUCCESS);
        rig.end(cancelled, Exit.SUCCESS);
        assertThat(rig.step(timed).state()).isEqualTo(State.TIMEOUT);
        assertThat(rig.step(cancelled).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.running()).containsExactly(job);
    }

    @Test
    void aStepOnFewerHostsKeepsTheTasksThatItsJobCounted() {
        long counted = rig.submit(hosts(2), tasks(2), new Count(Quantity.CPUS_PER_HOST, 2));
        long perHost = rig.submit(hosts(2), new Count(Quantity.TASKS_PER_HOST, 3));

        assertThat(tasksOf(rig.startStep(counted, LOOSE, hosts(1)))).hasSize(2);
        assertThat(tasksOf(rig.startStep(perHost, LOOSE, hosts(1)))).hasSize(3);
    }

    @Test
    void cpusForUncountedTasksMakeAsManyAsFit() {
        long job = rig.submit(hosts(2), cpus(6));

        assertThat(tasksOf(rig.startStep(job, OVERLAP, cpus(2)))).hasSize(6);
        assertThat(tasksOf(rig.startStep(job, OVERLAP, cpus(6)))).hasSize(2);
    }

    @Test
    void aPlainStepMayUseAllTheCpusThatItsJobDidNotCount() {
        long job = rig.submit(tasks(3));

        assertThat(tasksOf(rig.startStep(job, OVERLAP)))
                .hasSize(3)
                .allMatch(task -> task.affinity().size() == 3);
        assertThat(tasksOf(rig.startStep(job, EXACT)))
                .allMatch(task -> task.affinity().size() == 1);
        assertThat(
                        tasksOf(
                                rig.startStep(
                                        job,
                                        OVERLAP,
                                        tasks(1),
                                        Pinning.of(Pinning.Target.CPUS, Pinning.Mode.NONE))))
                .allMatch(task -> task.affinity().size() == 3);
    }

    @Test
    void aCommandOnAWholeHostMayUseAllOfIt() {
        long job =
                rig.submit(
                        Rig.spec(
                                Rig.COMMAND,
                                0,
                                new Requirement.Option(Requirement.Option.Kind.EXCLUSIVE)));

        assertThat(tasksOf(rig.job(job).mainStep()).getFirst().affinity().size()).isEqualTo(8);
    }

    @Test
    void stepsTakeIdleCoresAndThenTheirOtherThreads() {
        Rig threaded = new Rig(Host.of("a", Hardware.builder().cores(1, 4, 2).build()));
        long job = threaded.submit(tasks(4));
        List<StepId> steps =
                Stream.generate(() -> threaded.startStep(job, EXACT, tasks(1))).limit(5).toList();

        assertThat(steps.subList(0, 4))
                .map(
                        step ->
                                threaded.step(step)
                                        .placement()
                                        .orElseThrow()
                                        .hosts()
                                        .getFirst()
                                        .resources()
                                        .cpus()
                                        .toString())
                .containsExactly("0", "1", "4", "5");
        assertThat(threaded.step(steps.getLast()).state()).isEqualTo(State.PENDING);
        threaded.end(steps.getFirst(), Exit.SUCCESS);
        assertThat(threaded.step(steps.getLast()).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aStepOfOneThreadToACoreKeepsItsCoreWhole() {
        Rig threaded = new Rig(Host.of("a", Hardware.builder().cores(1, 4, 2).build()));
        long job = threaded.submit(tasks(2));
        threaded.startStep(job, EXACT, tasks(1), new Count(Quantity.THREADS_PER_CORE, 1));

        assertThat(threaded.step(threaded.startStep(job, EXACT, tasks(1))).state())
                .isEqualTo(State.PENDING);
    }

    @Test
    void aStepThatSpeaksOfGpusWithoutCountingThemTakesItsJobs() {
        long job = rig.submit(gpus(2), cpus(4));

        assertThat(
                        tasksOf(
                                rig.startStep(
                                        job,
                                        OVERLAP,
                                        tasks(1),
                                        new Count(Quantity.CPUS_PER_GPU, 2))))
                .singleElement()
                .matches(task -> task.cpus().size() == 4 && task.devices().size() == 2);
        assertThat(
                        tasksOf(
                                rig.startStep(
                                        job,
                                        OVERLAP,
                                        tasks(2),
                                        cpus(1),
                                        new Pinning(
                                                Pinning.Target.GPUS,
                                                Pinning.Mode.SINGLE,
                                                1,
                                                List.of()))))
                .map(Task::devices)
                .containsExactly(List.of("gpu0"), List.of("gpu1"));
        assertThat(tasksOf(rig.startStep(job, OVERLAP, gpus(0))).getFirst().devices()).isEmpty();
    }

    @Test
    void anExternalStepStartsBesideAnythingAndHasAllOfItsHosts() {
        long job =
                rig.submit(
                        hosts(2),
                        tasks(4),
                        cpus(2),
                        Requirement.Devices.gpus(Requirement.Devices.Scope.TASK, 1));
        StepId first = rig.startStep(job, EXTERNAL, hosts(2), tasks(2));

        assertThat(rig.step(rig.startStep(job, LOOSE)).state()).isEqualTo(State.RUNNING);
        assertThat(tasksOf(first))
                .hasSize(2)
                .allMatch(task -> task.affinity().size() == 4 && task.devices().size() == 2);
        assertThat(placement(rig.startStep(job, EXTERNAL, tasks(41))).hosts())
                .map(part -> part.tasks().size())
                .containsExactly(21, 20);
        assertThat(
                        placement(
                                        rig.startStep(
                                                job,
                                                EXTERNAL,
                                                on("b"),
                                                new Count(Quantity.TASKS_PER_HOST, 1)))
                                .hostNames())
                .containsExactly("b");
        assertThat(rig.send(new Input.StartStep(job, stepSpec(EXTERNAL, 0, tasks(1_000_000)))))
                .isInstanceOf(Reply.Unplaceable.class);
        assertThat(rig.send(new Input.StartStep(job, stepSpec(EXTERNAL, 0, hosts(3), tasks(3)))))
                .isInstanceOf(Reply.Unplaceable.class);
    }

    @ParameterizedTest
    @CsvSource({"CPUS, CORES, PENDING", "CPUS, THREADS, RUNNING", "CPUS, SOCKETS, RUNNING"})
    void onlyAStepPinnedToCoresKeepsItsCoreWhole(
            Pinning.Target target, Pinning.Mode mode, State second) {
        Rig threaded = new Rig(Host.of("a", Hardware.builder().cores(1, 4, 2).build()));
        long job = threaded.submit(tasks(2));
        threaded.startStep(job, EXACT, tasks(1), Pinning.of(target, mode));

        assertThat(threaded.step(threaded.startStep(job, EXACT, tasks(1))).state())
                .isEqualTo(second);
    }

    @Test
    void aScriptsStepIsCalledBatchAndACommandsAfterItsJob() {
        long script = rig.submit();
        long command = rig.submit(Rig.spec(Rig.COMMAND, 0));

        assertThat(Stream.of(script, command))
                .map(job -> rig.step(rig.job(job).mainStep()).spec().name())
                .containsExactly("batch", "job");
    }
}
