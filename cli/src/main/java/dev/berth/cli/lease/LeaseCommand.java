package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Table;
import dev.berth.formats.text.Texts;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code berth lease}: finds the subcommand. */
public final class LeaseCommand implements Command {
    private final Map<String, Command> verbs = new LinkedHashMap<>();

    public LeaseCommand(Instance instance) {
        verbs.put("create", new CreateLease(instance));
        verbs.put("list", new ListLeases(instance));
        verbs.put("show", new ShowLease(instance));
        verbs.put("renew", new RenewLease(instance));
        verbs.put("release", new ReleaseLease(instance));
        verbs.put("shell", new LeaseShell(instance));
    }

    @Override
    public String summary() {
        return "Book hardware for a time, and use it";
    }

    @Override
    public int run(Caller caller, List<String> words) {
        if (words.isEmpty() || List.of("--help", "-h", "help").contains(words.getFirst())) {
            Table table = new Table();
            verbs.forEach((name, verb) -> table.row("", name, verb.summary()));
            caller.show(
                    "Usage: berth lease COMMAND [FLAGS]\n\n"
                            + summary()
                            + ". Each command has --help.\n\n"
                            + table.render()
                            + "\n"
                            + "Example:\n"
                            + "  berth lease create demo --gpus=2 --time=6h --within=2d\n"
                            + "  berth lease shell demo\n");
            return ExitStatus.DONE;
        }
        if (words.getFirst().startsWith("-")) {
            throw new BadInputException(
                    "a command comes before the flags, as in `berth lease list`; see --help");
        }
        if (List.of("cancel", "delete", "remove", "end").contains(words.getFirst())) {
            throw new BadInputException(
                    "unknown lease command "
                            + Texts.quote(words.getFirst())
                            + "; did you mean release?");
        }
        String verb = Spelling.oneOf(words.getFirst(), verbs.keySet(), "lease command");
        return Objects.requireNonNull(verbs.get(verb)).run(caller, words.subList(1, words.size()));
    }
}
