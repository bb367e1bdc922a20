package dev.berth.agent.discovery;

/** A call that NVML refused, with its nvmlReturn_t and NVML's own words for it. */
final class NvmlException extends Exception {
    static final int INVALID_ARGUMENT = 2;
    static final int NOT_SUPPORTED = 3;
    static final int NO_PERMISSION = 4;
    static final int NOT_FOUND = 6;
    static final int DRIVER_NOT_LOADED = 9;
    static final int LIBRARY_NOT_FOUND = 12;
    static final int FUNCTION_NOT_FOUND = 13;
    static final int GPU_IS_LOST = 15;
    static final int RESET_REQUIRED = 16;
    static final int OPERATING_SYSTEM = 17;
    static final int VERSION_MISMATCH = 18;

    private final int code;

    NvmlException(int code, String message) {
        super(message);
        this.code = code;
    }

    int code() {
        return code;
    }

    /** The card or driver has no such feature, which is no fault. */
    boolean isUnsupported() {
        return code == NOT_SUPPORTED || code == FUNCTION_NOT_FOUND;
    }

    /** The card is kept from this process, so CUDA does not see it either. */
    boolean isDenied() {
        return code == NO_PERMISSION || code == OPERATING_SYSTEM;
    }
}
