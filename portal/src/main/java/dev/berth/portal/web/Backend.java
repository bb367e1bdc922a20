package dev.berth.portal.web;

import dev.berth.formats.slurm.job.Submitter;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.User;

import io.grpc.Channel;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;

/** What the portal needs of its daemon. It has no other way to the instance. */
public interface Backend {
    /** To the leading controller, as no user. */
    Channel channel();

    ControllerClient as(User user);

    /** The user as they would be just after logging in to this machine. */
    Submitter submitter(User user, ZoneId zone);

    /** Why no controller can be called; empty if one can. */
    Optional<String> absence();

    /**
     * The end of a regular file on this machine, read with the user's own rights.
     *
     * @throws IOException whose message is the reason alone
     */
    byte[] tail(User user, String path, int limit) throws IOException;
}
