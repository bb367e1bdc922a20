package dev.berth.controller;

import static dev.berth.controller.Calls.answerNow;

import com.google.protobuf.ByteString;

import dev.berth.controller.trust.Authority;
import dev.berth.controller.trust.Roll;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.GreetCall;
import dev.berth.protocol.wire.GreetResult;
import dev.berth.protocol.wire.JoinCall;
import dev.berth.protocol.wire.JoinResult;
import dev.berth.protocol.wire.MemberRole;
import dev.berth.protocol.wire.RenewCall;
import dev.berth.protocol.wire.RenewResult;
import dev.berth.protocol.wire.SiteMessage;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** What other hosts' daemons call to get a certificate, keep it fresh, and find the leader. */
final class EnrolmentService extends EnrolmentGrpc.EnrolmentImplBase {
    private static final Logger LOG = LoggerFactory.getLogger(EnrolmentService.class);

    /** With no standby to turn to, a host gains little by asking often. */
    private static final long LONE_INTERVAL_MILLIS = 5000;

    private static final long INTERVAL_MILLIS = 1000;
    private static final long GREETINGS_A_SECOND = 1000;

    private final EventLoop loop;
    private final Site site;
    private final Roll roll;
    private final Authority authority;

    EnrolmentService(EventLoop loop, Site site, Roll roll, Authority authority) {
        this.loop = loop;
        this.site = site;
        this.roll = roll;
        this.authority = authority;
    }

    @Override
    public void join(JoinCall call, StreamObserver<JoinResult> answer) {
        answerNow(
                answer,
                () -> {
                    String name = call.getName();
                    Limits.checkPlainName(name, "a host");
                    if (call.getMultiUser() != site.message().getMultiUser()) {
                        throw Status.FAILED_PRECONDITION
                                .withDescription(
                                        call.getMultiUser()
                                                ? "that instance is a personal one; leave out"
                                                        + " --system"
                                                : "that instance serves many users; as root, add"
                                                        + " --system")
                                .asRuntimeException();
                    }
                    List<X509Certificate> chain =
                            authority.certifyHost(name, key(call.getPublicKey()));
                    // Users' calls are trusted by their host's name, so not even a login host may
                    // take a controller's.
                    boolean isControllers =
                            roll.member(name).isEmpty()
                                    && (loop.snapshot().ledger().view().contains(name)
                                            || site.controllers().containsValue(name));
                    if (isControllers
                            || !roll.enter(
                                    chain.getFirst(),
                                    call.getLogin()
                                            ? MemberRole.MEMBER_ROLE_LOGIN
                                            : MemberRole.MEMBER_ROLE_WORKER)) {
                        throw Status.ALREADY_EXISTS
                                .withDescription(
                                        "the cluster already has a host named "
                                                + name
                                                + ". Choose another with --name"
                                                + (isControllers
                                                        ? ""
                                                        : ", or if this machine replaces it, first"
                                                                + " run on the controller: berth"
                                                                + " revoke "
                                                                + name))
                                .asRuntimeException();
                    }
                    LOG.info("{} joined", name);
                    return JoinResult.newBuilder()
                            .addAllCertificates(encode(chain))
                            .setSite(site.message())
                            .build();
                });
    }

    @Override
    public void renew(RenewCall call, StreamObserver<RenewResult> answer) {
        answerNow(
                answer,
                () -> {
                    List<X509Certificate> chain =
                            authority.certifyHost(Peer.current().host(), key(call.getPublicKey()));
                    if (!roll.renew(Gateway.callersKey(), chain.getFirst())) {
                        throw Gateway.REVOKED.asRuntimeException();
                    }
                    return RenewResult.newBuilder().addAllCertificates(encode(chain)).build();
                });
    }

    @Override
    public void greet(GreetCall call, StreamObserver<GreetResult> answer) {
        answerNow(
                answer,
                () -> {
                    SiteMessage known = site.message();
                    GreetResult.Builder result =
                            GreetResult.newBuilder()
                                    .setNextMillis(
                                            Math.max(
                                                    known.getControllersCount() > 1
                                                            ? INTERVAL_MILLIS
                                                            : LONE_INTERVAL_MILLIS,
                                                    loop.snapshot().cluster().hosts().size()
                                                            * 1000L
                                                            / GREETINGS_A_SECOND));
                    if (!Credentials.digest(known.toByteString()).equals(call.getDigest())) {
                        result.setSite(known);
                    }
                    return result.build();
                });
    }

    private static PublicKey key(ByteString encoded) {
        try {
            return Credentials.publicKey(encoded);
        } catch (IllegalArgumentException failure) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(failure.getMessage())
                    .asRuntimeException();
        }
    }

    private static List<ByteString> encode(List<X509Certificate> chain) {
        return chain.stream().map(certificate -> Credentials.encode(certificate)).toList();
    }
}
