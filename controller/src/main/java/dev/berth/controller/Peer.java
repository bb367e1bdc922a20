package dev.berth.controller;

import io.grpc.Context;

/** The daemon that a call or a stream came from, as its certificate shows. */
public record Peer(String host, Role role) {
    /** What a daemon is to the cluster. */
    public enum Role {
        /** This process, or another that shares its database. It is trusted in everything. */
        CONTROLLER,
        WORKER,
        /** It passes its users' commands on, and runs no jobs. */
        LOGIN
    }

    /** A call that crossed no network is this daemon's own. */
    static final Context.Key<Peer> KEY =
            Context.keyWithDefault("peer", new Peer("", Role.CONTROLLER));

    /** Whose call this thread is serving. */
    public static Peer current() {
        return KEY.get();
    }

    /** Whether it may report on the host, and take its orders. */
    public boolean speaksFor(String other) {
        return switch (role) {
            case CONTROLLER -> true;
            case WORKER -> host.equals(other);
            case LOGIN -> false;
        };
    }
}
