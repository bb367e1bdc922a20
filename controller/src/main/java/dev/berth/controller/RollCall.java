package dev.berth.controller;

import dev.berth.scheduler.Input;
import dev.berth.scheduler.Setting;

import io.grpc.Status;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which stream speaks for each host, and how long the other hosts have been missing. Time is a
 * count of ticks, not a clock, so that the controller's own absence or pause is held against
 * nobody.
 *
 * <p>Thread-safe. Inputs are sent under the lock, so the scheduler hears of a host's comings and
 * goings in their true order, and nothing from a stream after the hello that replaced it.
 */
final class RollCall {
    private static final long USUAL_PATIENCE_SECONDS = 15;
    private static final long LEAST_PATIENCE_SECONDS = 3;

    /** What the scheduler has been told of a missing host. */
    private enum Told {
        NOTHING,
        SILENT,
        EXPIRED
    }

    private static final class Missing {
        final Instant since;
        long seconds;
        Told told = Told.NOTHING;

        Missing(Instant since, long seconds) {
            this.since = since;
            this.seconds = seconds;
        }
    }

    private record Speaker(List<String> hosts, String spool) {}

    private final EventLoop loop;
    private final long timeoutSeconds;
    private final int patienceSeconds;
    private final Map<AgentLink, Speaker> speakers = new HashMap<>();

    /** A closed stream stays here, to tell a late hello from a new one. */
    private final Map<String, AgentLink> newest = new HashMap<>();

    private final Map<String, Missing> missing = new LinkedHashMap<>();

    RollCall(EventLoop loop) {
        this.loop = loop;
        long timeout = Setting.HOST_TIMEOUT.in(loop.snapshot().cluster()).toSeconds();
        long seconds = timeout == 0 ? Long.MAX_VALUE : timeout;
        // An agent must have time to give up on a dead controller and to find the next.
        patienceSeconds =
                (int) Math.clamp(seconds / 2, LEAST_PATIENCE_SECONDS, USUAL_PATIENCE_SECONDS);
        timeoutSeconds = Math.max(seconds, 2L * patienceSeconds);
        loop.snapshot().members().stream()
                .filter(member -> !member.isNode())
                .forEach(member -> missing.put(member.name(), new Missing(loop.now(), 0)));
    }

    /** How long a stream may be quiet. */
    int patienceSeconds() {
        return patienceSeconds;
    }

    /**
     * Gives the hosts to a stream, and returns the streams that had them, for the caller to close.
     *
     * @throws StatusRuntimeException if another has the better right
     */
    synchronized Set<AgentLink> admit(
            AgentLink link, List<String> hosts, String spool, Runnable announce) {
        Set<AgentLink> replaced = new LinkedHashSet<>();
        for (String host : hosts) {
            AgentLink other = newest.get(host);
            if (link.isClosed() || (other != null && other.number() > link.number())) {
                throw Status.ABORTED
                        .withDescription(host + " has connected again since")
                        .asRuntimeException();
            }
            Speaker speaker = speakers.get(other);
            if (other != null && speaker != null) {
                if (!speaker.spool().equals(spool)) {
                    throw Status.ALREADY_EXISTS
                            .withDescription(
                                    "another agent is connected as "
                                            + host
                                            + "; stop that one, or join with another --name")
                            .asRuntimeException();
                }
                replaced.add(other);
            }
        }
        for (String host : hosts) {
            newest.put(host, link);
            missing.remove(host);
        }
        speakers.put(link, new Speaker(hosts, spool));
        replaced.forEach(this::left);
        announce.run();
        return replaced;
    }

    /** Does nothing if the stream has been replaced or lost. */
    synchronized void whileCurrent(AgentLink link, Runnable send) {
        if (speakers.containsKey(link)) {
            send.run();
        }
    }

    synchronized void left(AgentLink link) {
        Speaker speaker = speakers.remove(link);
        if (speaker == null) {
            return;
        }
        Instant since = loop.now().minusSeconds(link.quietSeconds());
        Map<String, Missing> gone = new LinkedHashMap<>();
        for (String host : speaker.hosts()) {
            if (link.equals(newest.get(host))) {
                gone.put(host, new Missing(since, link.quietSeconds()));
            }
        }
        missing.putAll(gone);
        tell(gone, Told.SILENT);
    }

    /** The host is no longer the cluster's. Returns the stream that it had. */
    synchronized Optional<AgentLink> strike(String host) {
        missing.remove(host);
        return Optional.ofNullable(newest.remove(host));
    }

    /** A second has passed. */
    synchronized void tick() {
        Map<String, Missing> silent = new LinkedHashMap<>();
        Map<String, Missing> expired = new LinkedHashMap<>();
        missing.forEach(
                (name, host) -> {
                    host.seconds++;
                    if (host.seconds > timeoutSeconds && host.told != Told.EXPIRED) {
                        expired.put(name, host);
                    } else if (host.seconds > patienceSeconds && host.told == Told.NOTHING) {
                        silent.put(name, host);
                    }
                });
        tell(silent, Told.SILENT);
        tell(expired, Told.EXPIRED);
    }

    private void tell(Map<String, Missing> hosts, Told news) {
        if (hosts.isEmpty()) {
            return;
        }
        Map<String, Instant> since = new LinkedHashMap<>();
        hosts.forEach(
                (name, host) -> {
                    since.put(name, host.since);
                    host.told = news;
                });
        var _ =
                loop.send(new Input.HostsSilent(since, news == Told.EXPIRED))
                        .whenComplete(
                                (_, failure) -> {
                                    if (failure != null) {
                                        sayAgain(hosts.values());
                                    }
                                });
    }

    private synchronized void sayAgain(Collection<Missing> hosts) {
        hosts.forEach(host -> host.told = Told.NOTHING);
    }
}
