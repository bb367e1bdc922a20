package dev.berth.protocol;

import dev.berth.protocol.wire.BearersGrpc;
import dev.berth.protocol.wire.IssueTokenCall;
import dev.berth.protocol.wire.IssueTokenResult;
import dev.berth.protocol.wire.ListTokensCall;
import dev.berth.protocol.wire.RedeemCall;
import dev.berth.protocol.wire.RedeemResult;
import dev.berth.protocol.wire.RevokeTokenCall;
import dev.berth.protocol.wire.TokenMessage;
import dev.berth.protocol.wire.TokensGrpc;

import io.grpc.Channel;

import java.time.Duration;
import java.util.List;

/** The calls for bearer tokens, which a browser's session is too. */
public final class TokenClient {
    private final TokensGrpc.TokensBlockingStub stub;

    TokenClient(Channel channel) {
        stub = TokensGrpc.newBlockingStub(channel);
    }

    /** Needs no user, since it is how one is found. */
    public static RedeemResult redeem(Channel channel, String secret) {
        return ControllerClient.call(
                BearersGrpc.newBlockingStub(channel)::redeem,
                RedeemCall.newBuilder().setSecret(secret).build());
    }

    public IssueTokenResult issue(String name, boolean session, Duration valid) {
        return ControllerClient.call(
                stub::issue,
                IssueTokenCall.newBuilder()
                        .setName(name)
                        .setSession(session)
                        .setValidMillis(valid.toMillis())
                        .build());
    }

    public List<TokenMessage> list() {
        return ControllerClient.call(stub::listTokens, ListTokensCall.getDefaultInstance())
                .getTokensList();
    }

    public void revoke(String id) {
        var _ =
                ControllerClient.call(
                        stub::revokeToken, RevokeTokenCall.newBuilder().setId(id).build());
    }
}
