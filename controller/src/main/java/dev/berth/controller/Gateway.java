package dev.berth.controller;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.protobuf.ByteString;

import dev.berth.controller.trust.Authority;
import dev.berth.controller.trust.Invitations;
import dev.berth.controller.trust.Roll;
import dev.berth.protocol.link.Addresses;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Invitation;
import dev.berth.protocol.link.PinnedTrust;
import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.MemberRole;
import dev.berth.protocol.wire.RollEntryMessage;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.util.AdvancedTlsX509KeyManager;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/**
 * The leader's port for other hosts. It admits a call by the certificate of its connection, and a
 * join by its token, before it reads any message.
 */
public final class Gateway implements AutoCloseable {
    static final Status REVOKED =
            Status.UNAUTHENTICATED.withDescription(
                    "this host's certificate was revoked. To come back, run a new line from `berth"
                            + " token` here");

    private static final Context.Key<ByteString> KEY = Context.key("fingerprint");
    private static final int MAX_MESSAGE_BYTES = 2 * Limits.BYTES_TOGETHER;
    private static final Duration TIME_TO_SHAKE_HANDS = Duration.ofSeconds(20);
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(30);
    private static final Duration RENEWAL_CHECK = Duration.ofSeconds(1);

    private final EventLoop loop;
    private final Roll roll;
    private final Invitations invitations;
    private final Authority authority;
    private final AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
    private final Server server;
    private final Thread renewer;

    Gateway(
            String listen,
            List<ServerServiceDefinition> services,
            EventLoop loop,
            Site site,
            Roll roll)
            throws IOException {
        this.loop = loop;
        this.roll = roll;
        invitations = new Invitations(site.registry());
        authority = new Authority(site.registry());
        Credentials first = present();
        server =
                NettyServerBuilder.forAddress(
                                Addresses.resolve(listen),
                                TlsServerCredentials.newBuilder()
                                        .keyManager(keys)
                                        .trustManager(new PinnedTrust(authority.pin()))
                                        .clientAuth(TlsServerCredentials.ClientAuth.OPTIONAL)
                                        .build())
                        .executor(Thread::startVirtualThread)
                        .handshakeTimeout(TIME_TO_SHAKE_HANDS.toSeconds(), TimeUnit.SECONDS)
                        .keepAliveTime(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                        .maxConnectionIdle(KEEP_ALIVE.toSeconds() * 4, TimeUnit.SECONDS)
                        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                        .addServices(services)
                        .addService(new EnrolmentService(loop, site, roll, authority))
                        .intercept(new Doorkeeper())
                        .build();
        try {
            server.start();
        } catch (IOException failure) {
            throw cannotListen(listen, failure);
        }
        renewer = Thread.startVirtualThread(() -> keepFresh(first));
    }

    /** Has no cause, since its message is the whole story. */
    public static IOException cannotListen(String listen, IOException failure) {
        return new IOException(
                "cannot listen on "
                        + listen
                        + ": "
                        + Objects.requireNonNullElse(
                                        Throwables.getRootCause(failure).getMessage(),
                                        "no such host")
                                .replaceAll("^.*failed[^:]*: ", "")
                        + ". Name another address with --listen");
    }

    /** The fingerprint of the key that made this thread's call. */
    static ByteString callersKey() {
        return requireNonNull(KEY.get());
    }

    private Credentials present() {
        Credentials credentials = authority.newController();
        keys.updateIdentityCredentials(
                credentials.chain().toArray(X509Certificate[]::new), credentials.key());
        return credentials;
    }

    private void keepFresh(Credentials first) {
        Credentials current = first;
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(RENEWAL_CHECK.toNanos());
            current = current.isDue(Instant.now()) ? present() : current;
        }
    }

    private final class Doorkeeper implements ServerInterceptor {
        @Override
        public <C, R> ServerCall.Listener<C> interceptCall(
                ServerCall<C, R> call, Metadata headers, ServerCallHandler<C, R> next) {
            if (call.getMethodDescriptor()
                    .getFullMethodName()
                    .equals(EnrolmentGrpc.getJoinMethod().getFullMethodName())) {
                byte[] secret = headers.get(Invitation.HEADER);
                return secret != null && invitations.admits(ByteString.copyFrom(secret), loop.now())
                        ? next.startCall(call, headers)
                        : refuse(
                                call,
                                Status.UNAUTHENTICATED.withDescription(
                                        "the token has expired or was withdrawn. Print a new one on"
                                                + " the controller with: berth token"));
            }
            X509Certificate certificate = certificate(call);
            if (certificate == null
                    || certificate.getNotAfter().toInstant().isBefore(Instant.now())) {
                return refuse(
                        call,
                        Status.UNAUTHENTICATED.withDescription(
                                "this call needs a valid certificate; join first"));
            }
            ByteString key = Roll.fingerprint(certificate);
            if (Authority.isController(certificate)) {
                return Contexts.interceptCall(
                        Context.current()
                                .withValues(KEY, key, Peer.KEY, new Peer("", Peer.Role.CONTROLLER)),
                        call,
                        headers,
                        next);
            }
            String host = Authority.host(certificate);
            RollEntryMessage member = roll.holder(host, key).orElse(null);
            if (member == null) {
                return refuse(call, REVOKED);
            }
            Peer peer =
                    new Peer(
                            host,
                            member.getRole() == MemberRole.MEMBER_ROLE_LOGIN
                                    ? Peer.Role.LOGIN
                                    : Peer.Role.WORKER);
            return whileMember(
                    host,
                    key,
                    call,
                    Contexts.interceptCall(
                            Context.current().withValues(KEY, key, Peer.KEY, peer),
                            call,
                            headers,
                            next));
        }

        /** An agent's stream is one call, and must not outlast a revocation. */
        private <C> ServerCall.Listener<C> whileMember(
                String host,
                ByteString key,
                ServerCall<C, ?> call,
                ServerCall.Listener<C> listener) {
            return new SimpleForwardingServerCallListener<>(listener) {
                private boolean cut;

                @Override
                public void onMessage(C message) {
                    if (cut) {
                        return;
                    }
                    cut = roll.holder(host, key).isEmpty();
                    if (cut) {
                        super.onCancel();
                        call.close(REVOKED, new Metadata());
                    } else {
                        super.onMessage(message);
                    }
                }

                @Override
                public void onHalfClose() {
                    if (!cut) {
                        super.onHalfClose();
                    }
                }
            };
        }

        private static @Nullable X509Certificate certificate(ServerCall<?, ?> call) {
            SSLSession session = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
            try {
                return session == null ? null : (X509Certificate) session.getPeerCertificates()[0];
            } catch (SSLPeerUnverifiedException _) {
                return null;
            }
        }

        private static <C> ServerCall.Listener<C> refuse(ServerCall<C, ?> call, Status status) {
            call.close(status, new Metadata());
            return new ServerCall.Listener<>() {};
        }
    }

    /** Returns once the port is free. */
    @Override
    public void close() {
        renewer.interrupt();
        try {
            var _ =
                    server.shutdownNow()
                            .awaitTermination(TIME_TO_SHAKE_HANDS.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
