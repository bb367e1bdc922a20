package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.docs.Page;
import dev.berth.formats.text.ShellWords;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What can be checked of the docs without running anything. {@code DocsIT} runs their examples. */
final class DocsTest {
    /** A command of Berth's, as far as the shell's next operator or a comment. */
    private static final Pattern COMMAND =
            Pattern.compile(
                    "(?:^|[;&|(] *|sudo (?:-\\S+ )*| -- |^\\w+=\\S+ )(?:[\\w.~$/-]*/)?"
                        + "((?:berth|sbatch|srun|salloc|scancel|squeue|sinfo|sacct|scontrol|sprio|sshare|sstat"
                        + "|condor_(?:submit|q|status|history|rm|hold|release|wait))"
                        + " (?:'[^']*'|\"[^\"]*\"|[^'\"#;&|<>)])*)");

    /** Thrown past the dispatcher when a command has read its flags and is about to act. */
    private static final class Accepted extends Error {
        private static final long serialVersionUID = 1;
    }

    private final List<Page> pages = Page.all();
    private final Dispatcher dispatcher =
            new Dispatcher(unreachable(Instance.class), unreachable(Lifecycle.class));

    DocsTest() throws IOException {}

    @Test
    void everyBlockSaysWhetherItHoldsCommands() {
        assertThat(pages.stream().flatMap(page -> page.faults().stream()))
                .as(Page.HOW_TO_MEND)
                .isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> faults = new ArrayList<>();
        for (Page page : pages) {
            for (Page.Found link : page.links()) {
                if (link.text().matches("[a-z]+:.*")) {
                    continue;
                }
                String[] parts = link.text().split("#", 2);
                Path target =
                        parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                if (!Files.exists(target)) {
                    faults.add(link.place() + ": there is no file " + parts[0]);
                } else if (parts.length == 2 && !new Page(target).anchors().contains(parts[1])) {
                    faults.add(
                            "%s: %s names no heading; that page has %s"
                                    .formatted(
                                            link.place(), link.text(), new Page(target).anchors()));
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void commandsThatAreNotRunWouldBeAccepted() {
        List<String> faults = new ArrayList<>();
        for (Page page : pages) {
            for (Page.Found line : page.notRun()) {
                for (Matcher command = COMMAND.matcher(line.text()); command.find(); ) {
                    String text = command.group(1);
                    // A line with a blank to fill in, such as a token, has only its flags checked.
                    (text.matches(".*(\\$|\\.\\.\\.| [A-Z]{3,}\\b).*")
                                    ? refusalOfFlags(text)
                                    : refusal(ShellWords.split(text)))
                            .ifPresent(why -> faults.add(line.place() + ": " + text + ": " + why));
                }
                String program = line.text().split(" ", 2)[0];
                if (program.matches("(bench|scripts)/.*")
                        && !Files.isExecutable(Page.CHECKOUT.resolve(program))) {
                    faults.add(line.place() + ": there is no program " + program);
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void commandsAndFlagsNamedInSentencesExist() {
        List<String> faults = new ArrayList<>();
        for (Page page : pages) {
            for (Page.Found span : page.spans()) {
                Matcher command = COMMAND.matcher(span.text().replace("\\|", ""));
                if (command.lookingAt()) {
                    refusalOfFlags(command.group(1))
                            .ifPresent(
                                    why ->
                                            faults.add(
                                                    span.place()
                                                            + ": "
                                                            + span.text()
                                                            + ": "
                                                            + why));
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void aWrongCommandFlagOrValueIsNoticed() {
        assertThat(refusalOfFlags("berth upp")).isPresent();
        assertThat(refusalOfFlags("berth lease create NAME [--tiem=T]")).isPresent();
        assertThat(refusalOfFlags("condor_q -no-such-flag")).isPresent();
        assertThat(refusal(List.of("berth", "up", "--db=nowhere"))).isPresent();
        assertThat(refusalOfFlags("berth up --config")).isEmpty();
    }

    /** Reads a synopsis, where operands and the last flag's value may be missing. */
    private Optional<String> refusalOfFlags(String synopsis) {
        List<String> words =
                new ArrayList<>(ShellWords.split(synopsis.replaceAll("\\.\\.\\.|[\\[\\]$(]", "")));
        if (words.size() < 2 || words.get(1).matches("[A-Z]+|help|version|--version")) {
            return Optional.empty();
        }
        if (!words.getFirst().startsWith("condor")) {
            // After --help a command still parses its flags, but asks nothing of their values.
            int operands = (int) words.stream().takeWhile(word -> !word.startsWith("-")).count();
            words.add(operands, "--help");
        }
        Optional<String> refusal = refusal(words);
        words.add("1");
        return refusal.filter(_ -> refusal(words).isPresent());
    }

    private Optional<String> refusal(List<String> words) {
        StringBuilder error = new StringBuilder();
        Caller caller =
                proxy(
                        Caller.class,
                        (_, method, arguments) ->
                                switch (method.getName()) {
                                    case "environment" -> Map.of();
                                    case "directory" -> "/";
                                    case "timeZone" -> ZoneOffset.UTC;
                                    case "terminalColumns" -> OptionalInt.empty();
                                    case "print", "flush" -> null;
                                    case "printError" -> error.append(arguments[0]);
                                    default -> throw new Accepted();
                                });
        try {
            return dispatcher.run(caller, List.copyOf(words)) == 0
                    ? Optional.empty()
                    : Optional.of(error.toString().strip());
        } catch (Accepted _) {
            return Optional.empty();
        }
    }

    private static <T> T unreachable(Class<T> type) {
        return proxy(
                type,
                (_, _, _) -> {
                    throw new Accepted();
                });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
