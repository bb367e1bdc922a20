package dev.berth.scheduler;

import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Answers a search for slots: several to choose from, or else why there is none and what would
 * work.
 */
final class SlotAdvice {
    private final Allocator allocator;
    private final SchedulerState state;
    private final Instant now;
    private final SlotSearch search;
    private final LeaseSpec spec;
    private final Optional<Duration> length;

    SlotAdvice(Allocator allocator, SchedulerState state, User user, LeaseSpec asked, Instant now) {
        this.allocator = allocator;
        this.state = state;
        this.now = now;
        search = new SlotSearch(allocator, state, user, asked, now);
        spec = search.spec();
        length = Optional.of(spec.timing().length());
    }

    SlotSearch.Result explain(int most) {
        ClusterView view = state.ledger().view();
        Optional<Reply.Refused> refusal = search.refusal().or(search::tooMany);
        if (refusal.isPresent()) {
            Optional<LeasePart> hopeless =
                    spec.parts().stream()
                            .filter(part -> allocator.isHopeless(view, part.request()))
                            .findFirst();
            return new SlotSearch.Result(
                    List.of(),
                    Optional.of(
                            hopeless.isPresent()
                                    ? assess(hopeless.get(), search.usable(), now)
                                    : Allocator.Assessment.barred(
                                            view,
                                            search.requests().getFirst(),
                                            Verdict.NEVER,
                                            refusal.get())),
                    Optional.empty());
        }
        List<Slot> slots = new ArrayList<>();
        ClusterView usable = search.usable();
        boolean bySite =
                view.cluster().hosts().stream().map(Host::site).distinct().count() > 1
                        && search.requests().stream()
                                .allMatch(
                                        request -> request.names(Names.Selector.SITES).size() != 1);
        Instant from = spec.timing().firstStart(now);
        while (slots.size() < most) {
            Optional<Slot> slot = search.search(usable, from, search.lastStart());
            if (slot.isEmpty()) {
                break;
            }
            slots.add(slot.get());
            from = slot.get().start();
            List<String> hosts = slot.get().whole().hostNames();
            Set<String> sites =
                    hosts.stream()
                            .map(host -> view.host(host).host().site())
                            .collect(Collectors.toSet());
            usable =
                    bySite
                            ? Masks.only(usable, host -> !sites.contains(host.site()), "offered")
                            : Masks.without(usable, hosts, "offered");
        }
        return slots.isEmpty()
                ? new SlotSearch.Result(
                        slots,
                        Optional.of(obstacle(from)),
                        search.search(
                                usable, search.lastStart().plusMillis(1), now.plus(Timing.HORIZON)))
                : new SlotSearch.Result(slots, Optional.empty(), Optional.empty());
    }

    private Allocator.Assessment obstacle(Instant start) {
        ClusterView free = search.calendar().during(search.usable(), start, length);
        for (LeasePart part : spec.parts()) {
            if (new PartsFitter(allocator, spec.parts()).alone(free, part).isEmpty()) {
                return assess(part, free, start);
            }
        }
        Reply.Refused why =
                search.fit(free)
                        .flatMap(
                                parts ->
                                        search.barrier(
                                                new Slot(
                                                        start,
                                                        start.plus(spec.timing().length()),
                                                        parts)))
                        .orElse(
                                new Reply.Refused(
                                        Refusal.NO_SLOT,
                                        "each part would fit alone, but not all of them together"));
        return Allocator.Assessment.barred(free, search.requests().getFirst(), Verdict.LATER, why);
    }

    /** Suggestions are kept only if a lease of them could be booked in the same window. */
    private Allocator.Assessment assess(LeasePart part, ClusterView free, Instant start) {
        ClusterView view = PartsFitter.forPart(free, part);
        Answer answer = allocator.placer().explain(view, part.request());
        Optional<Explanation> checked =
                answer.explanation()
                        .map(
                                given ->
                                        given.withSuggestions(
                                                given.suggestions().stream()
                                                        .flatMap(
                                                                suggestion -> {
                                                                    SlotSearch other =
                                                                            search.with(
                                                                                    spec
                                                                                            .parts()
                                                                                            .stream()
                                                                                            .map(
                                                                                                    each ->
                                                                                                            each
                                                                                                                            .equals(
                                                                                                                                    part)
                                                                                                                    ? new LeasePart(
                                                                                                                            part
                                                                                                                                    .name(),
                                                                                                                            suggestion
                                                                                                                                    .request(),
                                                                                                                            part
                                                                                                                                    .devices())
                                                                                                                    : each)
                                                                                            .toList());
                                                                    return other.refusal()
                                                                                    .isPresent()
                                                                            ? Stream.empty()
                                                                            : other.first().stream()
                                                                                    .map(
                                                                                            slot ->
                                                                                                    new Suggestion(
                                                                                                            suggestion
                                                                                                                    .request(),
                                                                                                            suggestion
                                                                                                                    .changes(),
                                                                                                            slot.start()
                                                                                                                            .isAfter(
                                                                                                                                    now)
                                                                                                                    ? Verdict
                                                                                                                            .LATER
                                                                                                                    : Verdict
                                                                                                                            .NOW));
                                                                })
                                                        .toList()));
        return new Allocator.Assessment(
                view,
                part.request(),
                Assessor.withExplanation(answer, checked),
                Assessor.holders(search.calendar(), answer, start, length));
    }
}
