package dev.berth.formats.answer;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Durations;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.ledger.Claim;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** A job in a few words, for its row in a list. */
public final class JobText {
    private JobText() {}

    /** All that its state does not say: its plan, why it waits, or how it ended. */
    public static String note(
            Job job,
            Timeline timeline,
            Function<Job, Optional<String>> reasons,
            Optional<Claim> plan) {
        StringJoiner parts = new StringJoiner("; ");
        if (timeline.isInDoubt(job)) {
            parts.add("in doubt: `berth cancel --force " + ArrayText.label(job) + "` frees it");
        }
        if (!job.spec().lease().isEmpty()) {
            parts.add("in lease " + job.spec().lease());
        }
        if (job.state() == State.RUNNING) {
            job.marks()
                    .eviction()
                    .ifPresent(
                            eviction ->
                                    parts.add(
                                            "gives way to job "
                                                    + eviction.by()
                                                    + " at "
                                                    + timeline.clock(eviction.time())));
        }
        plan.ifPresent(claim -> parts.add("planned " + timeline.start(claim)));
        if (job.state() == State.PENDING) {
            parts.add(
                    reasons.apply(job).orElse("`berth jobs " + job.id() + "` says why it waits."));
        }
        job.progress()
                .outcome()
                .map(outcome -> ending(job, outcome))
                .filter(text -> !text.isEmpty())
                .ifPresent(parts::add);
        return parts.toString();
    }

    public static String word(State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    public static String devices(Resources resources) {
        List<String> names = new ArrayList<>(resources.devices());
        resources.shares().keySet().forEach(card -> names.add("part of " + card));
        return String.join(",", names);
    }

    /** The names, if they are the same on every host; otherwise how many. */
    public static String devices(Placement placement) {
        Set<String> lists = new HashSet<>();
        int count = 0;
        for (HostPlacement part : placement.hosts()) {
            lists.add(devices(part.resources()));
            count += part.resources().deviceNames().size();
        }
        if (count == 0) {
            return "-";
        }
        return lists.size() > 1
                ? Words.count(count, "device")
                : lists.iterator().next() + (placement.hosts().size() > 1 ? " each" : "");
    }

    private static String ending(Job job, Outcome outcome) {
        StringJoiner parts = new StringJoiner("; ");
        if (job.state().isFinal() && job.progress().started().isPresent()) {
            parts.add(exit(outcome.exit()));
        }
        if (outcome.state() == State.TIMEOUT) {
            job.spec()
                    .timeLimit()
                    .ifPresent(limit -> parts.add("its limit was " + Durations.print(limit)));
        }
        if (outcome.state() == State.OUT_OF_MEMORY) {
            parts.add("ask for more with --mem");
        }
        if (outcome.state() == State.CANCELLED && outcome.note().startsWith("by ")) {
            String uid = outcome.note().substring("by ".length());
            parts.add(
                    "cancelled by "
                            + (uid.equals(Long.toString(job.user().uid()))
                                    ? job.user().name()
                                    : "user " + uid));
        } else if (!outcome.note().isEmpty()) {
            parts.add(outcome.note());
        }
        return parts.toString();
    }

    public static String exit(Exit exit) {
        return exit.signal() == 0 ? "exit " + exit.code() : "signal " + exit.signal();
    }
}
