package dev.berth.cli.command;

import java.util.Optional;

/** Starts and stops the web server of the daemon that a caller's commands go to. */
public interface PortalKeeper {
    /** How it is to be reached. Paths are absolute, and what is empty is not wanted. */
    record Reach(String listen, String certificate, String key, String proxy) {}

    /**
     * Starts it unless it is up, and returns an address that signs the caller in.
     *
     * @param reach empty keeps it as it last was
     */
    String signIn(Optional<Reach> reach);

    /** Starts it unless it is up, and returns where it is. */
    String origin();

    void stopPortal();
}
