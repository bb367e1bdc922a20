package dev.berth.portal.pages;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Moments;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.Agenda;
import dev.berth.protocol.ControllerException;
import dev.berth.protocol.LeaseClient;
import dev.berth.protocol.wire.ShowAgendaCall;
import dev.berth.scheduler.Refusal;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import io.javalin.http.HttpStatus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The timeline, the search for a slot, and its booking. */
public final class CalendarSection implements Section {
    private static final Duration LONGEST_IN_A_DAY = Duration.ofHours(20);
    private static final int LAST_PAGE = 1_000_000;

    @Override
    public void addTo(Routes routes) {
        routes.get("/calendar", visitor -> show(visitor, ""));
        routes.post("/calendar", CalendarSection::book);
    }

    private static void show(Visitor visitor, String refusal) {
        SlotForm form = new SlotForm(visitor);
        Optional<SlotOffers> offers = Optional.empty();
        String fault = "";
        try {
            offers = form.isAsked() ? Optional.of(SlotOffers.find(visitor, form)) : offers;
        } catch (BadInputException | ControllerException failure) {
            fault = Problem.of(failure).detail();
        }
        List<Slot> slots = offers.map(SlotOffers::slots).orElse(List.of());
        TimeAxis axis = axis(visitor, slots);
        int page = visitor.number("page", 1, 1, LAST_PAGE);
        Agenda agenda =
                visitor.controller()
                        .leases()
                        .agenda(
                                ShowAgendaCall.newBuilder()
                                        .setFrom(axis.start().toEpochMilli())
                                        .setTo(axis.end().toEpochMilli())
                                        .setSite(visitor.field("site"))
                                        .setHostNamePart(visitor.field("host"))
                                        .setModel(visitor.field("model"))
                                        .addAllFirstHosts(
                                                slots.stream()
                                                        .flatMap(
                                                                slot ->
                                                                        slot
                                                                                .whole()
                                                                                .hostNames()
                                                                                .stream())
                                                        .toList())
                                        .setSkipped((page - 1) * CalendarPage.HOSTS)
                                        .setMost(CalendarPage.HOSTS)
                                        .build());
        Instant now = Instant.now();
        visitor.show(
                "calendar/page.jte",
                new CalendarPage(
                        offers,
                        fault,
                        refusal,
                        agenda,
                        axis,
                        DeviceTimeline.of(agenda, slots, visitor.field("model"), axis, now),
                        page,
                        now));
    }

    /** Unless the address says otherwise, it shows the first slot, or else now. */
    private static TimeAxis axis(Visitor visitor, List<Slot> slots) {
        String word = visitor.field("span");
        TimeAxis.Span span =
                word.isEmpty()
                        ? !slots.isEmpty()
                                        && slots.getFirst().length().compareTo(LONGEST_IN_A_DAY) > 0
                                ? TimeAxis.Span.WEEK
                                : TimeAxis.Span.DAY
                        : Stream.of(TimeAxis.Span.values())
                                .filter(each -> each.word().equals(word))
                                .findFirst()
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        "span must be hours, day or week"));
        Instant now = Instant.now();
        String from = visitor.field("from");
        if (from.isEmpty() || from.equals("now")) {
            return TimeAxis.around(
                    from.isEmpty() && !slots.isEmpty() ? slots.getFirst().start() : now,
                    visitor.zone(),
                    span);
        }
        Instant start = Moments.parse(from, now, visitor.zone());
        if (Duration.between(now, start).abs().compareTo(Timing.HORIZON) > 0) {
            throw new BadInputException("the calendar goes three years from now");
        }
        return new TimeAxis(start.atZone(visitor.zone()), span);
    }

    private static void book(Visitor visitor) {
        String refusal;
        try {
            String name = visitor.field("name");
            if (name.isEmpty()) {
                throw new BadInputException("give the lease a name");
            }
            LeaseSpec spec = new SlotForm(visitor).spec(name, Instant.now());
            Optional<SlotChoice> choice =
                    Optional.of(visitor.field("slot"))
                            .filter(text -> !text.equals("wait"))
                            .map(SlotChoice::parse);
            LeaseClient leases = visitor.controller().leases();
            Reply reply =
                    choice.map(chosen -> leases.createOn(chosen.pin(spec), chosen.hosts()))
                            .orElseGet(
                                    () ->
                                            leases.create(
                                                    new LeaseSpec(
                                                            name,
                                                            spec.parts(),
                                                            spec.timing(),
                                                            true,
                                                            false,
                                                            spec.users(),
                                                            spec.labels())));
            if (reply instanceof Reply.LeaseAccepted(Lease lease)) {
                visitor.goTo(
                        LeaseSection.path(name)
                                + "?done="
                                + choice.map(
                                                chosen ->
                                                        chosen.isMetBy(lease.slot().orElseThrow())
                                                                ? "booked"
                                                                : "changed")
                                        .orElse(lease.slot().isPresent() ? "freed" : "joined"));
                return;
            }
            refusal = advice((Reply.Refused) reply);
            visitor.http().status(HttpStatus.CONFLICT);
        } catch (BadInputException | ControllerException failure) {
            Problem problem = Problem.of(failure);
            if (problem.status().isServerError()) {
                // The booking may have been made all the same.
                throw problem;
            }
            refusal = problem.detail() + ".";
            visitor.http().status(problem.status());
        }
        show(visitor, "Nothing was booked: " + refusal);
    }

    private static String advice(Reply.Refused refused) {
        if (refused.reason() == Refusal.NO_SLOT) {
            return "that slot has just been taken. Choose again from what is free now.";
        }
        return refused.detail()
                + (refused.reason() == Refusal.NAME_IN_USE ? ". Choose another name." : ".");
    }
}
