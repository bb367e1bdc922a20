package dev.berth.portal.pages;

import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.HostPlacement;
import dev.berth.portal.web.Visitor;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answer to a search for slots.
 *
 * @param why empty unless nothing was found in the time that was asked for; the one offer is then
 *     the first after it
 * @param waiting what a place in line would be for; empty if it would be of no use
 */
public record SlotOffers(
        String command,
        List<Slot> slots,
        List<Offer> offers,
        String headline,
        String why,
        List<Advice> advice,
        String waiting) {
    private static final int MOST_HOSTS = 8;

    /** A slot in words, with the value of its button and the address that shows it. */
    public record Offer(
            int number, String times, List<String> hardware, String choice, String link) {}

    /** Other hardware that would work. The link is empty if it is for one part of several. */
    public record Advice(String flags, String verdict, String link) {}

    static SlotOffers find(Visitor visitor, SlotForm form) {
        Instant asked = Instant.now();
        LeaseSpec spec = form.spec("", asked);
        SlotSearch.Result result =
                visitor.controller()
                        .leases()
                        .slots(LeaseQuestions.search(spec, asked), LeaseQuestions.SLOTS);
        Instant now = Instant.now();
        List<Slot> slots = Stream.concat(result.slots().stream(), result.later().stream()).toList();
        LeaseText text =
                new LeaseText(visitor.controller().hostsOf(slots.stream()), visitor.zone());
        List<Offer> offers = new ArrayList<>();
        for (Slot slot : slots) {
            offers.add(
                    new Offer(
                            offers.size() + 1,
                            (slot.start().isAfter(now)
                                            ? TimeAxis.moment(slot.start(), visitor.zone())
                                            : "Now")
                                    + " to "
                                    + TimeAxis.moment(slot.end(), visitor.zone()),
                            hardware(text, slot),
                            SlotChoice.of(slot, now).text(),
                            visitor.withField(
                                            "from",
                                            TimeAxis.around(
                                                            slot.start(),
                                                            visitor.zone(),
                                                            TimeAxis.Span.DAY)
                                                    .start()
                                                    .toString())
                                    + "#timeline"));
        }
        Verdict verdict = LeaseQuestions.verdict(result, now);
        Timing timing = spec.timing();
        boolean isLate =
                result.slots().isEmpty()
                        ? verdict == Verdict.LATER
                        : timing.latestEnd().isEmpty()
                                && slots.getFirst().start().isAfter(timing.firstStart(now));
        return new SlotOffers(
                "berth when " + ShellWords.join(form.words()),
                slots,
                offers,
                headline(result, verdict, isLate),
                result.obstacle()
                        .map(
                                obstacle ->
                                        text.part(spec, obstacle)
                                                + new AnswerText(
                                                                obstacle,
                                                                List.of(),
                                                                visitor.zone(),
                                                                Optional.empty())
                                                        .why())
                        .orElse(""),
                result.obstacle().flatMap(obstacle -> obstacle.answer().explanation()).stream()
                        .flatMap(explanation -> explanation.suggestions().stream())
                        .map(suggestion -> advice(suggestion, spec, form))
                        .toList(),
                isLate
                        ? timing.lastStart()
                                .map(
                                        last ->
                                                "It is booked if room is made for it to start by "
                                                        + TimeAxis.moment(last, visitor.zone())
                                                        + ".")
                                .orElse("It starts as soon as its hardware is free.")
                        : "");
    }

    private static String headline(SlotSearch.Result result, Verdict verdict, boolean isLate) {
        if (!result.slots().isEmpty()) {
            return isLate
                    ? "The first slot is later than you asked"
                    : result.slots().size() == 1 ? "The earliest slot" : "The earliest slots";
        }
        return switch (verdict) {
            case NOW, LATER -> "No slot in that time";
            case NEVER, INVALID -> "This cannot be booked";
            case UNKNOWN -> "No slot was found";
        };
    }

    private static Advice advice(Suggestion suggestion, LeaseSpec spec, SlotForm form) {
        String flags = RequestFlags.print(suggestion);
        return new Advice(
                flags,
                AnswerText.word(suggestion.verdict()),
                spec.parts().size() == 1 && spec.parts().getFirst().devices().isEmpty()
                        ? form.with(flags)
                        : "");
    }

    private static List<String> hardware(LeaseText text, Slot slot) {
        List<HostPlacement> hosts = slot.whole().hosts();
        return Stream.concat(
                        hosts.stream()
                                .limit(MOST_HOSTS)
                                .map(
                                        part ->
                                                part.host()
                                                        + (text.site(part).isEmpty()
                                                                ? ""
                                                                : " at " + text.site(part))
                                                        + ": "
                                                        + text.gets(part)),
                        hosts.size() > MOST_HOSTS
                                ? Stream.of("and " + (hosts.size() - MOST_HOSTS) + " more hosts")
                                : Stream.empty())
                .toList();
    }
}
