package dev.berth.cli.surface;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.daemon.AbsentDaemon;
import dev.berth.cli.status.FakeSite;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.InputVariables;
import dev.berth.formats.slurm.step.StepInputs;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Commands, their flags and statuses, and the variables that they read. */
final class CommandSurfaceTest {
    /** Include guards, and what Berth hands to itself or reads only while it is built. */
    private static final String INTERNAL_VARIABLES = "BERTH_(\\w+_H|SCRIPT|SKIP_TRAINING)";

    /** What a command passes to its own next run, and other spellings that only catch a guess. */
    private static final String INTERNAL_FLAGS =
            "berth (logs --from-byte|simulate --fetched|(down|project|qos|usage) .*, also --).*";

    private static final String PRODUCT = "(?!bench/).*";

    @Test
    void commandsFlagsAndStatusesAreAsListed() throws IOException, ReflectiveOperationException {
        List<String> lines = new ArrayList<>();
        commands().forEach((name, command) -> describe(name, command, lines));
        for (Field status : ExitStatus.class.getFields()) {
            lines.add(
                    "exit status "
                            + status.get(null)
                            + " "
                            + status.getName().toLowerCase(Locale.ROOT));
        }
        lines.removeIf(line -> line.matches(INTERNAL_FLAGS));
        Listing.named("commands").check(lines);
    }

    @Test
    void theVariablesReadAreAsListed() throws IOException, ReflectiveOperationException {
        Set<String> lines = new TreeSet<>(Sources.find(PRODUCT, "\\b(BERTH_[A-Z_]+)"));
        lines.removeIf(name -> name.matches(INTERNAL_VARIABLES));
        lines.removeAll(
                Listing.named("variables-set").lines().stream()
                        .filter(name -> !name.equals("BERTH_HOME"))
                        .toList());
        lines.addAll(
                Sources.find(
                        PRODUCT,
                        "(?:getenv|environment(?:\\(\\))?\\s*\\.(?:get|getOrDefault|containsKey))\\(\\s*\"([A-Z_]+)\""));
        commands()
                .forEach(
                        (name, command) -> {
                            List<InputVariables> tables =
                                    new ArrayList<>(Tables.held(command, InputVariables.class));
                            Tables.held(command, StepInputs.class)
                                    .forEach(
                                            inputs ->
                                                    tables.addAll(
                                                            Tables.held(
                                                                    inputs, InputVariables.class)));
                            for (InputVariables table : tables) {
                                for (Object entry : (List<?>) Tables.field(table, "entries")) {
                                    lines.add(
                                            Tables.field(entry, "variable")
                                                    + " as "
                                                    + name
                                                    + " "
                                                    + ((Flag) Tables.field(entry, "flag"))
                                                            .dashed());
                                }
                            }
                            // Slurm's reports put their own name before each of their variables.
                            Sources.find(
                                            ".*/" + command.getClass().getSimpleName() + "\\.java",
                                            "setting\\(\\s*caller,[^\"]{1,80}\"([A-Z]+)\"")
                                    .forEach(
                                            suffix ->
                                                    lines.add(
                                                            name.toUpperCase(Locale.ROOT)
                                                                    + "_"
                                                                    + suffix));
                        });
        Listing.named("variables-read").check(lines);
    }

    private static Map<String, Command> commands() throws ReflectiveOperationException {
        Constructor<?> maker =
                Tables.type("cli.Commands").getDeclaredConstructor(Instance.class, Lifecycle.class);
        maker.setAccessible(true);
        AbsentDaemon daemon = new AbsentDaemon();
        Object named = maker.newInstance(daemon, daemon);
        Map<String, Command> commands = new TreeMap<>();
        for (String family : List.of("own", "slurm", "condor")) {
            ((Map<?, ?>) Tables.field(named, family))
                    .forEach(
                            (name, command) ->
                                    commands.put(
                                            (family.equals("own") ? "berth " : "") + name,
                                            (Command) ((Supplier<?>) command).get()));
        }
        return commands;
    }

    private static void describe(String name, Command command, List<String> lines) {
        lines.add(name);
        int before = lines.size();
        for (FlagParser parser : Tables.held(command, FlagParser.class)) {
            parser.flags().stream()
                    .filter(flag -> flag.refusal().isEmpty())
                    .forEach(flag -> describe(name, flag, lines));
        }
        for (Map<?, ?> table : Tables.held(command, Map.class)) {
            table.forEach(
                    (verb, value) -> {
                        if (value instanceof Command inner) {
                            describe(name + " " + verb, inner, lines);
                        }
                    });
        }
        // HTCondor's flags are not getopt's and have no table, so their help stands for one.
        if (name.startsWith("condor_")) {
            FakeSite caller = FakeSite.busy();
            var _ = command.run(caller, List.of("-help"));
            Pattern.compile("[ \\[](-[a-z][a-z-]*)")
                    .matcher((CharSequence) Tables.field(caller, "output"))
                    .results()
                    .forEach(flag -> lines.add(name + " " + flag.group(1)));
        }
        assertThat(lines.size()).as("the flags of %s", name).isGreaterThan(before);
    }

    private static void describe(String command, Flag flag, List<String> lines) {
        lines.add(
                command
                        + " "
                        + flag.dashed()
                        + switch (flag.value()) {
                            case NONE -> "";
                            case OPTIONAL -> "[=VALUE]";
                            case REQUIRED -> "=VALUE";
                        });
        Stream.concat(
                        flag.shortName().map(letter -> "-" + letter).stream(),
                        flag.aliases().stream().map(alias -> "--" + alias))
                .forEach(other -> lines.add(command + " " + flag.dashed() + ", also " + other));
    }
}
