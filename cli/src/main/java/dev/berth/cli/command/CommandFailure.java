package dev.berth.cli.command;

/** Ends a command with a message for the user and an exit status. */
public final class CommandFailure extends RuntimeException {
    private final int status;

    public CommandFailure(String message) {
        this(message, ExitStatus.FAILURE);
    }

    public CommandFailure(String message, int status) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
