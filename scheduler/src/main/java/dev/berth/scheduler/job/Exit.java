package dev.berth.scheduler.job;

/** How a process ended: by exiting with a code, or by a signal if that is not 0. */
public record Exit(int code, int signal) {
    public static final Exit SUCCESS = new Exit(0, 0);

    /** The status that a shell would report. */
    public int shellStatus() {
        return signal == 0 ? code : 128 + signal;
    }

    public boolean isSuccess() {
        return shellStatus() == 0;
    }
}
