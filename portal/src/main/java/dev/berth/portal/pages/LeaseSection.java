package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.HostPlacement;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.LeaseClient;
import dev.berth.protocol.LeasePage;
import dev.berth.protocol.wire.PageLeasesCall;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.lease.Lease;

import io.javalin.http.HttpStatus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The list of leases, and a lease's page with its renewal and release. */
public final class LeaseSection implements Section {
    private static final int ROWS = 50;
    private static final int LAST_PAGE = 1_000_000;
    private static final int MOST_HOSTS = 64;
    private static final Duration LATELY = Duration.ofDays(7);
    private static final Map<String, Notice> NOTICES =
            Map.of(
                    "booked", new Notice("good", "Booked, as it was shown."),
                    "changed",
                            new Notice(
                                    "wait",
                                    "Booked at the time that was shown, but the hardware is not"
                                            + " quite what was shown, since the calendar changed"
                                            + " meanwhile. Check it below."),
                    "joined",
                            new Notice(
                                    "good",
                                    "It has a place in line, and is booked as soon as there is"
                                            + " room."),
                    "freed",
                            new Notice(
                                    "good",
                                    "Room was made meanwhile, so it is booked and need not wait."),
                    "renewed", new Notice("good", "Its end has been moved."),
                    "released", new Notice("good", "Released."));

    /** What became of a change. */
    public record Notice(String tone, String text) {}

    /** What a lease has on one host. */
    public record Holding(String host, String site, String gets) {}

    /** One lease. {@code jobs} are the first of {@code jobCount}. */
    public record One(
            LeaseFacts facts,
            List<Holding> holdings,
            int moreHosts,
            List<Long> jobs,
            int jobCount,
            Optional<Notice> notice) {}

    /** A page of the list, from 1. */
    public record Many(List<LeaseFacts> rows, int matching, int page) {
        public boolean hasMore() {
            return page * ROWS < matching;
        }
    }

    static String path(String name) {
        return "/leases/" + Visitor.encode(name);
    }

    @Override
    public void addTo(Routes routes) {
        routes.get("/leases", LeaseSection::list);
        routes.get(
                "/leases/{name}",
                visitor -> show(visitor, Optional.ofNullable(NOTICES.get(visitor.field("done")))));
        routes.post("/leases/{name}", LeaseSection::change);
    }

    private static void list(Visitor visitor) {
        int page = visitor.number("page", 1, 1, LAST_PAGE);
        PageLeasesCall.Builder question =
                PageLeasesCall.newBuilder()
                        .setOnlyAdmitting(!visitor.field("mine").isEmpty())
                        .setSkipped((page - 1) * ROWS)
                        .setMost(ROWS);
        if (!visitor.field("ended").isEmpty()) {
            question.setEndedSince(Instant.now().minus(LATELY).toEpochMilli());
        }
        LeasePage found = visitor.controller().leases().page(question.build());
        visitor.show(
                "calendar/leases.jte",
                new Many(
                        found.leases().stream().map(lease -> facts(visitor, found, lease)).toList(),
                        found.matching(),
                        page));
    }

    private static LeaseFacts facts(Visitor visitor, LeasePage page, Lease lease) {
        return new LeaseFacts(
                lease, page.placesInLine().getOrDefault(lease.id(), 0), visitor.zone());
    }

    /** The newest of that name. The whole history is read only if it has to be. */
    private static LeasePage find(Visitor visitor) {
        String name = visitor.http().pathParam("name");
        return Stream.of(Instant.now().minus(Duration.ofHours(1)), Instant.EPOCH)
                .map(
                        since ->
                                visitor.controller()
                                        .leases()
                                        .page(
                                                PageLeasesCall.newBuilder()
                                                        .setName(name)
                                                        .setEndedSince(since.toEpochMilli())
                                                        .setMost(1)
                                                        .build()))
                .filter(page -> !page.leases().isEmpty())
                .findFirst()
                .orElseThrow(() -> Problem.notFound("there is no lease " + Texts.shorten(name)));
    }

    private static void show(Visitor visitor, Optional<Notice> notice) {
        LeasePage found = find(visitor);
        Lease lease = found.leases().getFirst();
        LeaseText text =
                new LeaseText(visitor.controller().hostsOf(lease.slot().stream()), visitor.zone());
        List<HostPlacement> hosts =
                lease.slot().map(slot -> slot.whole().hosts()).orElse(List.of());
        visitor.show(
                "calendar/lease.jte",
                new One(
                        facts(visitor, found, lease),
                        hosts.stream()
                                .limit(MOST_HOSTS)
                                .map(
                                        part ->
                                                new Holding(
                                                        part.host(),
                                                        text.site(part),
                                                        text.gets(part)))
                                .toList(),
                        Math.max(0, hosts.size() - MOST_HOSTS),
                        found.jobs(),
                        found.jobCount(),
                        notice));
    }

    private static void change(Visitor visitor) {
        Lease lease = find(visitor).leases().getFirst();
        boolean releases = visitor.field("action").equals("release");
        String why;
        try {
            if (!visitor.field("id").equals(Long.toString(lease.id()))) {
                throw new BadInputException(
                        "the lease that you were looking at has ended, and this one has its name"
                                + " now");
            }
            LeaseClient leases = visitor.controller().leases();
            Reply reply =
                    releases
                            ? leases.release(lease.name(), false)
                            : leases.renew(lease.name(), length(visitor, lease));
            if (!(reply instanceof Reply.Refused refused)) {
                visitor.goTo(path(lease.name()) + "?done=" + (releases ? "released" : "renewed"));
                return;
            }
            why = refused.detail() + advice(refused, lease);
            visitor.http()
                    .status(
                            refused.reason() == Refusal.ACCESS
                                    ? HttpStatus.FORBIDDEN
                                    : HttpStatus.CONFLICT);
        } catch (BadInputException failure) {
            why = failure.getMessage() + ".";
            visitor.http().status(HttpStatus.BAD_REQUEST);
        }
        show(visitor, Optional.of(new Notice("bad", "It stays as it is: " + why)));
    }

    private static String advice(Reply.Refused refused, Lease lease) {
        if (refused.reason() == Refusal.ACCESS) {
            return ". Ask " + lease.owner().name() + " or an administrator.";
        }
        return refused.reason() == Refusal.NO_SLOT
                ? ". Try an earlier end, or find another slot in the calendar."
                : ".";
    }

    private static Duration length(Visitor visitor, Lease lease) {
        String time = visitor.field("time");
        String until = visitor.field("until");
        if (time.isEmpty() == until.isEmpty()) {
            throw new BadInputException("give either a length, such as +2h, or an end");
        }
        return until.isEmpty()
                ? LeaseQuestions.renewedFor(lease, time)
                : LeaseQuestions.renewedUntil(lease, until, Instant.now(), visitor.zone());
    }
}
