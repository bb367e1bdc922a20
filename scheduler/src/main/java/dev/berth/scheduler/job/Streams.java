package dev.berth.scheduler.job;

/**
 * Where the tasks' standard streams go. Each is a file name pattern, or empty to relay it to the
 * command that waits for the step.
 *
 * @param wholeLines whether relayed output is held back until a line is complete, so that tasks do
 *     not garble each other's
 */
public record Streams(
        String input, String output, String error, boolean append, boolean wholeLines) {
    public static final Streams RELAYED = new Streams("", "", "", false, false);
}
