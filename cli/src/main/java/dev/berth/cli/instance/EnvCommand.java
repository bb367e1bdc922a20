package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.ShellWords;

import java.io.IOException;
import java.util.List;

/** {@code berth env}. */
public final class EnvCommand extends FlaggedCommand {
    public EnvCommand() {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.HELP)),
                new Usage(
                        "berth env",
                        "Print shell lines that put berth, sbatch, condor_submit and their kin"
                                + " first on PATH",
                        "",
                        "eval \"$(berth env)\""));
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        caller.print(
                "export PATH=" + ShellWords.quote(caller.folders().commands()) + ":\"$PATH\"\n");
        if (!caller.environment().getOrDefault("BERTH_HOME", "").isEmpty()) {
            caller.print("export BERTH_HOME=" + ShellWords.quote(caller.folders().home()) + "\n");
        }
        if (hasManuals(caller)) {
            String manuals = caller.folders().manuals();
            // bash looks for completion here. man follows PATH, unless MANPATH is set.
            caller.print(prepend(caller, "XDG_DATA_DIRS", manuals, "/usr/local/share:/usr/share"));
            if (caller.environment().containsKey("MANPATH")) {
                caller.print(prepend(caller, "MANPATH", manuals + "/man", ""));
            }
        }
        return ExitStatus.DONE;
    }

    private static boolean hasManuals(Caller caller) {
        try {
            var _ = caller.readFile(caller.folders().manuals(), 0, 0);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private static String prepend(Caller caller, String variable, String folder, String usual) {
        String before = caller.environment().getOrDefault(variable, "");
        String after =
                (before + ":").startsWith(folder + ":")
                        ? before
                        : folder + ":" + (before.isEmpty() ? usual : before);
        return "export " + variable + "=" + ShellWords.quote(after) + "\n";
    }
}
