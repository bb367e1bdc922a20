package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;

import dev.berth.protocol.wire.LeaseListingMessage;
import dev.berth.protocol.wire.LeaseMessage;
import dev.berth.protocol.wire.PolicyListingMessage;
import dev.berth.protocol.wire.PriorityMessage;
import dev.berth.protocol.wire.SetPolicyCall;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.lease.Lease;

import org.junit.jupiter.api.Test;

import java.util.function.Function;

class LeaseAndPolicyWireTest {
    private static final int SAMPLES = 200;

    private final Samples samples = new Samples();

    private <T, M extends MessageLite> void comesBack(
            Class<T> type, Class<M> wire, Function<T, M> encode, Function<M, T> decode)
            throws Exception {
        for (int left = SAMPLES; left > 0; left--) {
            T value = samples.of(type);
            M sent = encode.apply(value);
            assertThat(
                            decode.apply(
                                    wire.cast(
                                            sent.getParserForType().parseFrom(sent.toByteArray()))))
                    .isEqualTo(value);
        }
    }

    @Test
    void leasesComeBackTheSame() throws Exception {
        comesBack(Lease.class, LeaseMessage.class, LeaseWire::encode, LeaseWire::decode);
        comesBack(
                LeaseListing.class,
                LeaseListingMessage.class,
                LeaseWire::encode,
                LeaseWire::decode);
    }

    @Test
    void policyComesBackTheSame() throws Exception {
        comesBack(
                Input.SetPolicy.class, SetPolicyCall.class, PolicyWire::encode, PolicyWire::decode);
        comesBack(
                PolicyListing.class,
                PolicyListingMessage.class,
                PolicyWire::encode,
                PolicyWire::decode);
        comesBack(
                Priorities.Priority.class,
                PriorityMessage.class,
                PolicyWire::encode,
                PolicyWire::decode);
    }
}
