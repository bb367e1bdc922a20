package dev.berth.cli.place;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers requests in turn on a private copy of a view. Each one placed stays for the next. */
final class DryRun {
    private final Placer placer = new Placer();
    private final Map<String, List<Claim>> claimsByHost = new HashMap<>();
    private ClusterView view;

    DryRun(ClusterView view) {
        this.view = view;
    }

    /** The next answer. If the request is placed, later answers know it as this job. */
    Assessment assess(long job, Request request, boolean brief) {
        view = view.learn(request);
        Answer answer = brief ? placer.brief(view, request) : placer.explain(view, request);
        List<Claim> holders =
                answer.explanation().stream()
                        .flatMap(explanation -> explanation.wanted().keySet().stream())
                        .flatMap(host -> claimsByHost.getOrDefault(host, List.of()).stream())
                        .distinct()
                        .toList();
        Assessment assessment = new Assessment(view, request, answer, holders);
        answer.placement().ifPresent(placement -> take(job, placement));
        return assessment;
    }

    private void take(long job, Placement placement) {
        view = view.take(placement);
        Claim claim =
                new Claim(
                        new Holder.OfJob(job),
                        placement,
                        Instant.EPOCH,
                        Optional.empty(),
                        Optional.empty());
        for (String host : placement.hostNames()) {
            claimsByHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(claim);
        }
    }
}
