package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.report.Layout;

/** The flags with which sacct, sacctmgr and sshare print for programs. */
final class Delimiters {
    static final Flag PARSABLE = Flag.plain("parsable", "End each field with |").withShort('p');
    static final Flag PARSABLE2 = Flag.plain("parsable2", "Put | between fields").withShort('P');
    static final Flag DELIMITER = Flag.valued("delimiter", "TEXT", "Use this instead of |");
    static final Flag NO_HEADER = Flag.plain("noheader", "Leave out the headings").withShort('n');

    private Delimiters() {}

    static <R> void print(Caller caller, Arguments arguments, Layout<R> layout, Iterable<R> rows) {
        ReportCommand.print(caller, applied(arguments, layout), rows, !arguments.has(NO_HEADER));
    }

    private static <R> Layout<R> applied(Arguments arguments, Layout<R> layout) {
        for (Match match : arguments.matches().reversed()) {
            if (match.is(PARSABLE) || match.is(PARSABLE2)) {
                return layout.delimited(arguments.value(DELIMITER).orElse("|"), match.is(PARSABLE));
            }
        }
        return layout;
    }
}
