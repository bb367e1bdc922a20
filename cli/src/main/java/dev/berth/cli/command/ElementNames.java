package dev.berth.cli.command;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The calendar knows an array's element by its own id, which {@code berth jobs} does not show: job
 * 14 may be the row 1_13.
 */
public final class ElementNames {
    private static final Pattern JOB = Pattern.compile("(?<=\\bjob )\\d{1,18}\\b");

    private ElementNames() {}

    /** An explanation in which each element is called as its row is. */
    public static String in(String explanation, ControllerClient controller) {
        Set<Long> ids =
                JOB.matcher(explanation)
                        .results()
                        .map(id -> Long.valueOf(id.group()))
                        .collect(Collectors.toSet());
        if (ids.isEmpty()) {
            return explanation;
        }
        Map<String, String> labels = new HashMap<>();
        for (Job job :
                controller
                        .jobs(new JobQuery(ids, Set.of(), Set.of(), Optional.empty(), false))
                        .jobs()) {
            if (job.part().filter(part -> part.indices().size() == 1).isPresent()) {
                labels.put(Long.toString(job.id()), ArrayText.label(job));
            }
        }
        return JOB.matcher(explanation)
                .replaceAll(id -> labels.getOrDefault(id.group(), id.group()));
    }
}
