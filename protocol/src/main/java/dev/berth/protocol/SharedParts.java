package dev.berth.protocol;

import com.google.common.base.Equivalence;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;

import dev.berth.placement.request.Request;
import dev.berth.protocol.wire.RequestMessage;

/**
 * The parts that many jobs have alike. Each is converted once and then shared, which saves most of
 * the time that a job takes to convert and of the memory that it takes to hold.
 */
final class SharedParts {
    private static final int MOST_BYTES = 1024;

    private static final Memo<ByteString, Request> REQUESTS =
            new Memo<>(
                    Equivalence.equals(),
                    SharedParts::parse,
                    (bytes, _) -> bytes.size() <= MOST_BYTES);
    private static final Memo<Request, ByteString> ENCODED_REQUESTS =
            new Memo<>(
                    Equivalence.identity(),
                    request -> RequestWire.encode(request).toByteString(),
                    (_, bytes) -> bytes.size() <= MOST_BYTES);
    private static final Memo<ByteString, String> TEXTS =
            new Memo<>(
                    Equivalence.equals(),
                    NativeText::decode,
                    (bytes, _) -> bytes.size() <= MOST_BYTES);
    private static final Memo<Object, Object> VALUES =
            new Memo<>(
                    Equivalence.equals(),
                    value -> value,
                    (value, _) -> value.toString().length() <= MOST_BYTES);

    private SharedParts() {}

    static Request decodeRequest(ByteString bytes) {
        return REQUESTS.get(bytes);
    }

    static ByteString encode(Request request) {
        return ENCODED_REQUESTS.get(request);
    }

    /** As {@link NativeText#decode}. */
    static String decodeText(ByteString bytes) {
        return TEXTS.get(bytes);
    }

    /** An equal value, which is the one that others hold if they had one lately. */
    @SuppressWarnings("unchecked") // Whatever equals a record or a string is of its class.
    static <T> T one(T value) {
        return (T) VALUES.get(value);
    }

    private static Request parse(ByteString bytes) {
        try {
            return RequestWire.decode(RequestMessage.parseFrom(bytes));
        } catch (InvalidProtocolBufferException damage) {
            throw new IllegalArgumentException("a job's request is damaged", damage);
        }
    }
}
