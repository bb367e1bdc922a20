package dev.berth.controller;

import static dev.berth.controller.Calls.answerLater;
import static dev.berth.controller.Calls.answerNow;

import dev.berth.controller.trust.Authority;
import dev.berth.controller.trust.Invitations;
import dev.berth.controller.trust.Roll;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.Version;
import dev.berth.protocol.wire.InviteCall;
import dev.berth.protocol.wire.InviteResult;
import dev.berth.protocol.wire.ListMembersCall;
import dev.berth.protocol.wire.MemberListingMessage;
import dev.berth.protocol.wire.MemberRole;
import dev.berth.protocol.wire.MembersGrpc;
import dev.berth.protocol.wire.RevokeCall;
import dev.berth.protocol.wire.RevokeResult;
import dev.berth.protocol.wire.WithdrawCall;
import dev.berth.protocol.wire.WithdrawResult;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Reply;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** What administrators call to let hosts in and put them out. */
final class MemberService extends MembersGrpc.MembersImplBase {
    private static final Logger LOG = LoggerFactory.getLogger(MemberService.class);
    private static final Duration LONGEST_INVITATION = Duration.ofDays(30);

    private final EventLoop loop;
    private final Site site;
    private final Roll roll;
    private final UnaryOperator<String> versions;
    private final Invitations invitations;

    MemberService(EventLoop loop, Site site, Roll roll, UnaryOperator<String> versions) {
        this.versions = versions;
        this.loop = loop;
        this.site = site;
        this.roll = roll;
        invitations = new Invitations(site.registry());
    }

    @Override
    public void invite(InviteCall call, StreamObserver<InviteResult> answer) {
        answerNow(
                answer,
                () -> {
                    if (site.address().isEmpty()) {
                        throw Status.FAILED_PRECONDITION
                                .withDescription(
                                        "this instance takes no other hosts. Open it with: berth"
                                                + " reload --listen=ADDRESS")
                                .asRuntimeException();
                    }
                    if (call.getValidMillis() <= 0
                            || call.getValidMillis() > LONGEST_INVITATION.toMillis()) {
                        throw Status.INVALID_ARGUMENT
                                .withDescription(
                                        "a token lasts from a second to "
                                                + LONGEST_INVITATION.toDays()
                                                + " days")
                                .asRuntimeException();
                    }
                    Instant expires = loop.now().plusMillis(call.getValidMillis());
                    return InviteResult.newBuilder()
                            .setToken(
                                    invitations
                                            .add(
                                                    new Authority(site.registry()).pin(),
                                                    loop.now(),
                                                    expires)
                                            .print())
                            .setSite(site.message().toBuilder().clearConfiguration())
                            .setExpires(expires.toEpochMilli())
                            .build();
                });
    }

    @Override
    public void withdraw(WithdrawCall call, StreamObserver<WithdrawResult> answer) {
        answerNow(
                answer,
                () -> {
                    return WithdrawResult.newBuilder()
                            .setCount(invitations.withdraw(loop.now()))
                            .build();
                });
    }

    @Override
    public void revoke(RevokeCall call, StreamObserver<RevokeResult> answer) {
        answerLater(
                answer,
                () -> {
                    Map<String, String> standbys = site.others();
                    for (String name : call.getNamesList()) {
                        if (roll.member(name).isEmpty() && !standbys.containsKey(name)) {
                            throw Status.INVALID_ARGUMENT
                                    .withDescription(
                                            Texts.quote(name)
                                                    + " is neither a joined host nor a standby's"
                                                    + " address; `berth members` lists them")
                                    .asRuntimeException();
                        }
                    }
                    List<CompletableFuture<Reply>> removals = new ArrayList<>();
                    for (String name : call.getNamesList()) {
                        LOG.info("{} revoked {}", Identity.caller().name(), name);
                        String host = standbys.getOrDefault(name, name);
                        if (standbys.containsKey(name)) {
                            site.forget(name);
                        } else {
                            roll.remove(name);
                        }
                        // A controller that moved to another address is the same host.
                        if (!site.controllers().containsValue(host)
                                || !standbys.containsKey(name)) {
                            removals.add(loop.send(new Input.RemoveHost(host)));
                        }
                    }
                    return CompletableFuture.allOf(removals.toArray(CompletableFuture<?>[]::new))
                            .thenApply(_ -> RevokeResult.getDefaultInstance());
                });
    }

    @Override
    public void listMembers(ListMembersCall call, StreamObserver<MemberListingMessage> answer) {
        answerNow(
                answer,
                () -> {
                    MemberListingMessage.Builder listing = MemberListingMessage.newBuilder();
                    listing.addMembersBuilder()
                            .setName(site.controllers().getOrDefault(site.address(), site.leader()))
                            .setVersion(Version.CURRENT)
                            .setAddress(site.address())
                            .setRole(MemberRole.MEMBER_ROLE_LEADER);
                    site.others()
                            .forEach(
                                    (address, name) ->
                                            listing.addMembersBuilder()
                                                    .setName(name)
                                                    .setVersion(versions.apply(name))
                                                    .setAddress(address)
                                                    .setRole(MemberRole.MEMBER_ROLE_STANDBY));
                    roll.members()
                            .forEach(
                                    member ->
                                            listing.addMembers(
                                                    member.toBuilder()
                                                            .clearKeys()
                                                            .setVersion(
                                                                    versions.apply(
                                                                            member.getName()))));
                    return listing.build();
                });
    }
}
