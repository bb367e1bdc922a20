package dev.berth.cli.daemon;

import com.google.protobuf.ByteString;

import dev.berth.controller.Audience;
import dev.berth.controller.Controller;
import dev.berth.controller.Gateway;
import dev.berth.controller.Reception;
import dev.berth.controller.Site;
import dev.berth.controller.store.Term;
import dev.berth.formats.BadInputException;
import dev.berth.placement.view.ClusterView;

import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A controller for the length of one term, and the servers through which it is called. */
final class Reign implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reign.class);

    private final Term term;
    private final Controller controller;
    private final Server server;
    private final ManagedChannel channel;
    private final Optional<Gateway> gateway;

    /** Closes the term if it throws. */
    Reign(
            Term term,
            String hostName,
            ClusterView cluster,
            Audience audience,
            Role role,
            ByteString configuration)
            throws IOException {
        this.term = term;
        try {
            controller =
                    new Controller(
                            term.store(),
                            term.history(),
                            cluster,
                            audience,
                            InstantSource.system(),
                            role.kubernetes().platform());
        } catch (RuntimeException failure) {
            term.close();
            throw failure;
        }
        Reception reception;
        try {
            reception =
                    controller.receptionFor(
                            new Site(
                                    term.registry(),
                                    hostName,
                                    role.address(),
                                    role.multiUser(),
                                    configuration));
            gateway =
                    role.listen().isEmpty()
                            ? Optional.empty()
                            : Optional.of(reception.listen(role.listen()));
        } catch (IOException | RuntimeException failure) {
            controller.close();
            term.close();
            throw failure;
        }
        // Calls run on their callers' own threads, which are virtual and may block.
        String name = "controller-" + System.nanoTime();
        server =
                InProcessServerBuilder.forName(name)
                        .directExecutor()
                        .addServices(reception.services())
                        .build()
                        .start();
        channel = InProcessChannelBuilder.forName(name).directExecutor().build();
    }

    /** Returns once Kubernetes' nodes are hosts, or after a while if it does not answer. */
    void startPlatform() {
        try {
            controller.startPlatform(term.registry());
        } catch (BadInputException failure) {
            // A kubeconfig that has gone must not keep the other hosts from working.
            LOG.error("Cannot use Kubernetes: {}", failure.getMessage());
        }
    }

    ManagedChannel channel() {
        return channel;
    }

    CompletableFuture<Void> lost() {
        return term.lost();
    }

    /** Resigns last, so that nothing answers for it once another leads. */
    @Override
    public void close() {
        try (term;
                controller) {
            gateway.ifPresent(Gateway::close);
            if (term.lost().isDone()) {
                // Otherwise the daemon is ending, and its commands carry on with the next.
                server.shutdownNow();
                channel.shutdownNow();
            }
        }
    }
}
