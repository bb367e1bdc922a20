package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.protocol.wire.JobSpecMessage;

import org.junit.jupiter.api.Test;

import java.util.Collections;

/** A repeated request is converted once, and nothing large is held on to. */
final class RequestBytesTest {
    private static Request sent(Request request) {
        return RequestBytes.decode(RequestBytes.encode(request));
    }

    private static Request tasks(int count) {
        return Request.of(new Count(Quantity.TASKS, count));
    }

    @Test
    void equalRequestsAreShared() {
        assertThat(sent(tasks(2))).isSameAs(sent(tasks(2)));
    }

    @Test
    void requestsThatTakeTurnsInASlotStayApart() {
        for (int count = 1; count < 10_000; count++) {
            assertThat(sent(tasks(count))).isEqualTo(tasks(count));
        }
    }

    @Test
    void aLargeRequestIsNotKept() {
        Request large = new Request(Collections.nCopies(500, tasks(1).clauses().getFirst()));
        assertThat(sent(large)).isEqualTo(large).isNotSameAs(sent(large));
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
