package dev.berth.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.controller.notify.FakeMailServer;
import dev.berth.controller.notify.FakeWebServer;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** From a change in the controller to a post or a mail. */
final class NotificationTest extends ControllerRig {
    private static final String HOSTS =
            "hosts: [{name: a, sockets: 1, cores_per_socket: 1, memory: 8G}]\n";

    private FakeMailServer mail;

    NotificationTest() {
        super(described(HOSTS));
    }

    private void restartWith(String settings) throws Exception {
        cluster = described(HOSTS + "settings: {" + settings + "}");
        restart();
        connectAgent();
        nextOrder();
    }

    @BeforeEach
    void withMail() throws Exception {
        mail = new FakeMailServer(false);
        restartWith("mail_server: '" + mail.address() + "', mail_domain: lab.test");
    }

    @AfterEach
    void closeMail() throws IOException {
        mail.close();
    }

    private static JobSpec mailing(String types) {
        return job("train", "-c1", Map.of(JobSpec.Label.MAIL_TYPE, types));
    }

    /** Mail goes in order, so a last one from a lease shows that nothing else is coming. */
    private List<String> subjects() throws Exception {
        book(lease("last", "-c1", Map.of()));
        List<String> subjects = new ArrayList<>();
        do {
            subjects.add(mail.next().message().getSubject());
        } while (!subjects.getLast().equals("Berth lease last is booked"));
        return subjects.subList(0, subjects.size() - 1);
    }

    private void endRunningJob(int code) {
        now = now.plusSeconds(61);
        reportEnd(running(), code);
    }

    private StepId running() {
        return client.jobs(JobQuery.ACTIVE).jobs().stream()
                .filter(job -> job.state() != State.PENDING)
                .findFirst()
                .orElseThrow()
                .mainStep();
    }

    @Test
    void jobsMailWhatTheyChoseUnderSlurmsSubjects() throws Exception {
        List<String> choices = List.of("ALL", "END", "FAIL", "FAIL", "END,NONE", "", "begin");
        choices.forEach(types -> submit(mailing(types)));
        List.of(0, 3, 0, 3, 3, 3, 3).forEach(this::endRunningJob);
        assertThat(subjects())
                .containsExactly(
                        "Slurm Job_id=1 Name=train Began, Queued time 00:00:00",
                        "Slurm Job_id=1 Name=train Ended, Run time 00:01:01, COMPLETED, ExitCode 0",
                        "Slurm Job_id=2 Name=train Ended, Run time 00:01:01, FAILED, ExitCode 3",
                        "Slurm Job_id=4 Name=train Failed, Run time 00:01:01, FAILED, ExitCode 3",
                        "Slurm Job_id=7 Name=train Began, Queued time 00:06:06");
    }

    @Test
    void aRequeueAndATimeLimitAreMailed() throws Exception {
        StepId step =
                submit(
                        mailing("REQUEUE,TIME_LIMIT,FAIL")
                                .withTimeLimit(Optional.of(Duration.ofMinutes(2))));
        client.requeue(new JobTarget.One(step.job()), false);
        endRunningJob(0);
        now = now.plusSeconds(120);
        settle();
        endRunningJob(0);
        assertThat(subjects())
                .containsExactly(
                        "Slurm Job_id=1 Name=train Requeued",
                        "Slurm Job_id=1 Name=train Reached time limit, Run time 00:03:01",
                        "Slurm Job_id=1 Name=train Failed, Run time 00:03:01, TIMEOUT, ExitCode 0");
    }

    @Test
    void anArrayMailsOnceEvenAcrossARestartUnlessItAsksForEachTask() throws Exception {
        submit(mailing("ALL").withArray(Optional.of(new JobArray(Indices.range(1, 3, 1), 0))));
        assertThat(mail.next().message().getSubject())
                .isEqualTo("Slurm Array Summary Job_id=1_* (1) Name=train Began");
        endRunningJob(2);
        StepId second = running();
        restart();
        connectAgent(second);
        List.of(0, 0).forEach(this::endRunningJob);
        submit(
                mailing("END,ARRAY_TASKS")
                        .withArray(Optional.of(new JobArray(Indices.range(0, 1, 1), 0))));
        List.of(0, 0).forEach(this::endRunningJob);
        assertThat(subjects())
                .containsExactly(
                        "Slurm Array Summary Job_id=1_* (1) Name=train Failed, Mixed, ExitCode"
                                + " [0-2]",
                        "Slurm Array Task Job_id=4_0 (5) Name=train Ended, Run time 00:01:01,"
                                + " COMPLETED, ExitCode 0",
                        "Slurm Array Task Job_id=4_1 (4) Name=train Ended, Run time 00:01:01,"
                                + " COMPLETED, ExitCode 0");
    }

    @Test
    void aLeasesOwnerHearsOfEverythingUnlessTheyDecline() throws Exception {
        book(lease("quiet", "-c1", Map.of(JobSpec.Label.MAIL_TYPE, "NONE")));
        book(lease("mine", "-c1", Map.of()));
        client.leases().release("quiet", false);
        client.leases().release("mine", false);

        FakeMailServer.Letter booked = mail.next();
        assertThat(booked.recipients()).containsExactly("<owner@lab.test>");
        assertThat(booked.message().getHeader("From")).containsExactly("berth@lab.test");
        assertThat(booked.message().getContent())
                .asString()
                .containsSubsequence("Lease: mine", "Hosts: a", "End: 2030-01-01T01:00:00Z");
        assertThat(subjects())
                .containsExactly("Berth lease mine has started", "Berth lease mine has ended");
    }

    @Test
    void usersTextStaysTextAndABadAddressIsSkipped() throws Exception {
        submit(
                job(
                        "é\r\nBcc: eve@lab.test =?x",
                        "-c1",
                        Map.of(
                                JobSpec.Label.MAIL_TYPE,
                                "BEGIN",
                                JobSpec.Label.MAIL_USER,
                                "bob@lab.test>\r\nRCPT TO:<eve@lab.test, ann")));
        FakeMailServer.Letter letter = mail.next();
        assertThat(letter.recipients()).containsExactly("<ann@lab.test>");
        assertThat(letter.message().getHeader("Bcc")).isNull();
        assertThat(letter.message().getSubject())
                .contains("Name=é\\x0d\\nBcc: eve@lab.test = ?x Began");
    }

    @Test
    void theWebhookGetsEachCommittedEvent() throws Exception {
        try (FakeWebServer web = new FakeWebServer(204)) {
            restartWith("webhook: '" + web.address() + "'");
            submit(job("a \"name\"", "-c1", Map.of()));
            endRunningJob(3);
            book(lease("mine", "-c1", Map.of()));

            FakeWebServer.Post started = web.next();
            assertThat(started.headers().getFirst("Content-Type")).isEqualTo("application/json");
            assertThat(started.body()).contains("\"event\":\"job.started\"");
            assertThat(web.next().body())
                    .endsWith(
                            """
                            "event":"job.ended","time":"2030-01-01T00:01:01Z","text":"job 1 has ended: FAILED",\
                            "job":{"id":1,"name":"a \\"name\\"","user":"owner","state":"failed","attempt":0,\
                            "hosts":[{"name":"a"}],"started":"2030-01-01T00:00:00Z","ended":"2030-01-01T00:01:01Z",\
                            "exit_code":3,"signal":0}}\
                            """);
            assertThat(web.next().body())
                    .endsWith(
                            """
                            "event":"lease.booked","time":"2030-01-01T00:01:01Z","text":"lease mine is booked",\
                            "lease":{"id":1,"name":"mine","user":"owner","state":"booked","hosts":[{"name":"a"}],\
                            "start":"2030-01-01T00:01:01Z","end":"2030-01-01T01:01:01Z"}}\
                            """);
        }
    }

    @Test
    void aStalledWebhookHoldsUpNeitherJobsNorMail() throws Exception {
        try (FakeWebServer web = new FakeWebServer(FakeWebServer.STALL, 200)) {
            restartWith("webhook: '" + web.address() + "', mail_server: '" + mail.address() + "'");
            submit(mailing("END"));
            web.next();
            submit(mailing("END"));
            List.of(0, 0).forEach(this::endRunningJob);
            assertThat(subjects()).hasSize(2);
            assertThat(client.jobs(JobQuery.ACTIVE).jobs()).isEmpty();
        }
    }
}
