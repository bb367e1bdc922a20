package dev.berth.controller.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;

import dev.berth.placement.request.Request;
import dev.berth.scheduler.Notice;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** What becomes of a message when its receiver misbehaves. */
final class DeliveryTest {
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration SHORT = Duration.ofMillis(50);
    private static final Patience PATIENCE =
            new Patience(3, LONG, List.of(Duration.ZERO, Duration.ZERO), LONG);
    private static final Notice NOTICE =
            new Notice.OfJob(
                    Notice.Kind.JOB_REQUEUED,
                    Job.submitted(
                            1,
                            new User(1, 1, "one"),
                            JobSpec.asking(Request.EMPTY, Optional.empty(), Map.of()),
                            Instant.EPOCH),
                    false);

    @TempDir Path folder;

    private static long droppedOf(Outbox.Delivery delivery) {
        Outbox outbox = new Outbox("receiver", PATIENCE);
        outbox.add(NOTICE, delivery);
        outbox.close();
        return outbox.dropped();
    }

    @ParameterizedTest
    @CsvSource({"204, 1, 0", "503, 2, 0", "429, 2, 0", "404, 1, 1", "307, 1, 1"})
    void aPostIsTriedAgainOnlyIfThatMayHelpAndIsNeverRedirected(int status, int posts, int dropped)
            throws Exception {
        try (FakeWebServer server = new FakeWebServer(status, 200)) {
            Webhook webhook = new Webhook(server.address(), "", LONG);
            assertThat(droppedOf(() -> webhook.post("{}"))).isEqualTo(dropped);
            assertThat(server.unread()).isEqualTo(posts);
        }
    }

    @ParameterizedTest
    @CsvSource({"ann, 1, 0", "nobody, 1, 1", "busy, 3, 1"})
    void aMailIsTriedAFewTimesUnlessItIsRefusedForGood(String user, int tries, int dropped)
            throws Exception {
        try (FakeMailServer server = new FakeMailServer(false)) {
            MailServer relay = new MailServer(server.address(), "berth@lab.test", LONG);
            assertThat(droppedOf(() -> relay.send(user + "@lab.test", "subject", "text")))
                    .isEqualTo(dropped);
            assertThat(server.commands).filteredOn(line -> line.startsWith("RCPT")).hasSize(tries);
        }
    }

    @Test
    void stalledReceiversTimeOut() throws Exception {
        try (FakeWebServer web = new FakeWebServer(FakeWebServer.STALL);
                FakeMailServer mail = new FakeMailServer(true)) {
            assertThatThrownBy(() -> new Webhook(web.address(), "", SHORT).post("{}"))
                    .isInstanceOf(HttpTimeoutException.class);
            assertThatThrownBy(
                            () ->
                                    new MailServer(mail.address(), "berth@lab.test", SHORT)
                                            .send("ann@lab.test", "subject", "text"))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void whatDoesNotFitBehindAStalledDeliveryIsCountedAndTheRestGoesInOrder() {
        CountDownLatch stall = new CountDownLatch(1);
        List<Integer> delivered = new CopyOnWriteArrayList<>();
        Outbox outbox = new Outbox("receiver", PATIENCE);
        outbox.add(NOTICE, stall::await);
        IntStream.range(0, 10).forEach(number -> outbox.add(NOTICE, () -> delivered.add(number)));
        stall.countDown();
        outbox.close();
        assertThat(delivered).containsExactly(0, 1, 2);
        assertThat(outbox.dropped()).isEqualTo(7);
    }

    @Test
    void anOfferOfEncryptionIsTakenAndNothingGoesInTheClearIfItFails() throws Exception {
        try (FakeMailServer server = new FakeMailServer(false)) {
            MailServer relay =
                    new MailServer(
                            HostAndPort.fromString(server.address()), "berth@lab.test", LONG, true);
            assertThatThrownBy(() -> relay.send("ann@lab.test", "subject", "text"))
                    .isInstanceOf(IOException.class);
            assertThat(server.commands)
                    .contains("STARTTLS")
                    .noneMatch(line -> line.startsWith("MAIL"));
        }
    }

    @Test
    void aPostIsSignedOrNotSent() throws Exception {
        Path secret = folder.resolve("secret");
        try (FakeWebServer server = new FakeWebServer(200)) {
            Webhook webhook = new Webhook(server.address(), secret.toString(), LONG);
            assertThat(droppedOf(() -> webhook.post("{}"))).isOne();
            assertThat(server.unread()).isZero();

            // The second case of RFC 4231.
            Files.writeString(secret, "Jefe\r\n");
            webhook.post("what do ya want for nothing?");
            assertThat(server.next().headers().getFirst("Berth-Signature"))
                    .isEqualTo(
                            "sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        }
    }
}
