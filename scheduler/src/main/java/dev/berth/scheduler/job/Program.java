package dev.berth.scheduler.job;

import java.util.List;

/**
 * What a step runs. The scheduler only carries it.
 *
 * @param arguments for a script, the first is only the name that it was submitted under
 * @param scriptHash names the stored batch script; empty when the arguments are the command
 * @param environmentHash names the stored environment
 * @param stopOnFailure whether one task that fails stops the others
 */
public record Program(
        List<String> arguments,
        String scriptHash,
        String environmentHash,
        String directory,
        int umask,
        Streams streams,
        boolean stopOnFailure,
        Setup setup) {
    public Program {
        arguments = List.copyOf(arguments);
    }

    public Program(
            List<String> arguments,
            String scriptHash,
            String environmentHash,
            String directory,
            int umask,
            Streams streams,
            boolean stopOnFailure) {
        this(
                arguments,
                scriptHash,
                environmentHash,
                directory,
                umask,
                streams,
                stopOnFailure,
                Setup.NONE);
    }

    /** Runs nothing: its job only holds hardware for steps, until it is released. */
    public static Program holding(String directory) {
        return new Program(List.of(), "", "", directory, 0, Streams.RELAYED, false);
    }

    public boolean isHolding() {
        return arguments.isEmpty();
    }

    /** A batch script runs once, on the job's first host. A command runs once for each task. */
    public boolean isBatch() {
        return !scriptHash.isEmpty();
    }

    public Program withHashes(String scriptHash, String environmentHash) {
        return new Program(
                arguments,
                scriptHash,
                environmentHash,
                directory,
                umask,
                streams,
                stopOnFailure,
                setup);
    }

    public Program withSetup(Setup setup) {
        return new Program(
                arguments,
                scriptHash,
                environmentHash,
                directory,
                umask,
                streams,
                stopOnFailure,
                setup);
    }
}
