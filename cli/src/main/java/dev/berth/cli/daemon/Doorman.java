package dev.berth.cli.daemon;

import com.google.common.util.concurrent.Uninterruptibles;

import dev.berth.cli.forwarder.Visit;
import dev.berth.scheduler.job.User;

import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Takes the connections to the daemon's socket. It asks the kernel whose each is, and on a system
 * instance keeps any one user from using up the daemon's threads or memory.
 */
final class Doorman {
    /** What one user's commands may have together: a number of them, and bytes in their frames. */
    record Allowance(int commands, long bytes, Duration timeToGreet) {
        static final Allowance USUAL = new Allowance(2048, 512 << 20, Duration.ofSeconds(10));
    }

    /** Runs one command. Its socket is closed afterwards. */
    interface Service {
        void serve(User user, Visit visit) throws IOException;
    }

    private static final class Use {
        int commands;
        long bytes;
    }

    private final boolean multiUser;
    private final Allowance allowance;
    private final Service service;
    private final Map<Long, Use> byUid = new HashMap<>();

    Doorman(boolean multiUser, Allowance allowance, Service service) {
        this.multiUser = multiUser;
        this.allowance = allowance;
        this.service = service;
    }

    /** Returns when the connection has ended. */
    void admit(SocketChannel socket) {
        try (socket) {
            User user = user(socket.getOption(ExtendedSocketOptions.SO_PEERCRED));
            admit(user, socket);
        } catch (IOException _) {
            // The caller went away before it said anything.
        }
    }

    void admit(User user, SocketChannel socket) throws IOException {
        if (!multiUser) {
            service.serve(user, new Visit(socket, allowance.timeToGreet(), _ -> true));
            return;
        }
        try (Share share = new Share(user.uid())) {
            Visit visit = new Visit(socket, allowance.timeToGreet(), share);
            if (share.isOneTooMany) {
                visit.turnAway(
                        "you have "
                                + allowance.commands()
                                + " commands running on this host, which is the limit; let some end"
                                + " first");
                return;
            }
            // The kernel preempts a platform thread, whereas a busy virtual one keeps its carrier.
            Thread thread =
                    Thread.ofPlatform().name("command").daemon().start(() -> serve(user, visit));
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }

    private void serve(User user, Visit visit) {
        try {
            service.serve(user, visit);
        } catch (IOException _) {
            // The caller went away, or is no forwarder.
        }
    }

    /**
     * The group is the one that the caller has now, as after newgrp. Java keeps each of the
     * kernel's numbers as a principal's hash code, and gives it as the name too where there is no
     * account.
     */
    static User user(UnixDomainPrincipal peer) {
        long uid = Integer.toUnsignedLong(peer.user().hashCode());
        String name = peer.user().getName();
        return new User(
                uid,
                Integer.toUnsignedLong(peer.group().hashCode()),
                name.equals(Integer.toString((int) uid)) ? Long.toString(uid) : name);
    }

    /** One command's part of its user's allowance: room for the largest frame that it has had. */
    private final class Share implements IntPredicate, AutoCloseable {
        private final long uid;
        private final Use use;
        private final boolean isOneTooMany;
        private int largest;

        Share(long uid) {
            this.uid = uid;
            synchronized (byUid) {
                use = byUid.computeIfAbsent(uid, _ -> new Use());
                isOneTooMany = ++use.commands > allowance.commands() && uid != 0;
            }
        }

        @Override
        public boolean test(int bytes) {
            synchronized (byUid) {
                int more = Math.max(0, bytes - largest);
                if (use.bytes + more > allowance.bytes() && uid != 0) {
                    return false;
                }
                use.bytes += more;
                largest += more;
                return true;
            }
        }

        @Override
        public void close() {
            synchronized (byUid) {
                use.bytes -= largest;
                // A frame that is still on its way in then takes nothing.
                largest = Integer.MAX_VALUE;
                if (--use.commands == 0) {
                    byUid.remove(uid);
                }
            }
        }
    }
}
