package dev.berth.controller;

import static dev.berth.controller.Calls.answerNow;

import dev.berth.controller.store.Registry;
import dev.berth.controller.trust.TokenBook;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.wire.BearersGrpc;
import dev.berth.protocol.wire.IssueTokenCall;
import dev.berth.protocol.wire.IssueTokenResult;
import dev.berth.protocol.wire.ListTokensCall;
import dev.berth.protocol.wire.RedeemCall;
import dev.berth.protocol.wire.RedeemResult;
import dev.berth.protocol.wire.RevokeTokenCall;
import dev.berth.protocol.wire.RevokeTokenResult;
import dev.berth.protocol.wire.TokenListingMessage;
import dev.berth.protocol.wire.TokenMessage;
import dev.berth.protocol.wire.TokensGrpc;
import dev.berth.scheduler.job.User;

import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

import java.time.Duration;
import java.util.List;

/** Issues, lists and revokes bearer tokens, and tells daemons whose one is. */
final class TokenService extends TokensGrpc.TokensImplBase {
    private static final int OF_ONE_USER = 100;
    private static final Duration LONGEST_LIFE = Duration.ofDays(3650);

    private final EventLoop loop;
    private final TokenBook book;

    TokenService(EventLoop loop, Registry registry) {
        this.loop = loop;
        book = new TokenBook(registry);
    }

    @Override
    public void issue(IssueTokenCall call, StreamObserver<IssueTokenResult> answer) {
        answerNow(
                answer,
                () -> {
                    Limits.checkName(call.getName());
                    if (call.getValidMillis() <= 0
                            || call.getValidMillis() > LONGEST_LIFE.toMillis()) {
                        throw Status.INVALID_ARGUMENT
                                .withDescription(
                                        "a token lasts from a second to "
                                                + LONGEST_LIFE.toDays()
                                                + " days")
                                .asRuntimeException();
                    }
                    User user = Identity.caller();
                    List<TokenMessage> alike =
                            book.live(loop.now())
                                    .filter(
                                            token ->
                                                    token.getUser().getUid() == user.uid()
                                                            && token.getSession()
                                                                    == call.getSession())
                                    .toList();
                    if (!call.getSession()) {
                        Limits.check(alike.size() + 1L, OF_ONE_USER, "one user's tokens");
                    } else if (alike.size() >= OF_ONE_USER) {
                        var _ = book.removeIf(alike.getFirst()::equals);
                    }
                    long now = loop.now().toEpochMilli();
                    return book.issue(
                            TokenMessage.newBuilder()
                                    .setUser(JobWire.encode(user))
                                    .setName(call.getName())
                                    .setSession(call.getSession())
                                    .setCreated(now)
                                    .setExpires(now + call.getValidMillis()));
                });
    }

    @Override
    public void listTokens(ListTokensCall call, StreamObserver<TokenListingMessage> answer) {
        answerNow(
                answer,
                () ->
                        TokenListingMessage.newBuilder()
                                .addAllTokens(
                                        book.live(loop.now())
                                                .filter(TokenService::isCallers)
                                                .toList())
                                .build());
    }

    @Override
    public void revokeToken(RevokeTokenCall call, StreamObserver<RevokeTokenResult> answer) {
        answerNow(
                answer,
                () -> {
                    if (!book.removeIf(
                            token -> token.getId().equals(call.getId()) && isCallers(token))) {
                        throw Status.INVALID_ARGUMENT
                                .withDescription(
                                        "you have no token with that id; `berth token --list` shows"
                                                + " them")
                                .asRuntimeException();
                    }
                    return RevokeTokenResult.getDefaultInstance();
                });
    }

    private static boolean isCallers(TokenMessage token) {
        return Identity.actsFor(JobWire.decode(token.getUser()));
    }

    ServerServiceDefinition bearers() {
        return new BearersGrpc.BearersImplBase() {
            @Override
            public void redeem(RedeemCall call, StreamObserver<RedeemResult> answer) {
                answerNow(
                        answer,
                        () -> {
                            RedeemResult.Builder result =
                                    RedeemResult.newBuilder().setRevision(loop.revision());
                            book.find(call.getSecret(), loop.now()).ifPresent(result::setToken);
                            return result.build();
                        });
            }
        }.bindService();
    }
}
