package dev.berth.cli.command;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;

import java.util.List;

/** A command whose flags are parsed, and whose --help is answered, before it runs. */
public abstract class FlaggedCommand implements Command {
    /**
     * What help says of a command.
     *
     * @param details sentences that follow the summary; may be empty
     */
    public record Usage(String synopsis, String summary, String details, String example) {}

    private final FlagParser parser;
    private final Usage usage;

    /** The parser must know {@link CommonFlags#HELP}. */
    protected FlaggedCommand(FlagParser parser, Usage usage) {
        this.parser = parser;
        this.usage = usage;
    }

    @Override
    public final String summary() {
        return usage.summary();
    }

    @Override
    public final int run(Caller caller, List<String> words) {
        Arguments arguments = parser.parse(words);
        if (arguments.has(CommonFlags.HELP)) {
            caller.show(
                    parser.help(
                            usage.synopsis(),
                            (usage.summary() + ". " + usage.details()).strip(),
                            usage.example()));
            return ExitStatus.DONE;
        }
        return run(caller, arguments);
    }

    protected abstract int run(Caller caller, Arguments arguments);
}
