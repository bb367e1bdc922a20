package dev.berth.controller;

import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.scheduler.job.StepId;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Where a step's hosts meet at PMI's fences, and learn what the others have published. Nothing is
 * stored: after a restart the hosts say it all again. Thread-safe.
 */
final class PmiExchange {
    static final int MAX_STEP_BYTES = 64 << 20;
    static final int PIECE_BYTES = 1 << 20;

    private final Function<StepId, Set<String>> activeHosts;
    private final Consumer<PmiFenceMessage> hosts;
    private final BiConsumer<StepId, String> killer;
    private final Map<StepId, Meeting> meetings = new HashMap<>();

    private static final class Meeting {
        final List<PmiFenceMessage> published = new ArrayList<>();
        final Map<String, Member> members = new HashMap<>();
        long bytes;
    }

    private static final class Member {
        int fencesEntered;
        int fencesLeft;
        int publicationsKnown;
    }

    PmiExchange(
            Function<StepId, Set<String>> activeHosts,
            Consumer<PmiFenceMessage> hosts,
            BiConsumer<StepId, String> killer) {
        this.activeHosts = activeHosts;
        this.hosts = hosts;
        this.killer = killer;
    }

    synchronized void enter(PmiFenceMessage fence) {
        StepId step = StepWire.decode(fence.getPart().getStep());
        Meeting meeting = meetings.computeIfAbsent(step, _ -> new Meeting());
        if (fence.getValuesCount() > 0) {
            meeting.bytes += fence.getSerializedSize();
            if (meeting.bytes > MAX_STEP_BYTES) {
                killer.accept(
                        step,
                        "berth: error: the tasks have published more than "
                                + (MAX_STEP_BYTES >> 20)
                                + " MiB through PMI");
                return;
            }
            meeting.published.add(fence);
        }
        String host = fence.getPart().getHost();
        if (fence.getFirst()) {
            meeting.members.remove(host);
        }
        meeting.members.computeIfAbsent(host, _ -> new Member()).fencesEntered = fence.getCount();
        release(step, meeting);
    }

    /** A host whose tasks have all ended is not waited for. */
    synchronized void hostLeft(StepId step) {
        Meeting meeting = meetings.get(step);
        if (meeting != null) {
            release(step, meeting);
        }
    }

    private void release(StepId step, Meeting meeting) {
        Set<String> active = activeHosts.apply(step);
        if (active.isEmpty()) {
            meetings.remove(step);
        }
        int completed = Integer.MAX_VALUE;
        for (String host : active) {
            Member member = meeting.members.get(host);
            if (member == null) {
                return;
            }
            completed = Math.min(completed, member.fencesEntered);
        }
        for (Map.Entry<String, Member> entry : meeting.members.entrySet()) {
            if (active.contains(entry.getKey()) && entry.getValue().fencesLeft < completed) {
                tell(step, entry.getKey(), entry.getValue(), meeting.published, completed);
            }
        }
    }

    private void tell(
            StepId step,
            String host,
            Member member,
            List<PmiFenceMessage> published,
            int completed) {
        PmiFenceMessage.Builder piece =
                PmiFenceMessage.newBuilder()
                        .setPart(StepWire.encode(step, host))
                        .setCount(member.fencesLeft);
        int bytes = 0;
        for (PmiFenceMessage news : published.subList(member.publicationsKnown, published.size())) {
            if (news.getPart().getHost().equals(host)) {
                continue;
            }
            if (bytes > PIECE_BYTES) {
                hosts.accept(piece.build());
                piece.clearValues();
                bytes = 0;
            }
            piece.putAllValues(news.getValuesMap());
            bytes += news.getSerializedSize();
        }
        hosts.accept(piece.setCount(completed).build());
        member.publicationsKnown = published.size();
        member.fencesLeft = completed;
    }
}
