package dev.berth.protocol;

import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.JobListingMessage;
import dev.berth.protocol.wire.JobQueryMessage;

import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;

/**
 * The call that lists jobs, answered in the model's type. Between processes it is the same messages
 * as ever. Within one, gRPC hands over the stream unread, so the immutable listing arrives as it
 * is; mapping ten thousand jobs there and back would cost many times more than printing them.
 */
public final class ListJobs {
    private static final MethodDescriptor<JobQueryMessage, JobListingMessage> DECLARED =
            ControllerGrpc.getListJobsMethod();

    static final MethodDescriptor<JobQueryMessage, JobListing> METHOD =
            DECLARED.toBuilder(DECLARED.getRequestMarshaller(), new Marshaller()).build();

    private ListJobs() {}

    /** The service, with this handler in place of the one that was generated. */
    public static ServerServiceDefinition servedBy(
            ServerCalls.UnaryMethod<JobQueryMessage, JobListing> handler,
            ServerServiceDefinition service) {
        ServerServiceDefinition.Builder changed =
                ServerServiceDefinition.builder(ControllerGrpc.SERVICE_NAME);
        service.getMethods().stream()
                .filter(
                        method ->
                                !method.getMethodDescriptor()
                                        .getFullMethodName()
                                        .equals(METHOD.getFullMethodName()))
                .forEach(method -> changed.addMethod(method));
        return changed.addMethod(METHOD, ServerCalls.asyncUnaryCall(handler)).build();
    }

    private static final class Marshaller implements MethodDescriptor.Marshaller<JobListing> {
        @Override
        public InputStream stream(JobListing listing) {
            return new Unwritten(listing);
        }

        @Override
        public JobListing parse(InputStream stream) {
            return stream instanceof Unwritten local
                    ? local.listing
                    : QueryWire.decode(DECLARED.parseResponse(stream));
        }
    }

    /** A listing that becomes bytes only when it is read. */
    private static final class Unwritten extends InputStream {
        private final JobListing listing;
        private @Nullable InputStream bytes;

        Unwritten(JobListing listing) {
            this.listing = listing;
        }

        private InputStream bytes() {
            if (bytes == null) {
                bytes = DECLARED.streamResponse(QueryWire.encode(listing));
            }
            return bytes;
        }

        @Override
        public int read() throws IOException {
            return bytes().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return bytes().read(into, offset, length);
        }
    }
}
