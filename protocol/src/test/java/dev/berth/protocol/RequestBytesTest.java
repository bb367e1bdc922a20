package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.protocol.wire.JobSpecMessage;
import dev.berth.protocol.wire.ProgramMessage;
import dev.berth.scheduler.job.Program;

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
    void aProgramsArgumentsMayComeAnywhere() {
        ByteString first =
                ProgramMessage.newBuilder()
                        .addArguments(ByteString.copyFromUtf8("a"))
                        .setUmask(18)
                        .build()
                        .toByteString();
        ByteString last =
                ProgramMessage.newBuilder()
                        .addArguments(ByteString.copyFromUtf8("b"))
                        .build()
                        .toByteString();
        Program program = ProgramWire.decode(first.concat(last));
        assertThat(program.arguments()).containsExactly("a", "b");
        assertThat(program.umask()).isEqualTo(18);
        assertThat(ProgramWire.decode(first).arguments()).containsExactly("a");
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
