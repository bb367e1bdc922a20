package dev.berth.controller;

import com.google.common.base.Splitter;

import dev.berth.controller.users.Accounts;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.User;

import io.grpc.Status;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides how far to believe a daemon about who is calling, and who administers the instance. */
final class Trust {
    /** The next number is the kernel's -1, which would leave a job with the daemon's own id. */
    private static final long LAST_ID = 0xffff_fffeL;

    /** Groups below this open disks, logs and sockets, except for the one called users. */
    private static final long FIRST_ORDINARY_GROUP = 1000;

    private static final long USERS_GROUP = 100;
    private static final Pattern NAME = Pattern.compile("[^\\p{Cc},:]{1,256}");
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private final Audience audience;
    private final Accounts accounts;
    private final List<String> administrators;
    private final Set<String> trustedHosts;

    Trust(Audience audience, Cluster cluster) {
        this.audience = audience;
        accounts = audience.accounts();
        administrators =
                Splitter.on(',').omitEmptyStrings().splitToList(Setting.ADMINISTRATORS.in(cluster));
        String hosts = Setting.TRUSTED_HOSTS.in(cluster);
        trustedHosts = hosts.isEmpty() ? Set.of() : Set.copyOf(HostLists.expand(hosts));
    }

    /** The user that the call is served as. Throws the refusal if there is none. */
    User believed(User claimed, Peer peer) {
        boolean isOwn = peer.role() == Peer.Role.CONTROLLER;
        long owner = audience.ownerUid();
        if (!audience.multiUser()) {
            if (claimed.uid() == owner) {
                return claimed;
            }
            if (isOwn) {
                throw Identity.denial(
                        "this personal instance serves only its owner; start your own with: berth"
                                + " up");
            }
            return accounts.withUid(owner)
                    .orElseGet(() -> new User(owner, owner, Long.toString(owner)));
        }
        if (!isId(claimed.uid())
                || !isId(claimed.gid())
                || !NAME.matcher(claimed.name()).matches()) {
            throw Status.UNAUTHENTICATED
                    .withDescription("the call names no possible user")
                    .asRuntimeException();
        }
        return isOwn || trustedHosts.contains(peer.host())
                ? claimed
                : checked(claimed, peer.host());
    }

    private static boolean isId(long id) {
        return id >= 0 && id <= LAST_ID;
    }

    private User checked(User claimed, String host) {
        Optional<User> known = accounts.withUid(claimed.uid());
        User user = new User(claimed.uid(), claimed.gid(), known.orElse(claimed).name());
        if (isAdministrator(user)) {
            throw untrusted(host, user.name() + ", who is an administrator");
        }
        boolean hasGroup =
                known.isPresent()
                        ? accounts.groupsOf(user.uid()).contains(user.gid())
                        : user.gid() >= FIRST_ORDINARY_GROUP || user.gid() == USERS_GROUP;
        if (user.gid() == 0 || !hasGroup) {
            throw untrusted(host, user.name() + " in group " + user.gid());
        }
        // A host that has no name for a user sends the number.
        boolean hasName =
                NUMBER.matcher(claimed.name()).matches()
                        ? claimed.name().equals(Long.toString(user.uid()))
                        : accounts.named(claimed.name())
                                .map(named -> named.uid() == user.uid())
                                .orElse(known.isEmpty());
        if (!hasName) {
            throw Identity.denial(
                    "host "
                            + host
                            + " calls uid "
                            + user.uid()
                            + " "
                            + claimed.name()
                            + ", and the controller's machine does not. Give each user the same"
                            + " name and uid on every host");
        }
        return user;
    }

    private static RuntimeException untrusted(String host, String whom) {
        return Identity.denial(
                "host "
                        + host
                        + " may not vouch for "
                        + whom
                        + ". Run this on the controller's host, or add "
                        + host
                        + " to trusted_hosts under settings");
    }

    boolean isAdministrator(User user) {
        if (user.uid() == 0 || user.uid() == audience.ownerUid()) {
            return true;
        }
        for (String entry : administrators) {
            if (entry.startsWith("@") ? isMember(user, entry.substring(1)) : isNamed(user, entry)) {
                return true;
            }
        }
        return false;
    }

    private boolean isNamed(User user, String entry) {
        return entry.equals(Long.toString(user.uid()))
                || accounts.named(entry)
                        .map(named -> named.uid() == user.uid())
                        .orElse(entry.equals(user.name()));
    }

    private boolean isMember(User user, String group) {
        return accounts.group(group).stream().anyMatch(accounts.groupsOf(user.uid())::contains);
    }
}
