package dev.berth.kubernetes;

import com.google.common.collect.Comparators;

import dev.berth.controller.Desk;
import dev.berth.formats.answer.AnswerText;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.job.State;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Tells each waiting pod why, in an event and in its status. Thread-safe. */
final class PodExplainer {
    /** Each is a search. */
    private static final int SHAPES_IN_A_ROUND = 20;

    private static final int PODS_IN_A_ROUND = 100;
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(15);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    private sealed interface Cause {}

    private record Stated(String reason) implements Cause {}

    private record Queued(long job, String note) implements Cause {}

    private record Hopeless(Reply.Unplaceable refusal, String note) implements Cause {}

    /** A queued job's reason changes with the queue, so it is looked at again, ever less often. */
    private record Entry(Cause cause, Instant due, Duration pause) {}

    private final Parts parts;
    private final Desk desk;
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    PodExplainer(Parts parts) {
        this.parts = parts;
        desk = parts.desk();
    }

    void state(String uid, String reason) {
        set(uid, new Stated(reason));
    }

    void queued(String uid, long job, String note) {
        set(uid, new Queued(job, note));
    }

    void refused(String uid, Reply reply, String note) {
        if (reply instanceof Reply.Unplaceable refusal) {
            set(uid, new Hopeless(refusal, note));
        } else if (reply instanceof Reply.Refused refusal) {
            state(uid, "Refused: " + refusal.detail() + ".");
        }
    }

    void forget(String uid) {
        entries.remove(uid);
    }

    private void set(String uid, Cause cause) {
        entries.compute(
                uid,
                (_, old) ->
                        old != null && isSame(old.cause(), cause)
                                ? old
                                : new Entry(cause, Instant.EPOCH, FIRST_PAUSE));
    }

    /** Telling a pod changes it, which has it reviewed; that must not tell it again. */
    private static boolean isSame(Cause one, Cause other) {
        if (one instanceof Hopeless(Reply.Unplaceable first, String note)
                && other instanceof Hopeless(Reply.Unplaceable second, String otherNote)) {
            return note.equals(otherNote)
                    && first.request().equals(second.request())
                    && first.view().cluster().equals(second.view().cluster());
        }
        return one.equals(other);
    }

    /** Tells those that have been due the longest. For one thread. */
    void round() throws InterruptedException {
        Instant now = desk.now();
        Map<List<Object>, String> byShape = new HashMap<>();
        List<Map.Entry<String, Entry>> due =
                entries.entrySet().stream()
                        .filter(entry -> !entry.getValue().due().isAfter(now))
                        .sorted(Comparator.comparing(entry -> entry.getValue().due()))
                        .limit(PODS_IN_A_ROUND)
                        .toList();
        for (Map.Entry<String, Entry> each : due) {
            if (byShape.size() >= SHAPES_IN_A_ROUND) {
                return;
            }
            Entry entry = each.getValue();
            Entry later =
                    new Entry(
                            entry.cause(),
                            now.plus(entry.pause()),
                            Comparators.min(entry.pause().multipliedBy(2), LONGEST_PAUSE));
            if (entries.replace(each.getKey(), entry, later)) {
                try {
                    tell(each.getKey(), words(entry.cause(), byShape), now);
                } catch (KubernetesClientException failure) {
                    if (!Failures.isRace(failure)) {
                        throw failure;
                    }
                    entries.replace(each.getKey(), later, entry);
                }
            }
        }
    }

    private void tell(String uid, Optional<String> words, Instant now) throws InterruptedException {
        Optional<Pod> pod = parts.mirror().pod(uid).filter(Pods::awaitsBerth);
        if (pod.isPresent() && words.isPresent() && !Writes.saysAlready(pod.get(), words.get())) {
            parts.writes().holdBack(pod.get(), words.get(), now);
        }
    }

    private Optional<String> words(Cause cause, Map<List<Object>, String> byShape) {
        return switch (cause) {
            case Stated(String reason) -> Optional.of(reason);
            case Hopeless(Reply.Unplaceable refusal, String note) ->
                    Optional.of(
                            byShape.computeIfAbsent(
                                            List.of(refusal.request()),
                                            _ -> words(desk.allocator().assess(refusal)))
                                    + note);
            case Queued(long id, String note) -> {
                SchedulerState state = desk.state();
                yield state.job(id)
                        .filter(job -> job.state() == State.PENDING)
                        .map(
                                job ->
                                        (job.obstacle().isPresent()
                                                        ? "later: It is held back in Berth's queue."
                                                        : byShape.computeIfAbsent(
                                                                List.of(
                                                                        job.spec().request(),
                                                                        job.spec().timeLimit(),
                                                                        job.user()),
                                                                _ ->
                                                                        words(
                                                                                desk.allocator()
                                                                                        .assess(
                                                                                                state,
                                                                                                job,
                                                                                                desk
                                                                                                        .now(),
                                                                                                Allocator
                                                                                                        .Detail
                                                                                                        .REASON))))
                                                + note
                                                + " It waits as job "
                                                + id
                                                + ".");
            }
        };
    }

    private static String words(Allocator.Assessment assessment) {
        return AnswerText.word(assessment.answer().verdict())
                + ": "
                + new AnswerText(assessment).why();
    }
}
