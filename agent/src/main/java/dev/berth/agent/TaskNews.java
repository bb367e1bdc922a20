package dev.berth.agent;

import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.protocol.wire.StepOnHostMessage;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What tasks have said for other hosts to hear. A controller stores none of it, so each is told
 * all.
 */
final class TaskNews {
    private static final class OfPart {
        final List<PmiFenceMessage> published = new ArrayList<>();
        final Map<AgentMessage.KindCase, AgentMessage> others =
                new EnumMap<>(AgentMessage.KindCase.class);
        int fencesEntered = -1;
    }

    private final Map<StepPart, OfPart> parts = new LinkedHashMap<>();

    /** Returns whether the message is such news. */
    boolean keep(AgentMessage message) {
        if (message.hasPmiFence()) {
            PmiFenceMessage fence = message.getPmiFence();
            OfPart news = of(fence.getPart());
            if (fence.getFirst()) {
                news.published.clear();
            }
            if (fence.getValuesCount() > 0) {
                news.published.add(fence);
            }
            news.fencesEntered = fence.getCount();
        } else if (message.hasAbort() || message.hasTaskExited()) {
            of(message.hasAbort() ? message.getAbort().getPart() : message.getTaskExited())
                    .others
                    .put(message.getKindCase(), message);
        } else {
            return false;
        }
        return true;
    }

    private OfPart of(StepOnHostMessage part) {
        return parts.computeIfAbsent(StepPart.of(part), _ -> new OfPart());
    }

    void forget(StepPart part) {
        parts.remove(part);
    }

    List<AgentMessage> all() {
        List<AgentMessage> all = new ArrayList<>();
        parts.forEach(
                (part, news) -> {
                    List<PmiFenceMessage> fences = new ArrayList<>(news.published);
                    if (news.fencesEntered >= 0) {
                        fences.add(
                                PmiFenceMessage.newBuilder()
                                        .setPart(part.message())
                                        .setCount(news.fencesEntered)
                                        .build());
                    }
                    for (int at = 0; at < fences.size(); at++) {
                        all.add(
                                AgentMessage.newBuilder()
                                        .setPmiFence(fences.get(at).toBuilder().setFirst(at == 0))
                                        .build());
                    }
                    all.addAll(news.others.values());
                });
        return all;
    }
}
