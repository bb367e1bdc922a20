package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.job.Submitter;
import dev.berth.placement.request.Request;

import java.util.Map;

/** What a caller's jobs and steps take from it. */
final class JobEnvironment {
    private JobEnvironment() {}

    static Submitter of(Caller caller) {
        return new Submitter(
                caller.directory(),
                caller.umask(),
                caller.limits(),
                caller.hostName(),
                caller.folders().commands(),
                caller.timeZone());
    }

    static Map<String, String> forJob(Caller caller, Arguments arguments, Request request) {
        return of(caller).jobVariables(arguments, request, caller.environment());
    }

    static Map<String, String> forStep(Caller caller, Arguments arguments, Request request) {
        return of(caller).stepVariables(arguments, request, caller.environment());
    }
}
