package dev.berth.cli.daemon;

import com.google.protobuf.ByteString;

import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Follower;
import dev.berth.protocol.link.LeaderChannel;
import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.MembershipMessage;
import dev.berth.protocol.wire.RenewCall;
import dev.berth.protocol.wire.SiteMessage;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.security.KeyPair;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A host that has joined a cluster. All that it knows of the cluster is in one private file. */
final class JoinedSeat implements Seat, Follower.Member {
    private static final Logger LOG = LoggerFactory.getLogger(JoinedSeat.class);

    private final StateFolder home;
    private final Role role;
    private final Hosts hosts;
    private final Follower follower;
    private volatile Credentials credentials;
    private volatile SiteMessage site;

    JoinedSeat(StateFolder home, Role role, LeaderChannel channel) throws IOException {
        this.home = home;
        this.role = role;
        MembershipMessage stored = read(home);
        credentials = Credentials.decode(stored.getCredentials());
        site = stored.getSite();
        if (!role.runsJobs()) {
            hosts = Hosts.NONE;
        } else if (Files.exists(home.cluster())) {
            hosts = Hosts.emulated(home.cluster(), List.of());
        } else {
            hosts = Hosts.discovered(home, configuration(site));
        }
        follower = new Follower(channel, this);
    }

    static MembershipMessage read(StateFolder home) throws IOException {
        return MembershipMessage.parseFrom(Files.readAllBytes(home.membership()));
    }

    static void write(StateFolder home, Credentials credentials, SiteMessage site)
            throws IOException {
        StateFolder.replace(
                home.membership(),
                MembershipMessage.newBuilder()
                        .setCredentials(credentials.encode())
                        .setSite(site)
                        .build()
                        .toByteArray());
    }

    private MachineConfiguration configuration(SiteMessage from) {
        return Hosts.ofSite(from.getConfiguration(), Optional.of(role.name()));
    }

    @Override
    public Credentials credentials() {
        return credentials;
    }

    @Override
    public SiteMessage site() {
        return site;
    }

    @Override
    public List<String> controllers() {
        return Stream.concat(site.getControllersList().stream(), role.joinedAt().stream()).toList();
    }

    @Override
    public synchronized void learn(SiteMessage told) {
        if (told.getMultiUser() != role.multiUser()) {
            // Otherwise every user's jobs would run as this daemon's user.
            throw new IllegalStateException(
                    "the instance has become a system one since this host joined; as root, join"
                            + " again");
        }
        if (!told.getConfiguration().equals(site.getConfiguration())) {
            hosts.reconfigure(configuration(told));
        }
        site = told;
        try {
            write(home, credentials, site);
        } catch (IOException failure) {
            LOG.warn("Cannot save the list of controllers: {}", failure.toString());
        }
    }

    @Override
    public synchronized void renew(EnrolmentGrpc.EnrolmentBlockingStub leader) {
        KeyPair keys = Credentials.newKeys();
        Credentials fresh =
                Credentials.of(
                        keys.getPrivate(),
                        leader.renew(
                                        RenewCall.newBuilder()
                                                .setPublicKey(
                                                        ByteString.copyFrom(
                                                                keys.getPublic().getEncoded()))
                                                .build())
                                .getCertificatesList());
        try {
            write(home, fresh, site);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        credentials = fresh;
        LOG.info("Renewed this host's certificate until {}", fresh.expires());
    }

    @Override
    public Hosts hosts() {
        return hosts;
    }

    @Override
    public boolean isAlone() {
        return false;
    }

    @Override
    public String summary() {
        return "joined the cluster at "
                + String.join(",", site.getControllersList())
                + " as "
                + (role.runsJobs()
                        ? role.name() + " with " + hosts.hardware()
                        : "the login host " + role.name());
    }

    @Override
    public void close() {
        follower.close();
    }
}
