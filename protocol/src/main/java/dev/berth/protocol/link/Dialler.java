package dev.berth.protocol.link;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;

import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.JoinCall;
import dev.berth.protocol.wire.JoinResult;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.grpc.util.AdvancedTlsX509KeyManager;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;

/** Opens TLS connections to controllers. */
public final class Dialler {
    /** The name in every controller's certificate, wherever it listens. */
    public static final String CONTROLLER_NAME = "controller.berth.invalid";

    private static final Duration TIME_TO_JOIN = Duration.ofSeconds(20);

    private Dialler() {}

    public static ManagedChannel open(String address, Credentials credentials) {
        AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
        keys.updateIdentityCredentials(
                credentials.chain().toArray(X509Certificate[]::new), credentials.key());
        return open(
                address, TlsChannelCredentials.newBuilder().keyManager(keys), credentials.pin());
    }

    private static ManagedChannel open(
            String address, TlsChannelCredentials.Builder tls, ByteString pin) {
        return NettyChannelBuilder.forAddress(
                        Addresses.resolve(address), tls.trustManager(new PinnedTrust(pin)).build())
                .overrideAuthority(CONTROLLER_NAME)
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .disableRetry()
                .build();
    }

    /**
     * Asks each controller in turn, since only the leader listens.
     *
     * @throws IOException whose message is for the user
     */
    public static JoinResult join(List<String> addresses, Invitation invitation, JoinCall call)
            throws IOException {
        Metadata headers = new Metadata();
        headers.put(Invitation.HEADER, invitation.secret().toByteArray());
        List<String> reasons = new ArrayList<>();
        for (String address : addresses) {
            ManagedChannel channel =
                    open(address, TlsChannelCredentials.newBuilder(), invitation.pin());
            try {
                return EnrolmentGrpc.newBlockingStub(channel)
                        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                        .withDeadlineAfter(TIME_TO_JOIN)
                        .join(call);
            } catch (StatusRuntimeException failure) {
                if (isRefusal(failure)) {
                    throw new IOException(failure.getStatus().getDescription(), failure);
                }
                reasons.add(reason(address, failure));
            } finally {
                channel.shutdownNow();
            }
        }
        throw new IOException(
                "cannot reach a controller ("
                        + String.join("; ", reasons)
                        + "). Check that it is up, and that its port is open to this host");
    }

    /** Whether a controller heard the call and declined it. */
    static boolean isRefusal(StatusRuntimeException failure) {
        return EnumSet.of(
                        Status.Code.UNAUTHENTICATED,
                        Status.Code.ALREADY_EXISTS,
                        Status.Code.INVALID_ARGUMENT,
                        Status.Code.FAILED_PRECONDITION)
                .contains(failure.getStatus().getCode());
    }

    static String reason(String address, StatusRuntimeException failure) {
        Throwable root = Throwables.getRootCause(failure);
        String words =
                switch (root) {
                    case StatusRuntimeException _
                            when failure.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED ->
                            "no answer";
                    case StatusRuntimeException _ -> failure.getStatus().getDescription();
                    case UnresolvedAddressException _ -> "no such host";
                    case ConnectException _ ->
                            String.valueOf(root.getMessage())
                                    .replaceAll("^.*failed[^:]*: |: /.*", "");
                    case CertificateNotYetValidException _ ->
                            "its certificate is not valid yet; check both clocks";
                    case CertificateExpiredException _ ->
                            "its certificate has expired; check both clocks";
                    default ->
                            Objects.requireNonNullElse(
                                    root.getMessage(), "it does not speak Berth's protocol");
                };
        return address + ": " + words;
    }
}
