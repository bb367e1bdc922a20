package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.protocol.wire.JobSpecMessage;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;

import org.junit.jupiter.api.Test;

import java.util.Map;
import java.util.Optional;

/** What jobs have alike is held once, and nothing large is held on to. */
final class SharedPartsTest {
    private static JobSpec sent(Request request, String directory) {
        return JobWire.decode(
                JobWire.encode(
                        new JobSpec(
                                "job",
                                request,
                                Optional.empty(),
                                Program.holding(directory),
                                Map.of())));
    }

    private static Request tasks(int count) {
        return Request.of(new Count(Quantity.TASKS, count));
    }

    @Test
    void equalPartsAreShared() {
        JobSpec first = sent(tasks(2), "/home/ana");
        JobSpec second = sent(tasks(2), "/home/ana");
        assertThat(second.request()).isSameAs(first.request());
        assertThat(second.program().directory()).isSameAs(first.program().directory());
    }

    @Test
    void partsThatTakeTurnsInASlotStayApart() {
        for (int count = 1; count < 10_000; count++) {
            assertThat(sent(tasks(count), "/").request()).isEqualTo(tasks(count));
        }
    }

    @Test
    void aLargePartIsNotKept() {
        String path = "/deep".repeat(500);
        assertThat(sent(tasks(1), path).program().directory())
                .isEqualTo(path)
                .isNotSameAs(sent(tasks(1), path).program().directory());
    }

    @Test
    void aDamagedRequestIsBadInput() {
        JobSpecMessage damaged =
                JobSpecMessage.newBuilder().setRequest(ByteString.copyFromUtf8("\n\u007f")).build();
        assertThatThrownBy(() -> JobWire.decode(damaged))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("damaged");
    }
}
