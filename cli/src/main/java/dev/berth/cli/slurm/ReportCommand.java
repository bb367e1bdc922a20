package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.UnknownFlagException;
import dev.berth.formats.slurm.report.FieldTable;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the Slurm commands that list things have in common. */
abstract class ReportCommand implements Command {
    static final Flag NO_CONVERT =
            Flag.plain("noconvert", "Print sizes in the unit that they are counted in");

    private static final Flag HELP = Flag.plain("help", "Show this help").withAlias("usage");

    /** These change nothing on a single cluster with no hidden partitions. */
    private static final List<Flag> HARMLESS =
            List.of(
                    Flag.valued("clusters", "NAMES", "").withShort('M'),
                    Flag.plain("local", ""),
                    Flag.plain("federation", ""),
                    Flag.plain("verbose", "").withShort('v'));

    private static final Flag NO_JSON =
            CommonFlags.JSON.refused(
                    "squeue and scontrol show print Slurm's JSON; berth jobs, hosts, project and"
                            + " usage print Berth's");

    private final String name;
    private final String synopsis;
    private final String example;
    private final FlagParser parser;

    ReportCommand(String name, String example, List<Flag> flags) {
        this(name, "[FLAGS]", example, flags);
    }

    ReportCommand(String name, String synopsis, String example, List<Flag> flags) {
        this.name = name;
        this.synopsis = synopsis;
        this.example = example;
        List<Flag> all = new ArrayList<>(flags);
        all.addAll(HARMLESS);
        all.add(SlurmVersion.FLAG);
        if (flags.stream().noneMatch(flag -> flag.name().equals(NO_JSON.name()))) {
            all.add(NO_JSON);
        }
        boolean letterTaken =
                flags.stream().anyMatch(flag -> flag.shortName().equals(Optional.of('h')));
        all.add(letterTaken ? HELP : HELP.withShort('h'));
        parser = FlagParser.anyOrder(all);
    }

    abstract int report(Caller caller, Arguments arguments);

    @Override
    public final int run(Caller caller, List<String> words) {
        Arguments arguments;
        try {
            arguments = parser.parse(words);
        } catch (UnknownFlagException unknown) {
            caller.printError(
                    name + ": " + unknown.getoptWords() + "\n" + unknown.getMessage() + "\n");
            return ExitStatus.FAILURE;
        }
        if (arguments.has(HELP)) {
            caller.show(parser.help(name + " " + synopsis, summary() + ".", example));
            return ExitStatus.DONE;
        }
        if (arguments.has(SlurmVersion.FLAG)) {
            return SlurmVersion.print(caller);
        }
        return report(caller, arguments);
    }

    /** The flag's value, or else that of the variable named like {@code SQUEUE_SORT}. */
    final Optional<String> setting(Caller caller, Arguments arguments, Flag flag, String variable) {
        return arguments.value(flag).or(() -> variable(caller, variable));
    }

    private Optional<String> variable(Caller caller, String suffix) {
        return Optional.ofNullable(
                        caller.environment().get(name.toUpperCase(Locale.ROOT) + "_" + suffix))
                .filter(value -> !value.isEmpty());
    }

    /** The layout that {@code -o}, {@code -O} or their variables ask for. */
    final <R> Optional<Layout<R>> chosenLayout(
            Caller caller, Arguments arguments, FieldTable<R> fields, Flag lettered, Flag named) {
        if (arguments.has(lettered) && arguments.has(named)) {
            throw new BadInputException(
                    "-O (--Format) is incompatible with -o (--format)\nGive one of them.");
        }
        Consumer<String> unknown =
                field ->
                        caller.printError(
                                name
                                        + ": error: Invalid job format specification: "
                                        + Texts.shorten(field)
                                        + "\n");
        return arguments
                .value(named)
                .map(format -> fields.named(format, unknown))
                .or(
                        () ->
                                setting(caller, arguments, lettered, "FORMAT")
                                        .map(format -> fields.lettered(format, unknown)))
                .or(() -> variable(caller, "FORMAT2").map(format -> fields.named(format, unknown)));
    }

    static <R> Layout<R> standardLayout(FieldTable<R> fields, String format) {
        return fields.lettered(
                format,
                letter -> {
                    throw new IllegalArgumentException("no field has the letter " + letter);
                });
    }

    static <R> void print(Caller caller, Layout<R> layout, Iterable<R> rows, boolean headed) {
        layout.print(
                rows,
                headed,
                text -> {
                    caller.flush();
                    caller.print(text);
                });
    }

    /** The items of lists separated by commas. */
    static Set<String> items(List<String> lists) {
        Set<String> items = new LinkedHashSet<>();
        lists.forEach(list -> items.addAll(Arrays.asList(list.split(",", -1))));
        items.remove("");
        return items;
    }

    static Set<String> items(Optional<String> list) {
        return items(list.stream().toList());
    }

    /** Whether a filter, which lets everything through if it is empty, passes the value. */
    static <T> boolean passes(Set<T> filter, T value) {
        return filter.isEmpty() || filter.contains(value);
    }

    static void refuseOperands(List<String> operands) {
        if (!operands.isEmpty()) {
            throw new BadInputException(
                    "Unrecognized option: "
                            + Texts.shorten(operands.getFirst())
                            + "\nIt takes flags only; --help lists them.");
        }
    }
}
