package dev.berth.scheduler.ledger;

import static dev.berth.scheduler.ledger.Claims.NOW;
import static dev.berth.scheduler.ledger.Claims.at;
import static dev.berth.scheduler.ledger.Claims.claim;
import static dev.berth.scheduler.ledger.Claims.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class CalendarTest {
    private static final int GPUS = 3;

    private static Ledger ledger(int hosts) {
        return Ledger.on(
                ClusterView.empty(
                        Cluster.of(
                                IntStream.range(0, hosts)
                                        .mapToObj(number -> host("h" + number, "T4", "T4", "T4"))
                                        .toList())));
    }

    /** Each card has a held claim or none, and then bookings with gaps between them. */
    private static Ledger busy(int hosts, Random random) {
        Ledger ledger = ledger(hosts);
        long id = 0;
        for (int card = 0; card < hosts * GPUS; card++) {
            String host = "h" + card / GPUS;
            String gpu = "gpu" + card % GPUS;
            int end = 10 * random.nextInt(4);
            ledger =
                    end == 0
                            ? ledger
                            : ledger.plus(claim(new Holder.OfJob(++id), host, -5, end, gpu));
            for (int bookings = random.nextInt(hosts > 9 && card % 9 > 0 ? 1 : 4);
                    bookings > 0;
                    bookings--) {
                int start = end + 5 * random.nextInt(5);
                end = start + 5 + 5 * random.nextInt(4);
                ledger = ledger.book(claim(new Holder.OfPlan(++id), host, start, end, gpu));
            }
        }
        return ledger;
    }

    private static List<String> hostsWithRoom(
            Ledger ledger, Instant start, Duration length, int gpus) {
        return ledger.view().hosts().stream()
                .map(HostView::name)
                .filter(
                        host ->
                                GPUS - gpus
                                        >= ledger.claimsOn(host).stream()
                                                .filter(
                                                        claim ->
                                                                claim.end()
                                                                                .orElseThrow()
                                                                                .isAfter(start)
                                                                        && claim.start()
                                                                                .isBefore(
                                                                                        start.plus(
                                                                                                        length)
                                                                                                .plus(
                                                                                                        Claim
                                                                                                                .CLEARING)))
                                                .map(
                                                        claim ->
                                                                claim.placement()
                                                                        .hosts()
                                                                        .getFirst()
                                                                        .resources()
                                                                        .devices())
                                                .distinct()
                                                .count())
                .toList();
    }

    @Test
    void theSweepFindsTheOpeningThatTryingEveryEndFinds() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            // So many that their releases are taken in one go.
            int hosts = seed % 10 == 0 ? 150 : 1 + random.nextInt(6);
            Ledger ledger = busy(hosts, random);
            int gpus = 1 + random.nextInt(GPUS);
            int wanted = 1 + random.nextInt(hosts);
            Duration length =
                    Duration.ofMinutes(5 + 5L * random.nextInt(4))
                            .minus(Claim.CLEARING.multipliedBy(random.nextInt(2)));
            Instant expected =
                    Stream.concat(
                                    Stream.of(NOW),
                                    ledger.claimsByEnd().stream()
                                            .map(claim -> claim.end().orElseThrow()))
                            .distinct()
                            .filter(
                                    start ->
                                            hostsWithRoom(ledger, start, length, gpus).size()
                                                    >= wanted)
                            .findFirst()
                            .orElseThrow();

            Calendar calendar = Calendar.forLeases(ledger, NOW);
            Floor floor =
                    new Floor(
                            ledger.view().cluster(),
                            List.of(Request.of(Devices.gpus(Devices.Scope.HOST, gpus))));
            Optional<Calendar.Opening<List<String>>> found =
                    calendar.earliest(
                            calendar.releases(ledger.view()),
                            NOW,
                            at(1000),
                            Optional.of(length),
                            floor,
                            view ->
                                    Optional.of(
                                                    view.hosts().stream()
                                                            .filter(
                                                                    host ->
                                                                            GPUS
                                                                                            - host.taken()
                                                                                                    .devices()
                                                                                                    .size()
                                                                                    >= gpus)
                                                            .map(HostView::name)
                                                            .toList())
                                            .filter(names -> names.size() >= wanted));

            assertThat(found)
                    .as("seed %d", seed)
                    .contains(
                            new Calendar.Opening<>(
                                    expected, hostsWithRoom(ledger, expected, length, gpus)));
        }
    }

    @Test
    void aBookingIsInTheWayOnlyOfWhatRunsIntoIt() {
        Claim booking = claim(new Holder.OfLease("demo"), "h0", 30, 60, "gpu0");
        Calendar calendar = Calendar.forJobs(ledger(1).book(booking), NOW);
        Optional<Duration> brief = Optional.of(Duration.ofMinutes(29));
        Optional<Duration> tooLong = Optional.of(Duration.ofMinutes(30));

        assertThat(calendar.isClearOfBookings(booking.placement(), brief)).isTrue();
        assertThat(calendar.isClearOfBookings(booking.placement(), tooLong)).isFalse();
        assertThat(calendar.claimsOn(List.of("h0"), NOW, brief)).isEmpty();
        assertThat(calendar.claimsOn(List.of("h0"), NOW, tooLong)).containsExactly(booking);
    }

    @Test
    void aHeldClaimIsOverdueFromItsEnd() {
        Claim job = claim(new Holder.OfJob(1), "h0", 0, 10, "gpu0");
        Ledger ledger = ledger(1).plus(job);

        assertThat(
                        Calendar.forLeases(ledger, at(9))
                                .claimsOn(List.of("h0"), at(20), Optional.empty()))
                .isEmpty();
        assertThat(
                        Calendar.forLeases(ledger, at(10))
                                .claimsOn(List.of("h0"), at(20), Optional.empty()))
                .containsExactly(job);
    }
}
