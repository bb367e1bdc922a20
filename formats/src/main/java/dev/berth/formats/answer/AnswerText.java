package dev.berth.formats.answer;

import dev.berth.formats.fabric.Fablib;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.ledger.Claim;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An answer in words, at several lengths. All of it is safe to print on a terminal. */
public final class AnswerText {
    private final ClusterView view;
    private final Answer answer;
    private final Optional<Reply.Refused> barrier;
    private final Optional<Reasons> reasons;
    private final List<String> clusterNotes;
    private final Assessment assessment;
    private final Optional<Timeline> timeline;
    private final Optional<Duration> shorterTime;

    public AnswerText(Assessment assessment) {
        this(assessment, List.of());
    }

    /** An answer that also gives these notes on how the cluster was read. */
    public AnswerText(Assessment assessment, List<String> clusterNotes) {
        this(assessment, clusterNotes, ZoneId.of("UTC"), Optional.empty());
    }

    /** For a reader in this zone, with a time limit that would let it start now if one is known. */
    public AnswerText(
            Assessment assessment,
            List<String> clusterNotes,
            ZoneId zone,
            Optional<Duration> shorterTime) {
        this.assessment = assessment;
        this.shorterTime = shorterTime;
        timeline = assessment.time().map(now -> new Timeline(now, zone));
        this.clusterNotes = List.copyOf(clusterNotes);
        view = assessment.view();
        answer = assessment.answer();
        barrier = assessment.barrier();
        reasons =
                answer.explanation()
                        .filter(_ -> barrier.isEmpty())
                        .map(explanation -> new Reasons(assessment, explanation, zone));
    }

    /** The verdict as the commands print it: "now". */
    public static String word(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT);
    }

    /** How a suggestion differs from the request: "a ConnectX-5 NIC instead". */
    public static String change(Suggestion suggestion) {
        return Remarks.change(suggestion);
    }

    /** One line without a newline, for the queue's reason column or a list of answers. */
    public String line() {
        return reasons.map(Reasons::line).orElseGet(this::headline);
    }

    /** The whole reason as one paragraph. */
    public String why() {
        List<String> sentences = new ArrayList<>(List.of(headline()));
        sentences.addAll(details());
        return String.join(" ", sentences);
    }

    /** The reason, the conflict and what would work, as lines; for a refused submission. */
    public String explanation() {
        StringBuilder text = new StringBuilder(headline()).append('\n');
        details().forEach(line -> text.append("  ").append(line).append('\n'));
        notes().forEach(note -> text.append("  ").append(note).append('\n'));
        answer.explanation().ifPresent(explanation -> text.append(advice(explanation)));
        return text.toString();
    }

    /** All that {@code place} prints: the verdict, the explanation, and a drawing of the host. */
    public String full() {
        return word(answer.verdict())
                + ": "
                + explanation()
                + answer.placement().map(this::picture).orElse("");
    }

    /** The sentences that follow the headline. */
    public List<String> details() {
        List<String> sentences = new ArrayList<>(reasons.map(Reasons::details).orElse(List.of()));
        timeline.ifPresent(
                known ->
                        sentences.addAll(
                                Prospect.sentences(assessment, known, shorterTime.isPresent())));
        shorterFlag().ifPresent(flag -> sentences.add("With " + flag + " it would start now."));
        return sentences;
    }

    Assessment assessment() {
        return assessment;
    }

    public Optional<String> shorterFlag() {
        return shorterTime.map(limit -> "--time=" + Durations.print(limit));
    }

    /** The planned start in ISO 8601, if it has a date. */
    Optional<String> start() {
        return timeline.flatMap(
                known ->
                        assessment
                                .plan()
                                .filter(Claim::isDated)
                                .map(plan -> known.exact(plan.start())));
    }

    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        answer.notes().forEach(note -> notes.add(Remarks.note(note)));
        if (answer.placement().map(Placement::hostNames).orElse(List.of()).stream()
                .anyMatch(name -> view.host(name).host().hardware().cpusAreNameless())) {
            notes.add(
                    "On Kubernetes, Berth counts CPUs and cannot choose a pod's cores, so they may"
                            + " be far from its devices.");
        }
        answer.placement().ifPresent(placement -> notes.addAll(Fablib.notes(view, placement)));
        if (view.isNested() && answer.verdict() == Verdict.NEVER) {
            notes.add("Only the hardware of the lease or job that it is in counts here.");
        }
        notes.addAll(clusterNotes);
        return notes;
    }

    public String headline() {
        if (barrier.isPresent()) {
            String detail = Texts.printable(barrier.get().detail());
            return detail.substring(0, 1).toUpperCase(Locale.ROOT) + detail.substring(1) + ".";
        }
        return switch (answer.verdict()) {
            case NOW -> PlacementText.summary(view, answer.placement().orElseThrow());
            case LATER ->
                    reasons.map(Reasons::headline)
                            .orElse("It fits the cluster, but not what is free now.");
            case NEVER ->
                    reasons.map(Reasons::headline)
                            .orElse("It would not fit even the empty cluster.");
            case INVALID -> Remarks.invalid(answer.invalid().orElseThrow(), view.cluster());
            case UNKNOWN ->
                    "The search ran out of steps. Naming the hosts, or asking for fewer kinds of"
                            + " device, makes it shorter.";
        };
    }

    private static String advice(Explanation explanation) {
        String conflict =
                explanation.conflict().isEmpty()
                        ? ""
                        : "Conflict: "
                                + Texts.printable(RequestFlags.print(explanation.conflict()))
                                + "\n";
        Table table = new Table();
        for (Suggestion suggestion : explanation.suggestions()) {
            table.row(
                    "",
                    word(suggestion.verdict()),
                    Remarks.change(suggestion),
                    RequestFlags.print(suggestion));
        }
        return conflict
                + (explanation.suggestions().isEmpty()
                        ? ""
                        : "What would work:\n" + table.render());
    }

    private String picture(Placement placement) {
        HostPlacement first = placement.hosts().getFirst();
        return "\n"
                + HostDrawing.draw(view.host(first.host()), first.resources())
                + PlacementText.details(view, placement);
    }
}
