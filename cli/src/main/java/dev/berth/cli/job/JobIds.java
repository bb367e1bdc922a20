package dev.berth.cli.job;

import dev.berth.cli.command.CommandFailure;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.job.StepId;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job ids as users type them. */
public final class JobIds {
    private static final Pattern ID = Pattern.compile("(\\d{1,18})(?:\\.(\\d{1,9}|batch))?");

    /** A whole job, or one step of it. */
    public record Target(long job, OptionalInt step) {}

    private JobIds() {}

    /** Reads {@code 12}, {@code 12.0} or {@code 12.batch}. */
    public static Target target(String text) {
        Matcher id = ID.matcher(text);
        if (!id.matches()) {
            throw new BadInputException("Invalid job id " + Texts.shorten(text));
        }
        String step = id.group(2);
        return new Target(
                Long.parseLong(id.group(1)),
                step == null
                        ? OptionalInt.empty()
                        : OptionalInt.of(
                                step.equals("batch") ? StepId.BATCH : Integer.parseInt(step)));
    }

    /** The id that is a command's only operand. */
    static long only(Arguments arguments) {
        if (arguments.operands().size() != 1) {
            throw new BadInputException("give one job id; `berth jobs --all` lists them");
        }
        return target(arguments.operands().getFirst()).job();
    }

    static CommandFailure unknown(long job) {
        return new CommandFailure("there is no job " + job + "; `berth jobs --all` lists them");
    }
}
