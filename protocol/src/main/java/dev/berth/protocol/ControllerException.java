package dev.berth.protocol;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;

import java.util.Objects;

/** The controller declined a call or could not serve it. The message is for the user. */
public final class ControllerException extends RuntimeException {
    private final Status.Code code;

    ControllerException(StatusRuntimeException cause) {
        super(
                Objects.requireNonNullElse(
                        cause.getStatus().getDescription(),
                        "the controller failed; see daemon.log"),
                cause);
        code = cause.getStatus().getCode();
    }

    /** Whether what was asked is at fault, so that asking again would not help. */
    public boolean isBadInput() {
        return code == Status.Code.INVALID_ARGUMENT;
    }

    /** Whether the caller may not do this. */
    public boolean isDenial() {
        return code == Status.Code.PERMISSION_DENIED;
    }

    public Status.Code code() {
        return code;
    }
}
