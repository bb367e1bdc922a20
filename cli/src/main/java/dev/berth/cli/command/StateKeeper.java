package dev.berth.cli.command;

import java.util.Optional;

/**
 * Copies an instance's whole state, in the caller's own process and as the state folder's owner.
 * Each method returns what to tell the user.
 */
public interface StateKeeper {
    String backup(Caller caller, String file);

    /** Without a URL it goes where the instance keeps its state now. */
    String restore(Caller caller, String file, Optional<String> url);

    String move(Caller caller, String url);
}
