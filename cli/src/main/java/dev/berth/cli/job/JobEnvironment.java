package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.placement.request.Request;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The variables that a job or step is submitted with. The agent adds those that tell it what it
 * got.
 */
final class JobEnvironment {
    private JobEnvironment() {}

    static Map<String, String> forJob(Caller caller, Arguments arguments, Request request) {
        return forJob(caller, arguments, request, caller.environment());
    }

    static Map<String, String> forJob(
            Caller caller, Arguments arguments, Request request, Map<String, String> submitters) {
        Map<String, String> inherited = new LinkedHashMap<>(submitters);
        JobVariables.forgetJob(inherited);
        Map<String, String> variables = exported(caller, arguments, request, inherited);
        variables.putAll(JobVariables.ofSubmission(arguments));
        variables.put("SLURM_SUBMIT_DIR", caller.directory());
        variables.put("SLURM_SUBMIT_HOST", caller.hostName());
        return variables;
    }

    static Map<String, String> forStep(Caller caller, Arguments arguments, Request request) {
        return exported(caller, arguments, request, caller.environment());
    }

    private static Map<String, String> exported(
            Caller caller, Arguments arguments, Request request, Map<String, String> inherited) {
        Map<String, String> variables = JobFlags.exported(arguments, inherited);
        variables.putAll(JobVariables.ofRequest(arguments, request));
        variables.computeIfPresent(
                "PWD", (_, _) -> JobFlags.directory(arguments, caller.directory()));
        // Inside a Berth job, srun must be Berth's.
        String commands = caller.folders().commands();
        variables.computeIfPresent(
                "PATH",
                (_, path) ->
                        (":" + path + ":").contains(":" + commands + ":")
                                ? path
                                : commands + ":" + path);
        return variables;
    }
}
