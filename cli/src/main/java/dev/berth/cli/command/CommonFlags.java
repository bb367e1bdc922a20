package dev.berth.cli.command;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.Texts;

/** Flags that most commands have. */
public final class CommonFlags {
    public static final Flag HELP = Flag.plain("help", "Show this help").withShort('h');
    public static final Flag JSON = Flag.plain("json", "Print JSON");

    private CommonFlags() {}

    /** For a command that takes flags only. */
    public static void refuseOperands(Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst()) + " is not a flag; see --help");
        }
    }
}
