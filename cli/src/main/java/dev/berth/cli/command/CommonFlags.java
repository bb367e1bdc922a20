package dev.berth.cli.command;

import dev.berth.formats.flags.Flag;

/** The flags that Berth's own commands share. */
public final class CommonFlags {
    public static final Flag JSON = Flag.plain("json", "Print JSON");
    public static final Flag HELP = Flag.plain("help", "Show this help").withShort('h');

    private CommonFlags() {}
}
