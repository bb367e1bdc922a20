package dev.berth.cli.slurm;

import dev.berth.cli.job.JobIds;
import dev.berth.formats.BadInputException;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.formats.text.Lists;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.StepId;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The jobs and steps named by lists such as {@code 12,13.0,14_[1,5],15_2.batch}. An empty one takes
 * all.
 */
final class JobSelection {
    /** Steps that Slurm's jobs may have, and Berth's do not. */
    private static final Pattern FOREIGN_STEP = Pattern.compile("\\.(?:extern|interactive)$");

    private final Map<Long, List<JobIds.Target>> targets;

    private JobSelection(Map<Long, List<JobIds.Target>> targets) {
        this.targets = targets;
    }

    /** A complaint is followed by the id that is wrong. */
    static JobSelection parse(List<String> lists, String complaint) {
        Map<Long, List<JobIds.Target>> targets = new HashMap<>();
        for (String id : split(lists)) {
            String plain = FOREIGN_STEP.matcher(id).replaceFirst("");
            JobIds.Target target =
                    read(plain)
                            .orElseThrow(
                                    () -> new BadInputException(complaint + Texts.shorten(id)));
            targets.computeIfAbsent(target.job(), _ -> new ArrayList<>())
                    .add(
                            plain.equals(id)
                                    ? target
                                    : new JobIds.Target(
                                            target.jobs(), OptionalInt.of(StepId.HOLDING)));
        }
        return new JobSelection(targets);
    }

    static Optional<JobIds.Target> read(String id) {
        try {
            return Optional.of(JobIds.target(id));
        } catch (BadInputException _) {
            return Optional.empty();
        }
    }

    static List<String> split(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Lists.splitOutsideBrackets(list, ',').stream())
                .map(String::strip)
                .filter(id -> !id.isEmpty())
                .toList();
    }

    /** The ids of jobs and arrays to ask the controller for. */
    Set<Long> jobs() {
        return targets.keySet();
    }

    /** The row, or those of its elements that were named. */
    Optional<JobRow> select(JobRow row) {
        if (targets.isEmpty()) {
            return Optional.of(row);
        }
        List<Indices.Run> runs = new ArrayList<>();
        for (JobIds.Target target : covering(row.job())) {
            if (!(target.jobs() instanceof JobTarget.Elements elements)) {
                return Optional.of(row);
            }
            runs.addAll(elements.indices().runs());
        }
        return row.only(Indices.union(runs));
    }

    boolean includes(StepRow row) {
        int number = row.step().id().number();
        return targets.isEmpty()
                || covering(row.parent().job()).stream()
                        .anyMatch(target -> target.step().orElse(number) == number);
    }

    private List<JobIds.Target> covering(Job job) {
        List<JobIds.Target> found = new ArrayList<>(targets.getOrDefault(job.family(), List.of()));
        if (job.id() != job.family()) {
            found.addAll(targets.getOrDefault(job.id(), List.of()));
        }
        found.removeIf(target -> !target.jobs().touches(job));
        return found;
    }
}
