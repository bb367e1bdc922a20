package dev.berth.protocol;

import dev.berth.protocol.wire.InviteCall;
import dev.berth.protocol.wire.InviteResult;
import dev.berth.protocol.wire.ListMembersCall;
import dev.berth.protocol.wire.MembersGrpc;
import dev.berth.protocol.wire.RevokeCall;
import dev.berth.protocol.wire.RollEntryMessage;
import dev.berth.protocol.wire.WithdrawCall;

import io.grpc.Channel;

import java.time.Duration;
import java.util.List;

/** The calls that let hosts into a cluster, and put them out. */
public final class MemberClient {
    private final MembersGrpc.MembersBlockingStub stub;

    MemberClient(Channel channel) {
        stub = MembersGrpc.newBlockingStub(channel);
    }

    public InviteResult invite(Duration valid) {
        return ControllerClient.call(
                stub::invite, InviteCall.newBuilder().setValidMillis(valid.toMillis()).build());
    }

    /** Returns how many invitations had not expired. */
    public int withdrawInvitations() {
        return ControllerClient.call(stub::withdraw, WithdrawCall.getDefaultInstance()).getCount();
    }

    public void revoke(List<String> names) {
        var _ =
                ControllerClient.call(
                        stub::revoke, RevokeCall.newBuilder().addAllNames(names).build());
    }

    public List<RollEntryMessage> list() {
        return ControllerClient.call(stub::listMembers, ListMembersCall.getDefaultInstance())
                .getMembersList();
    }
}
