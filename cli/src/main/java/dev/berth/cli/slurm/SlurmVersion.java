package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.ReportContext;

/** {@code --version}, which clients read to learn what Slurm they can count on. */
final class SlurmVersion {
    static final Flag FLAG =
            Flag.plain("version", "Show the Slurm version that Berth follows").withShort('V');

    private SlurmVersion() {}

    static int print(Caller caller) {
        caller.print("slurm " + ReportContext.VERSION + "\n");
        return ExitStatus.DONE;
    }
}
