package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.status.FakeSite;
import dev.berth.formats.text.ShellWords;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What holds for every command, under Berth's, Slurm's and HTCondor's names. */
class EveryCommandTest {
    private static final Pattern LISTED =
            Pattern.compile("(?m)^  ([a-z]+)  +[A-Z]|\\b(s[a-z]+(?=,|\\n  HTC)|condor_[a-z]+)");

    /** The command has read its words, and turns to an instance, a file or a process. */
    private static final class ReachedOut extends Error {}

    private record Ran(String output, String errors) {}

    /** Runs a command line up to the point where it needs anything outside. */
    private static Ran run(List<String> words, OptionalInt columns) {
        StringBuilder output = new StringBuilder();
        StringBuilder errors = new StringBuilder();
        InvocationHandler alone =
                (self, method, arguments) ->
                        method.isDefault()
                                ? InvocationHandler.invokeDefault(self, method, arguments)
                                : switch (method.getName()) {
                                    case "print" -> output.append(arguments[0]);
                                    case "printError" -> errors.append(arguments[0]);
                                    case "terminalColumns" -> columns;
                                    case "environment" ->
                                            Map.of("PAM_TYPE", "account", "PAM_USER", "nobody");
                                    case "timeZone" -> ZoneOffset.UTC;
                                    default -> throw new ReachedOut();
                                };
        try {
            new Dispatcher(fake(Instance.class, alone), fake(Lifecycle.class, alone))
                    .run(fake(Caller.class, alone), words);
        } catch (ReachedOut _) {
            output.append("reached out");
        }
        return new Ran(output.toString(), errors.toString());
    }

    private static Ran run(String line) {
        return run(ShellWords.split(line), OptionalInt.empty());
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    static List<String> commands() {
        return Stream.of("berth ", "berth lease ")
                .flatMap(
                        prefix ->
                                LISTED.matcher(run(prefix + "--help").output())
                                        .results()
                                        .map(
                                                found ->
                                                        found.group(1) == null
                                                                ? found.group(2)
                                                                : prefix + found.group(1)))
                .distinct()
                .toList();
    }

    @Test
    void theWalkFindsEveryKind() {
        assertThat(commands())
                .contains("berth up", "berth lease shell", "sbatch", "sstat", "condor_wait");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpHasAnExampleThatTheCommandAccepts(String command) {
        List<String> examples =
                run(command + " --help")
                        .output()
                        .lines()
                        .dropWhile(line -> !line.equals("Example:"))
                        .skip(1)
                        .takeWhile(line -> !line.isEmpty())
                        .flatMap(
                                line ->
                                        Pattern.compile(
                                                        "\\b"
                                                                + command
                                                                + "\\b([^|&>)(]|\\([^)]*\\))*")
                                                .matcher(line)
                                                .results())
                        .map(
                                found ->
                                        found.group()
                                                .replace("$(date +%F)", "today")
                                                .replace("$USER", "ana"))
                        .toList();
        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(
                        example -> assertThat(run(example)).isEqualTo(new Ran("reached out", "")));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void helpFitsTheTerminalAndLosesNoWord(String command) {
        String whole = run(command + " --help").output();
        for (int columns : List.of(60, 80)) {
            String fitted =
                    run(ShellWords.split(command + " --help"), OptionalInt.of(columns)).output();
            assertThat(fitted).isEqualToIgnoringWhitespace(whole);
            assertThat(fitted.replaceFirst("Example:\n(.+\n)+", "").lines())
                    .allMatch(line -> line.length() <= columns);
        }
    }

    @ParameterizedTest
    @MethodSource("commands")
    void anUnknownFlagPointsToHelp(String command) {
        assertThat(run(command + " --zzzzzz").errors()).containsPattern("-help|Usage:");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jobs",
                "hosts",
                "gpus",
                "place",
                "why",
                "when",
                "inventory",
                "doctor",
                "simulate",
                "usage",
                "project",
                "qos",
                "members",
                "token",
                "submit",
                "lease list",
                "lease show"
            })
    void reportsTakeJson(String command) {
        assertThat(run("berth help " + command).output()).contains(" --json ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jobs --all",
                "hosts",
                "gpus",
                "inventory",
                "project list",
                "qos list",
                "lease list"
            })
    void reportsFitTheTerminal(String command) {
        for (int columns : List.of(60, 80)) {
            FakeSite site = FakeSite.busy();
            site.columns = OptionalInt.of(columns);
            Dispatcher dispatcher = new Dispatcher(site, fake(Lifecycle.class, (_, _, _) -> true));
            Command berth =
                    new Command() {
                        @Override
                        public String summary() {
                            return "";
                        }

                        @Override
                        public int run(Caller caller, List<String> words) {
                            return dispatcher.run(caller, words);
                        }
                    };
            assertThat(site.run(berth, "berth " + command).lines())
                    .isNotEmpty()
                    .allMatch(line -> line.length() <= columns);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "berth status|did you mean jobs?",
                "berth release mine|berth lease --help",
                "berth why job.sh|berth place SCRIPT",
                "berth lease cancel mine|did you mean release?",
                "sacct --json|berth jobs",
                "squeue extra|--help lists them"
            })
    void aWrongGuessIsPointedToTheRightCommand(String line, String advice) {
        assertThat(run(line).errors()).contains(advice);
    }
}
