package dev.berth.cli.job;

import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Lists;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.StepId;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job ids as users type them. */
public final class JobIds {
    private static final Pattern ID =
            Pattern.compile("(\\d{1,18})(?:_(\\*|\\d+|\\[[^\\]]+\\]))?(?:\\.(\\d{1,9}|batch))?");

    /** A job, an array or some of its elements; and perhaps only one step of each. */
    public record Target(JobTarget jobs, OptionalInt step) {
        /** The id before any index. */
        public long job() {
            return jobs.id();
        }

        /** Only what this names of one record that it touches. */
        public Target within(Job job) {
            return new Target(
                    jobs instanceof JobTarget.Elements(long id, Indices indices)
                            ? new JobTarget.Elements(
                                    id, indices.intersection(job.part().orElseThrow().indices()))
                            : new JobTarget.One(job.id()),
                    step);
        }

        /** As it is typed, without the step. */
        public String label() {
            return jobs instanceof JobTarget.Elements(long id, Indices indices)
                    ? id
                            + "_"
                            + (indices.size() == 1
                                    ? ArrayText.print(indices)
                                    : "[" + ArrayText.print(indices) + "]")
                    : Long.toString(job());
        }
    }

    private JobIds() {}

    /**
     * Reads {@code 12}, {@code 12_3}, {@code 12_[1-5]} or {@code 12_*}, and any of them with {@code
     * .0} or {@code .batch}.
     */
    public static Target target(String text) {
        Matcher id = ID.matcher(text);
        String invalid = "Invalid job id " + Texts.shorten(text);
        if (!id.matches()) {
            throw new BadInputException(invalid);
        }
        long job = Long.parseLong(id.group(1));
        String step = id.group(3);
        try {
            return new Target(
                    id.group(2) == null || id.group(2).equals("*")
                            ? new JobTarget.Whole(job)
                            : new JobTarget.Elements(
                                    job, ArrayText.parse(id.group(2)).orElseThrow().indices()),
                    step == null
                            ? OptionalInt.empty()
                            : OptionalInt.of(
                                    step.equals("batch") ? StepId.BATCH : Integer.parseInt(step)));
        } catch (BadInputException fault) {
            throw fault.at(invalid);
        }
    }

    /** Reads words that each hold an id, or several with commas between them. */
    public static List<Target> targets(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Lists.splitOutsideBrackets(list, ',').stream())
                .filter(text -> !text.isEmpty())
                .map(JobIds::target)
                .toList();
    }

    /** The id that is a command's only operand. */
    static Target only(Arguments arguments) {
        if (operands(arguments).size() != 1) {
            throw new BadInputException("give one job id; `berth jobs --all` lists them");
        }
        return operands(arguments).getFirst();
    }

    /** The ids that the operands of one of Berth's own commands are. */
    public static List<Target> operands(Arguments arguments) {
        try {
            return targets(arguments.operands());
        } catch (BadInputException fault) {
            String word = arguments.operands().getFirst();
            throw new BadInputException(
                    fault.getMessage()
                            + "; give one from `berth jobs`, such as 12 or 12_3"
                            + (word.matches("[A-Za-z][\\w-]*")
                                    ? ". For a lease, see `berth lease --help`"
                                    : word.matches(".*\\D\\.[a-z]+|.*/.*")
                                            ? ". For a script, ask `berth place SCRIPT`"
                                            : ""));
        }
    }

    /** The same, of which there must be some, and none with a step. */
    static List<Target> wholeJobs(Arguments arguments) {
        List<Target> targets = operands(arguments);
        if (targets.isEmpty() || targets.stream().anyMatch(target -> target.step().isPresent())) {
            throw new BadInputException("give the ids of whole jobs; `berth jobs` lists them");
        }
        return targets;
    }

    /** The records of the target, ended or not. There is at least one. */
    static List<Job> find(JobListing listing, Target target) {
        List<Job> found = listing.jobs().stream().filter(target.jobs()::touches).toList();
        if (found.isEmpty()) {
            throw unknown(target.label());
        }
        return found;
    }

    static CommandFailure unknown(long job) {
        return unknown(Long.toString(job));
    }

    static CommandFailure unknown(String job) {
        return new CommandFailure("there is no job " + job + "; `berth jobs --all` lists them");
    }
}
