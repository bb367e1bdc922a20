package dev.berth.controller;

import static dev.berth.controller.FakeAccounts.ANA;
import static dev.berth.controller.FakeAccounts.BO;
import static dev.berth.controller.FakeAccounts.CY;

import static org.assertj.core.api.Assertions.assertThat;

import static java.util.Map.entry;

import com.google.protobuf.ByteString;

import dev.berth.controller.notify.FakeWebServer;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.ControllerException;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.lease.LeaseSpec;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** Ana and Bo are ordinary users of a system instance, and Cy administers it. */
final class AccessTest extends ControllerRig {
    private static final Map<JobSpec.Label, String> LABELS =
            Map.of(
                    JobSpec.Label.MAIL_USER,
                    "secret@example.org",
                    JobSpec.Label.DESCRIPTION,
                    "Args = \"secret\"",
                    JobSpec.Label.COMMENT,
                    "public");

    private ControllerClient ana;
    private ControllerClient bo;
    private ControllerClient cy;

    AccessTest() {
        super(
                described(
                        """
                        hosts: [{name: a, sockets: 1, cores_per_socket: 4, threads_per_core: 1, memory: 1G}]
                        settings: {administrators: cy}
                        """));
    }

    @Override
    Audience audience() {
        return new Audience(OWNER.uid(), true, new FakeAccounts());
    }

    @BeforeEach
    void signIn() {
        ana = new ControllerClient(channel, ANA);
        bo = new ControllerClient(channel, BO);
        cy = new ControllerClient(channel, CY);
    }

    private static JobSpec secretJob() {
        return job("work", "-c1", LABELS)
                .withTimeLimit(Optional.of(Duration.ofHours(1)))
                .withProgram(
                        new Program(
                                List.of("job.sh", "secret"),
                                "",
                                "",
                                "/",
                                0,
                                Streams.RELAYED,
                                false));
    }

    private static JobSpec held() {
        return secretJob().withConditions(Conditions.NONE.withHeld(true));
    }

    private static JobSpec urgent() {
        return secretJob()
                .withConditions(
                        new Conditions(
                                false,
                                Optional.empty(),
                                Optional.empty(),
                                Dependencies.NONE,
                                false,
                                -1,
                                Optional.empty(),
                                true));
    }

    private static JobEdit edit(Optional<Duration> limit, Duration extra, Optional<Integer> nice) {
        return new JobEdit(
                Optional.empty(),
                limit,
                extra,
                Optional.empty(),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                nice,
                Optional.empty(),
                Optional.empty());
    }

    private static StepSpec step() {
        return new StepSpec(
                "step",
                Request.EMPTY,
                Optional.empty(),
                new Program(List.of("echo", "secret"), "", "", "/", 0, Streams.RELAYED, false),
                StepSpec.Sharing.OVERLAP);
    }

    private static boolean isDenied(Supplier<Object> call) {
        try {
            Object result = call.get();
            Object reply =
                    switch (result) {
                        case Optional<?> refusal -> refusal.isPresent() ? refusal.get() : refusal;
                        case ControllerClient.Admission.Refused refused -> refused.refusal();
                        default -> result;
                    };
            return reply instanceof Reply.Refused refused && refused.reason() == Refusal.ACCESS;
        } catch (ControllerException failure) {
            return failure.isDenial();
        }
    }

    private List<String> methods() {
        return controller.services().stream()
                .flatMap(service -> service.getMethods().stream())
                .map(method -> method.getMethodDescriptor().getFullMethodName())
                .toList();
    }

    @Test
    void everyMethodHasARule() {
        assertThat(methods())
                .isNotEmpty()
                .allSatisfy(method -> assertThat(Access.rule(method)).as(method).isPresent());
    }

    @Test
    void everyMethodThatIsNotOpenToAllDeniesAStranger() {
        connectAgent();
        StepId script = submit(ana, secretJob(), "true");
        JobTarget job = new JobTarget.Whole(script.job());
        LeaseSpec lease = lease("anas", "-c1", Map.of());
        assertThat(ana.leases().create(lease)).isInstanceOf(Reply.LeaseAccepted.class);
        JobListing before = ana.jobs(JobQuery.of(script.job(), true));

        Map<String, Supplier<Object>> attempts =
                Map.ofEntries(
                        entry(
                                "Controller/Submit",
                                () -> bo.submit(urgent(), ByteString.EMPTY, Map.of())),
                        entry(
                                "Controller/SubmitTogether",
                                () ->
                                        bo.submitTogether(
                                                List.of(
                                                        new ControllerClient.Submission(
                                                                urgent(),
                                                                ByteString.EMPTY,
                                                                Map.of())))),
                        entry(
                                "Controller/StartStep",
                                () -> bo.startStep(script.job(), step(), Map.of())),
                        entry(
                                "Controller/Cancel",
                                () -> bo.cancel(job, OptionalInt.empty(), Signals.KILL)),
                        entry(
                                "Controller/Signal",
                                () ->
                                        bo.signal(
                                                job,
                                                OptionalInt.empty(),
                                                Signals.KILL,
                                                Input.Reach.EVERYTHING)),
                        entry("Controller/Edit", () -> bo.edit(job, JobEdit.hold(true))),
                        entry("Controller/Requeue", () -> bo.requeue(job, false)),
                        entry("Controller/Release", () -> bo.release(script.job(), new Exit(0, 0))),
                        entry("Controller/Free", () -> ana.free(script.job())),
                        entry(
                                "Controller/Drain",
                                () -> {
                                    bo.hosts().drain(List.of("a"), "", Optional.of("mine"));
                                    return true;
                                }),
                        entry("Streams/ReadOutput", () -> bo.streams().readOutput(script, "a", 0)),
                        entry(
                                "Streams/WriteInput",
                                () -> bo.streams().writeInput(script, "a", 0, ByteString.EMPTY)),
                        entry("Streams/Measure", () -> bo.streams().measure(script, "a")),
                        entry(
                                "Leases/Create",
                                () ->
                                        bo.leases()
                                                .create(
                                                        new LeaseSpec(
                                                                "closed",
                                                                lease.parts(),
                                                                lease.timing(),
                                                                false,
                                                                true,
                                                                Set.of(),
                                                                Map.of()))),
                        entry(
                                "Leases/CreateOn",
                                () ->
                                        bo.leases()
                                                .createOn(
                                                        new LeaseSpec(
                                                                "closed",
                                                                lease.parts(),
                                                                lease.timing(),
                                                                false,
                                                                true,
                                                                Set.of(),
                                                                Map.of()),
                                                        List.of("a"))),
                        entry(
                                "Leases/Renew",
                                () -> bo.leases().renew("anas", Duration.ofMinutes(1))),
                        entry("Leases/Release", () -> bo.leases().release("anas", false)),
                        entry(
                                "Policies/SetPolicy",
                                () ->
                                        bo.policy()
                                                .set(
                                                        new Input.SetPolicy(
                                                                List.of(), List.of(), List.of(),
                                                                List.of()))));

        attempts.forEach((method, attempt) -> assertThat(isDenied(attempt)).as(method).isTrue());
        Set<Access.Who> untried = Set.of(Access.Who.ANYONE, Access.Who.DAEMON);
        assertThat(methods())
                .filteredOn(
                        method ->
                                method.matches(".*\\.(Controller|Streams|Leases|Policies)/.*")
                                        && !untried.contains(
                                                Access.rule(method).orElseThrow().who()))
                .map(method -> method.substring("berth.v1.".length()))
                .containsExactlyInAnyOrderElementsOf(attempts.keySet());
        assertThat(ana.jobs(JobQuery.of(script.job(), true))).isEqualTo(before);

        assertThat(isDenied(() -> ana.leases().release("anas", true))).isTrue();
        assertThat(isDenied(() -> ana.cancel(job, OptionalInt.of(StepId.EPILOG), Signals.KILL)))
                .isTrue();
        assertThat(
                        isDenied(
                                () ->
                                        bo.streams()
                                                .readOutput(
                                                        new StepId(script.job() + 1, 0, 0),
                                                        "a",
                                                        0)))
                .isTrue();
        assertThat(ana.leases().renew("anas", Duration.ofMinutes(5)))
                .isInstanceOf(Reply.LeaseAccepted.class);
        assertThat(cy.leases().release("anas", true)).isInstanceOf(Reply.LeaseAccepted.class);
        assertThat(cy.cancel(job, OptionalInt.empty(), Signals.KILL)).isTrue();
        reportEnd(script, 1);
        assertThat(isDenied(() -> bo.requeue(job, false))).isTrue();
        assertThat(ana.requeue(job, false)).isEmpty();
    }

    @Test
    void anOwnerMayOnlyLowerALimitOrAPriority() {
        JobTarget job = new JobTarget.One(submit(ana, held(), "true").job());
        assertThat(
                        ana.edit(
                                job,
                                edit(
                                        Optional.of(Duration.ofMinutes(30)),
                                        Duration.ZERO,
                                        Optional.of(10))))
                .isEmpty();
        for (JobEdit raise :
                List.of(
                        edit(Optional.of(Duration.ofMinutes(31)), Duration.ZERO, Optional.empty()),
                        edit(Optional.empty(), Duration.ofMinutes(1), Optional.empty()),
                        edit(Optional.of(Duration.ZERO), Duration.ZERO, Optional.empty()),
                        edit(Optional.empty(), Duration.ZERO, Optional.of(9)))) {
            assertThat(isDenied(() -> ana.edit(job, raise))).as("%s", raise).isTrue();
            assertThat(cy.edit(job, raise)).isEmpty();
        }
    }

    @Test
    void anAdministratorsHoldOutlastsTheOwnerAndARestart() throws IOException {
        connectAgent();
        StepId script = submit(ana, secretJob(), "true");
        JobTarget job = new JobTarget.One(script.job());
        assertThat(cy.requeue(job, true)).isEmpty();
        assertThat(isDenied(() -> ana.requeue(job, false))).isTrue();
        reportEnd(script, 1);
        restart();
        signIn();
        assertThat(ana.edit(job, JobEdit.hold(true))).isEmpty();
        assertThat(isDenied(() -> ana.edit(job, JobEdit.hold(false)))).isTrue();
        assertThat(cy.edit(job, JobEdit.hold(false))).isEmpty();

        JobTarget other = new JobTarget.One(submit(ana, held(), "true").job());
        assertThat(cy.edit(other, JobEdit.hold(true), true)).isEmpty();
        assertThat(ana.edit(other, JobEdit.hold(false))).isEmpty();
    }

    @Test
    void othersSeeAJobButNotItsSecrets() {
        connectAgent();
        StepId script = submit(ana, secretJob(), "true");
        assertThat(ana.startStep(script.job(), step(), Map.of()))
                .isInstanceOf(ControllerClient.Admission.Accepted.class);
        assertThat(ana.leases().create(lease("anas", "-c1", LABELS)))
                .isInstanceOf(Reply.LeaseAccepted.class);
        Program program = ana.job(script.job()).orElseThrow().spec().program();

        for (ControllerClient reader : List.of(ana, bo, cy)) {
            for (Object seen :
                    List.of(
                            reader.jobs(JobQuery.of(script.job(), true)),
                            reader.awaitStart(script),
                            reader.leases().list(Optional.empty()))) {
                assertThat(seen.toString()).contains("public");
                assertThat(seen.toString().contains("secret")).isEqualTo(!reader.equals(bo));
            }
        }
        assertThat(bo.jobs(JobQuery.of(script.job(), true)).toString())
                .contains("job.sh")
                .doesNotContain(program.scriptHash(), program.environmentHash());
    }

    @Test
    void onlyAdministratorsSeeTheWebhook() throws IOException {
        try (FakeWebServer web = new FakeWebServer(204)) {
            cluster =
                    described(
                            """
                            hosts: [{name: a, sockets: 1, cores_per_socket: 1, threads_per_core: 1, memory: 1G}]
                            settings: {administrators: cy, webhook: '%s'}
                            """
                                    .formatted(web.address()));
            restart();
            signIn();
            assertThat(Setting.WEBHOOK.in(bo.settings())).isEmpty();
            assertThat(
                            Setting.WEBHOOK.in(
                                    bo.questions().assess(secretJob(), false).view().cluster()))
                    .isEmpty();
            assertThat(Setting.WEBHOOK.in(cy.settings())).isEqualTo(web.address());
        }
    }
}
