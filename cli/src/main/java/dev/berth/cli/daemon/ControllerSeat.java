package dev.berth.cli.daemon;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;

import dev.berth.controller.Audience;
import dev.berth.controller.Gateway;
import dev.berth.controller.Site;
import dev.berth.controller.store.Database;
import dev.berth.controller.store.Term;
import dev.berth.controller.trust.Authority;
import dev.berth.formats.cluster.MachineConfiguration;
import dev.berth.formats.inventory.Source;
import dev.berth.protocol.link.Addresses;
import dev.berth.protocol.link.Credentials;
import dev.berth.protocol.link.Follower;
import dev.berth.protocol.link.LeaderChannel;
import dev.berth.protocol.wire.EnrolmentGrpc;
import dev.berth.protocol.wire.SiteMessage;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A daemon with the database. On SQLite it leads from the start. On a shared database it leads
 * whenever nobody else does, and otherwise follows the leader as a joined host would.
 */
final class ControllerSeat implements Seat {
    private static final Logger LOG = LoggerFactory.getLogger(ControllerSeat.class);
    private static final Duration BETWEEN_BIDS = Duration.ofMillis(200);
    private static final Duration AFTER_A_FAILED_START = Duration.ofSeconds(2);

    private final Role role;
    private final Audience audience;
    private final LeaderChannel channel;
    private final Database database;
    private final Optional<Source> ownConfiguration;
    private final String name;
    private final Hosts hosts;
    private final Thread campaigner =
            Thread.ofPlatform().name("campaigner").daemon().unstarted(this::campaign);
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private volatile @Nullable Reign reign;

    ControllerSeat(
            StateFolder home, Role role, Audience audience, boolean emulate, LeaderChannel channel)
            throws IOException {
        this.role = role;
        this.audience = audience;
        this.channel = channel;
        ownConfiguration = Hosts.configuration(home);
        database = Database.open(home.databaseLocation());
        Optional<Term> first = isAlone() ? database.tryLead(role.address()) : Optional.empty();
        // The other controllers know a shared database's hosts by now, so they stay as they were.
        boolean staysEmulated =
                Files.exists(home.cluster()) && first.map(Term::hasActiveJobsOrLeases).orElse(true);
        Hosts found;
        if (emulate || staysEmulated) {
            found =
                    Hosts.emulated(
                            home.cluster(),
                            emulate || !isAlone()
                                    ? List.of()
                                    : List.of(
                                            "The hosts are still the emulated ones, because jobs or"
                                                + " leases remain on them. To use this machine's"
                                                + " own, release any leases, and then: berth down"
                                                + " --cancel-jobs; berth up"));
        } else {
            Files.deleteIfExists(home.cluster());
            found = Hosts.discovered(home, configuration(siteConfiguration()));
        }
        name = found.view().hosts().getFirst().name();
        hosts = role.runsJobs() ? found : found.withoutHosts();
        if (isAlone()) {
            begin(first.orElseThrow());
        } else {
            requirePortFree();
            Site.enrol(database.registry(), name, role.address(), role.multiUser());
        }
        campaigner.start();
    }

    /** A standby would otherwise find out only when it is needed. */
    private void requirePortFree() throws IOException {
        if (!role.listen().isEmpty()) {
            try (ServerSocket trial = new ServerSocket()) {
                trial.bind(Addresses.resolve(role.listen()));
            } catch (IOException failure) {
                throw Gateway.cannotListen(role.listen(), failure);
            }
        }
    }

    /** A controller that was given no file of its own goes by the last leader's. */
    private ByteString siteConfiguration() {
        return ownConfiguration
                .map(source -> ByteString.copyFromUtf8(source.text()))
                .orElseGet(
                        () ->
                                isAlone()
                                        ? ByteString.EMPTY
                                        : Site.configuration(database.registry()));
    }

    private MachineConfiguration configuration(ByteString ofSite) {
        return ownConfiguration
                .map(MachineConfiguration::read)
                .orElseGet(
                        () ->
                                isAlone()
                                        ? MachineConfiguration.NONE
                                        : Hosts.ofSite(ofSite, Optional.empty()));
    }

    private void begin(Term term) throws IOException {
        ByteString ofSite = siteConfiguration();
        MachineConfiguration chosen = configuration(ofSite);
        Reign begun =
                new Reign(
                        term,
                        name,
                        hosts.under(role.multiUser() ? chosen.forManyUsers() : chosen),
                        audience,
                        role,
                        ofSite);
        reign = begun;
        channel.use(begun.channel());
        // Last, so that the other hosts need not wait for a Kubernetes that is down.
        begun.startPlatform();
    }

    private void campaign() {
        while (!closing.isDone()) {
            Reign current = reign;
            if (current != null) {
                CompletableFuture.anyOf(current.lost(), closing).join();
                channel.hold(
                        closing.isDone() ? "it is stopping" : "this controller has lost the lead");
                reign = null;
                current.close();
                continue;
            }
            try {
                Optional<Term> term = standBy();
                if (term.isPresent()) {
                    begin(term.get());
                    LOG.info("Leading");
                }
            } catch (IOException | RuntimeException failure) {
                LOG.error("Cannot lead", failure);
                channel.hold(String.valueOf(failure.getMessage()));
                pause(AFTER_A_FAILED_START);
            }
        }
        Optional.ofNullable(reign).ifPresent(Reign::close);
    }

    /** Follows the leader until there is none. Empty if the daemon is ending. */
    private Optional<Term> standBy() {
        Follower follower = null;
        try {
            for (; !closing.isDone(); pause(BETWEEN_BIDS)) {
                Optional<Term> term = database.tryLead(role.address());
                if (term.isPresent()) {
                    return term;
                }
                if (follower == null
                        && database.leader()
                                .filter(
                                        address ->
                                                !address.isEmpty()
                                                        && !address.equals(role.address()))
                                .isPresent()) {
                    follower = new Follower(channel, new Standby());
                } else if (follower == null) {
                    channel.hold(
                            database.trouble()
                                    .orElse(
                                            "another controller leads, and was not started with"
                                                    + " --listen"));
                }
            }
            return Optional.empty();
        } finally {
            if (follower != null) {
                follower.close();
                channel.hold("this controller is taking over");
            }
        }
    }

    private void pause(Duration length) {
        closing.copy().completeOnTimeout(null, length.toMillis(), TimeUnit.MILLISECONDS).join();
    }

    /** It has the authority's key, so it needs no invitation. */
    private final class Standby implements Follower.Member {
        private final Authority authority = new Authority(database.registry());
        private volatile Credentials credentials = authority.newController();
        private volatile SiteMessage site = SiteMessage.getDefaultInstance();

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
            return Stream.concat(database.leader().stream(), site.getControllersList().stream())
                    .filter(address -> !address.isEmpty() && !address.equals(role.address()))
                    .toList();
        }

        @Override
        public void learn(SiteMessage told) {
            hosts.reconfigure(configuration(told.getConfiguration()));
            site = told;
        }

        @Override
        public void renew(EnrolmentGrpc.EnrolmentBlockingStub leader) {
            credentials = authority.newController();
        }
    }

    @Override
    public Hosts hosts() {
        return hosts;
    }

    @Override
    public boolean isAlone() {
        return !database.isShared();
    }

    @Override
    public String summary() {
        String kind = role.multiUser() ? "the system instance" : "a personal instance";
        return "started "
                + (reign == null ? "a standby for " : "")
                + kind
                + (role.runsJobs() ? " on " + hosts.summary() : "")
                + (isAlone() ? "" : ", with its state in " + database.describe())
                + (role.listen().isEmpty() ? "" : ", open to other hosts at " + role.address());
    }

    @Override
    public void close() {
        closing.complete(null);
        Uninterruptibles.joinUninterruptibly(campaigner);
        database.close();
    }
}
