package dev.berth.protocol;

import com.google.common.base.Equivalence;
import com.google.protobuf.ByteString;

import dev.berth.placement.request.Request;
import dev.berth.protocol.wire.RequestMessage;

/**
 * The requests of jobs and steps as bytes. A request is most of a job's message, and most jobs
 * repeat one, so the recent ones are converted only once.
 */
final class RequestBytes {
    private static final int MOST_BYTES = 1024;

    private static final Memo<ByteString, Request> REQUESTS =
            new Memo<>(
                    Equivalence.equals(),
                    RequestBytes::parse,
                    (bytes, _) -> bytes.size() <= MOST_BYTES);
    private static final Memo<Request, ByteString> ENCODED_REQUESTS =
            new Memo<>(
                    Equivalence.identity(),
                    request -> RequestWire.encode(request).toByteString(),
                    (_, bytes) -> bytes.size() <= MOST_BYTES);

    private RequestBytes() {}

    static Request decode(ByteString bytes) {
        return REQUESTS.get(bytes);
    }

    static ByteString encode(Request request) {
        return ENCODED_REQUESTS.get(request);
    }

    private static Request parse(ByteString bytes) {
        return RequestWire.decode(Wire.parse(RequestMessage.parser(), bytes, "a job's request"));
    }
}
