package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.protocol.wire.AgentMessage;
import dev.berth.protocol.wire.PmiFenceMessage;
import dev.berth.scheduler.job.StepId;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

final class TaskNewsTest {
    private static final StepPart PART = new StepPart(new StepId(1, 0, 0), "a");

    private static AgentMessage fence(int count, boolean first, Map<String, String> values) {
        return AgentMessage.newBuilder()
                .setPmiFence(
                        PmiFenceMessage.newBuilder()
                                .setPart(PART.message())
                                .setCount(count)
                                .setFirst(first)
                                .putAllValues(values))
                .build();
    }

    @Test
    void aNewControllerHearsAllThatWasPublishedAndTheLatestFence() {
        TaskNews news = new TaskNews();
        AgentMessage exited = AgentMessage.newBuilder().setTaskExited(PART.message()).build();
        List.of(
                        fence(1, true, Map.of()),
                        fence(2, false, Map.of("key", "value")),
                        exited,
                        fence(3, false, Map.of()),
                        fence(4, false, Map.of()))
                .forEach(news::keep);

        assertThat(news.all())
                .containsExactly(
                        fence(2, true, Map.of("key", "value")), fence(4, false, Map.of()), exited);
        news.forget(PART);
        assertThat(news.all()).isEmpty();
    }
}
