package dev.berth.cli.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.StepId;

import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The jobs and steps named by a list such as {@code 12,13.0,14.batch}. An empty one takes all. */
record JobSelection(Set<Long> jobs, Set<String> labels) {
    private static final Pattern ID =
            Pattern.compile("0*(\\d{1,18})(_\\d{1,9})?(\\.(?:\\d{1,9}|batch|extern|interactive))?");

    /** No job has this id. */
    private static final long NO_JOB = 0;

    /** A complaint is followed by the id that is wrong. */
    static JobSelection parse(Collection<String> ids, String complaint) {
        Set<Long> jobs = new HashSet<>();
        Set<String> labels = new HashSet<>();
        for (String id : ids) {
            Matcher parts = ID.matcher(id.strip());
            if (!parts.matches()) {
                throw new BadInputException(complaint + Texts.shorten(id));
            }
            boolean isArrayElement = parts.group(2) != null;
            long job = isArrayElement ? NO_JOB : Long.parseLong(parts.group(1));
            jobs.add(job);
            labels.add(job + Objects.requireNonNullElse(parts.group(3), ""));
        }
        return new JobSelection(jobs, labels);
    }

    boolean includes(StepId step) {
        return labels.isEmpty()
                || labels.contains(Long.toString(step.job()))
                || labels.contains(step.label());
    }
}
