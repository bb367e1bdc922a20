package dev.berth.controller;

import dev.berth.controller.trust.Roll;

import io.grpc.ServerServiceDefinition;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A controller as one of a cluster: its services with those of membership, and its port. */
public final class Reception {
    private final EventLoop loop;
    private final Site site;
    private final Roll roll;
    private final List<ServerServiceDefinition> services;

    Reception(
            EventLoop loop,
            Gate gate,
            List<ServerServiceDefinition> others,
            Site site,
            UnaryOperator<String> versions) {
        this.loop = loop;
        this.site = site;
        roll = new Roll(site.registry());
        TokenService tokens = new TokenService(loop, site.registry());
        services =
                Stream.concat(
                                others.stream(),
                                Stream.of(
                                        gate.before(tokens.bindService()),
                                        tokens.bearers(),
                                        gate.before(
                                                new MemberService(loop, site, roll, versions)
                                                        .bindService())))
                        .toList();
    }

    public List<ServerServiceDefinition> services() {
        return services;
    }

    /** The exception's message is for the user. */
    public Gateway listen(String address) throws IOException {
        return new Gateway(address, services, loop, site, roll);
    }
}
