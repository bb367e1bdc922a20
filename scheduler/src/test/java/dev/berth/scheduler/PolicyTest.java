package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.COMMAND;
import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.on;
import static dev.berth.scheduler.Rig.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.policy.Permissions;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Priority, projects and preemption. */
class PolicyTest {
    private static final User OTHER = new User(2, 2, "other");

    private Rig rig = new Rig(host("a", 8, 1));

    @Test
    void whoeverHasUsedLessGoesFirstUntilTheOtherHasWaitedLongEnough() {
        long running = rig.submit(gpus(1));
        long mine = rig.submit(gpus(1));
        rig.pass(Duration.ofHours(1));
        long theirs = submitAs(OTHER);
        rig.end(running);
        assertThat(rig.running()).containsExactly(theirs);
        rig.end(theirs);
        long waiting = rig.submit(gpus(1));
        rig.pass(Duration.ofDays(2));
        submitAs(OTHER);
        rig.end(mine);
        assertThat(rig.running()).containsExactly(waiting);
    }

    @Test
    void useIsWeightedAndDecays() {
        long job = rig.submit(gpus(1));
        rig.pass(Duration.ofSeconds(100));
        rig.end(job);
        assertThat(
                        new FairShare(rig.state, rig.now.plus(Duration.ofDays(7)))
                                .standings()
                                .getFirst()
                                .used())
                .isEqualTo(17 * 100 / 2.0);
    }

    @Test
    void aQualityOfServiceOutranksArrival() {
        rig.define(new Quality("high", 100, false, Optional.of(Duration.ofHours(1))));
        long running = rig.submit(gpus(1));
        rig.submit(gpus(1));
        long urgent = rig.submit(spec(SCRIPT, 0, gpus(1)).withLabel(JobSpec.Label.QOS, "high"));
        rig.end(running);
        assertThat(rig.running()).containsExactly(urgent);
        assertThat(rig.job(urgent).spec().timeLimit()).contains(Duration.ofHours(1));
    }

    @Test
    void aRestrictedProjectGetsItsOwnModelOrIsToldWhatItLacks() {
        rig =
                new Rig(
                        Host.of(
                                "a",
                                Hardware.builder()
                                        .cores(1, 8, 1)
                                        .memoryMib(65536)
                                        .device(
                                                Device.builder("gpu0", Device.GPU)
                                                        .model("A30")
                                                        .build())
                                        .device(
                                                Device.builder("gpu1", Device.GPU)
                                                        .model("Tesla T4")
                                                        .build())
                                        .build()));
        rig.define(
                new Project(
                        "lab",
                        Set.of(USER.name()),
                        Set.of(),
                        true,
                        Set.of("Component.GPU_Tesla_T4"),
                        Project.Quota.NONE,
                        1,
                        Set.of()));
        assertThat(
                        rig.job(rig.submit(spec(SCRIPT, 10, gpus(1))))
                                .placement()
                                .orElseThrow()
                                .hosts()
                                .getFirst()
                                .resources()
                                .devices())
                .containsExactly("gpu1");
        assertThat(rig.job(rig.submit(spec(SCRIPT, 10, gpus(1)))).state()).isEqualTo(State.PENDING);
        assertThat(denial(spec(SCRIPT, 10, gpus(2))))
                .isEqualTo("project lab lacks the permission Component.GPU (or Component.GPU_A30)");
        assertThat(
                        rig.assess(
                                        spec(
                                                SCRIPT,
                                                10,
                                                Devices.of(
                                                        Devices.Scope.JOB, Device.GPU, "A30", 1)))
                                .answer()
                                .explanation()
                                .orElseThrow()
                                .suggestions())
                .isNotEmpty()
                .allMatch(
                        suggestion ->
                                rig.assess(spec(SCRIPT, 10).withRequest(suggestion.request()))
                                        .barrier()
                                        .isEmpty());
        assertThat(denial(spec(SCRIPT, 10, cpus(3)))).contains(Permissions.SIZE);
        assertThat(denial(spec(SCRIPT, 0))).contains(Permissions.LIFETIME);
        assertThat(
                        rig.send(
                                new Input.Submit(
                                        OTHER,
                                        spec(SCRIPT, 1).withLabel(JobSpec.Label.ACCOUNT, "lab"))))
                .isEqualTo(
                        new Reply.Refused(Refusal.PROJECT, "other is not a member of project lab"));
    }

    @Test
    void aQuotaCountsJobsAndLeasesAndHoldsUpNobodyElse() {
        rig = new Rig(host("a", 8, 4));
        rig.define(
                new Project(
                        "lab",
                        Set.of(USER.name()),
                        Set.of(),
                        false,
                        Set.of(),
                        new Project.Quota(2, 0, 0, 0),
                        1,
                        Set.of()));
        assertThat(denial(spec(SCRIPT, 10, gpus(3)))).contains("whole quota of 2 GPUs");
        rig.book("mine", rig.at(0, 60), gpus(1));
        long first = rig.submit(spec(SCRIPT, 30, gpus(1)));
        long second = rig.submit(spec(SCRIPT, 30, gpus(1)));
        assertThat(rig.why(second).barrier().orElseThrow().detail())
                .isEqualTo("project lab would pass its quota of 2 GPUs");
        assertThat(rig.book("next", rig.within(10, 100), gpus(1)).slot().orElseThrow().start())
                .isEqualTo(rig.in(30).plus(Claim.CLEARING));
        assertThat(rig.running()).containsExactly(first);
        assertThat(rig.job(submitAs(OTHER)).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void preemptionEvictsTheLeastAfterAGraceAndKeepsWhatItFrees() {
        rig = new Rig(Rig.with(Map.of("preemption", "true"), host("a", 8, 4), host("b", 8, 4)));
        rig.define(
                new Quality("low", -10, true, Optional.empty()),
                new Quality("top", 9999, false, Optional.empty()));
        IntStream.range(0, 4).forEach(_ -> rig.submit(low(SCRIPT, gpus(1), on("a"))));
        long batch = rig.submit(low(SCRIPT, gpus(2), on("b")));
        long foreground = rig.submit(low(COMMAND, gpus(2), on("b")));
        long large = rig.submit(gpus(4));
        assertThat(
                        rig.state.jobs().stream()
                                .filter(job -> job.marks().eviction().isPresent())
                                .map(Job::id))
                .containsExactly(batch, foreground);
        rig.pass(Duration.ofMinutes(2));
        rig.fail(batch);
        assertThat(rig.job(batch).state()).isEqualTo(State.PENDING);
        rig.submit(spec(SCRIPT, 60, gpus(2), on("b")).withLabel(JobSpec.Label.QOS, "top"));
        rig.fail(foreground);
        assertThat(rig.job(foreground).state()).isEqualTo(State.PREEMPTED);
        assertThat(rig.hostsOf(large)).containsExactly("b");
    }

    @Test
    void nothingIsEvictedInVain() {
        rig = new Rig(Rig.with(Map.of("preemption", "true"), host("a", 8, 2)));
        rig.define(new Quality("low", -10, true, Optional.empty()));
        rig.submit(gpus(1));
        long victim = rig.submit(low(SCRIPT, gpus(1)));
        rig.cancel(rig.submit(gpus(2)), Signals.TERMINATE);
        assertThat(rig.job(victim).marks().eviction()).isEmpty();
        rig.cancel(rig.submit(gpus(1)), Signals.TERMINATE);
        assertThat(rig.job(victim).marks().eviction()).isPresent();
        rig.pass(Duration.ofMinutes(3));
        assertThat(rig.running()).contains(victim);
    }

    private static JobSpec low(Program program, Requirement... requirements) {
        return spec(program, 0, requirements).withLabel(JobSpec.Label.QOS, "low");
    }

    private long submitAs(User user) {
        return ((Reply.JobAccepted) rig.send(new Input.Submit(user, spec(SCRIPT, 0, gpus(1)))))
                .job()
                .id();
    }

    private String denial(JobSpec spec) {
        assertThat(rig.assess(spec).answer().verdict()).isEqualTo(Verdict.NEVER);
        return ((Reply.Refused) rig.send(new Input.Submit(USER, spec))).detail();
    }
}
