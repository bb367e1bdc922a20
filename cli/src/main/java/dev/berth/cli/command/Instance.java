package dev.berth.cli.command;

import dev.berth.protocol.ControllerClient;

/** The instance that a caller's commands go to. */
public interface Instance {
    /**
     * Its controller, acting for this caller.
     *
     * @throws CommandFailure if the instance is down, saying how to start it
     */
    ControllerClient controller(Caller caller);

    /** Only the daemon has one; {@link #controller} moves a command there. */
    default PortalKeeper portal() {
        throw new CommandFailure("the portal needs an instance. Start one with: berth up");
    }
}
