package dev.berth.formats.slurm.job;

import dev.berth.formats.flags.Arguments;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Streams;

import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a job takes from whoever submits it. The agent adds the variables that tell it what it got.
 *
 * @param commands the folder that has Berth's commands
 */
public record Submitter(
        String directory,
        int umask,
        Map<Setup.Limit, Long> limits,
        String hostName,
        String commands,
        ZoneId zone) {
    public Submitter {
        limits = Map.copyOf(limits);
    }

    /**
     * The job as the controller is to be given it.
     *
     * @param arguments the script's name, then its arguments
     * @param outputPrefix starts the name of the output's file, unless the flags name one
     */
    public JobSpec batchJob(
            Arguments flags,
            Request request,
            List<String> arguments,
            String outputPrefix,
            Instant now) {
        Optional<JobArray> array = JobFlags.array(flags);
        String output =
                JobFlags.file(flags, JobFlags.OUTPUT)
                        .orElse(outputPrefix + (array.isPresent() ? "-%A_%a.out" : "-%j.out"));
        Streams streams =
                new Streams(
                        JobFlags.file(flags, JobFlags.INPUT).orElse("/dev/null"),
                        output,
                        JobFlags.file(flags, JobFlags.ERROR).orElse(output),
                        JobFlags.appends(flags),
                        false);
        Program program =
                new Program(
                        arguments,
                        "",
                        "",
                        JobFlags.directory(flags, directory),
                        umask,
                        streams,
                        false,
                        Setup.ofLimits(JobFlags.limits(flags, limits)).in(JobFlags.image(flags)));
        return new JobSpec(
                JobFlags.name(flags, arguments.getFirst()),
                request,
                JobFlags.timeLimit(flags),
                program,
                JobFlags.labels(flags),
                JobFlags.conditions(flags, now, zone),
                array,
                List.of());
    }

    public Map<String, String> batchVariables(
            Arguments flags, Request request, Map<String, String> own) {
        Map<String, String> variables = jobVariables(flags, request, own);
        flags.value(JobFlags.EXPORT)
                .filter(list -> !list.isEmpty())
                .ifPresent(list -> variables.put("SLURM_EXPORT_ENV", list));
        return variables;
    }

    public Map<String, String> jobVariables(
            Arguments flags, Request request, Map<String, String> own) {
        Map<String, String> inherited = new LinkedHashMap<>(own);
        JobVariables.forgetJob(inherited);
        Map<String, String> variables = stepVariables(flags, request, inherited);
        variables.putAll(JobVariables.ofSubmission(flags));
        variables.put("SLURM_SUBMIT_DIR", directory);
        variables.put("SLURM_SUBMIT_HOST", hostName);
        return variables;
    }

    public Map<String, String> stepVariables(
            Arguments flags, Request request, Map<String, String> own) {
        Map<String, String> variables = JobFlags.exported(flags, own);
        variables.putAll(JobVariables.ofRequest(flags, request));
        variables.computeIfPresent("PWD", (_, _) -> JobFlags.directory(flags, directory));
        // Inside a Berth job, srun must be Berth's.
        variables.computeIfPresent(
                "PATH",
                (_, path) ->
                        (":" + path + ":").contains(":" + commands + ":")
                                ? path
                                : commands + ":" + path);
        return variables;
    }
}
