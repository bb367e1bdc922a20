package dev.berth.portal.api;

import dev.berth.formats.BadInputException;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.lease.LeaseJson;
import dev.berth.formats.lease.LeaseQuestions;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.placement.answer.Verdict;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.wire.PageLeasesCall;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SlotSearch;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;

import io.javalin.http.HttpStatus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Leases, and the search for a slot. */
final class LeaseCalls {
    private LeaseCalls() {}

    static void list(Call call) {
        long after = call.afterId();
        int limit = call.limit();
        List<Lease> all = call.controller().leases().list(call.endedSince()).leases();
        List<Lease> rest = all.stream().filter(lease -> lease.id() > after).toList();
        List<Lease> page = rest.stream().limit(limit).toList();
        LeaseJson leases = json(call, page.stream().flatMap(lease -> lease.slot().stream()));
        call.page(
                "leases",
                page,
                (json, lease) -> leases.write(json, lease, all),
                rest.size() > limit
                        ? Optional.of(Long.toString(page.getLast().id()))
                        : Optional.empty());
    }

    private static LeaseJson json(Call call, Stream<Slot> slots) {
        return new LeaseJson(call.controller().hostsOf(slots), call.zone());
    }

    static void show(Call call) {
        Lease lease = named(call);
        List<Job> jobs =
                lease.phase() == Lease.Phase.ENDED
                        ? List.of()
                        : call.controller().jobs(JobQuery.ACTIVE).jobs().stream()
                                .filter(job -> job.spec().lease().equals(lease.name()))
                                .toList();
        call.answer(
                json(call, lease.slot().stream()).lease(lease, line(call, lease), "jobs", jobs));
    }

    /** The newest of the name in the path. */
    private static Lease named(Call call) {
        String name = call.inPath("name");
        return call
                .controller()
                .leases()
                .page(PageLeasesCall.newBuilder().setName(name).setEndedSince(0).setMost(1).build())
                .leases()
                .stream()
                .findFirst()
                .orElseThrow(() -> Problem.notFound("there is no lease " + Texts.quote(name)));
    }

    private static List<Lease> line(Call call, Lease lease) {
        return lease.phase() == Lease.Phase.WAITING
                ? call.controller().leases().current()
                : List.of();
    }

    private static String one(Call call, Lease lease) {
        return json(call, lease.slot().stream()).lease(lease, line(call, lease));
    }

    private static String changed(Call call, Reply reply) {
        if (reply instanceof Reply.Refused refusal) {
            throw Refusals.of(refusal);
        }
        return one(call, ((Reply.LeaseAccepted) reply).lease());
    }

    private static LeaseSpec spec(Call call, String name, Fields body) {
        List<String> words = Call.words(body.required("flags", "\"--gpus=1 --time=6h\""));
        return LeaseQuestions.spec(name, LeaseQuestions.groups(words), Instant.now(), call.zone());
    }

    static void when(Call call) {
        LeaseSpec spec = LeaseQuestions.search(spec(call, "", call.body()), Instant.now());
        SlotSearch.Result result = call.controller().leases().slots(spec, LeaseQuestions.SLOTS);
        Verdict verdict = LeaseQuestions.verdict(result, Instant.now());
        if (verdict == Verdict.INVALID) {
            throw noSlot(call, spec, result);
        }
        call.answer(
                json(call, Stream.concat(result.slots().stream(), result.later().stream()))
                        .search(result, verdict));
    }

    static void create(Call call) {
        Fields body = call.body();
        String name = body.required("name", "\"demo\"").read(LeaseFlags::name);
        LeaseSpec spec = spec(call, name, body);
        Reply reply = call.controller().leases().create(spec);
        if (LeaseQuestions.isForWantOfHardware(spec, reply)) {
            SlotSearch.Result result = call.controller().leases().slots(spec, 1);
            if (result.obstacle().isPresent()) {
                throw noSlot(call, spec, result);
            }
        }
        call.created("/leases/" + Visitor.encode(name), changed(call, reply));
    }

    private static Problem noSlot(Call call, LeaseSpec spec, SlotSearch.Result result) {
        Verdict verdict = result.obstacle().orElseThrow().answer().verdict();
        LeaseJson json = json(call, result.later().stream());
        return Refusals.of(
                verdict,
                new LeaseText(json.view(), call.zone()).obstacle(spec, result, Instant.now()),
                json.search(result, verdict));
    }

    static void renew(Call call) {
        Fields body = call.body();
        Optional<Node> time = body.optional("time");
        Optional<Node> until = body.optional("until");
        if (time.isPresent() == until.isPresent()) {
            throw new BadInputException("give time or until, as in {\"time\": \"+2h\"}");
        }
        Lease lease = named(call);
        if (lease.phase() == Lease.Phase.ENDED) {
            throw new Problem(
                    HttpStatus.CONFLICT, "lease " + lease.name() + " has ended; book another");
        }
        Duration length =
                time.isPresent()
                        ? time.get().read(text -> LeaseQuestions.renewedFor(lease, text))
                        : until.orElseThrow()
                                .read(
                                        text ->
                                                LeaseQuestions.renewedUntil(
                                                        lease, text, Instant.now(), call.zone()));
        call.answer(changed(call, call.controller().leases().renew(lease.name(), length)));
    }

    static void release(Call call) {
        Lease lease = named(call);
        call.answer(
                lease.phase() == Lease.Phase.ENDED
                        ? one(call, lease)
                        : changed(call, call.controller().leases().release(lease.name(), false)));
    }
}
