package dev.berth.cli;

import com.google.common.collect.Sets;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.daemon.AbsentDaemon;
import dev.berth.cli.packaging.Manuals;
import dev.berth.cli.packaging.Topic;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Asks every command for its help, for scripts/package: {@code WriteManuals TREE VERSION DATE}. */
final class WriteManuals {
    private final Dispatcher dispatcher;
    private final Commands commands;

    WriteManuals() {
        AbsentDaemon daemon = new AbsentDaemon();
        dispatcher = new Dispatcher(daemon, daemon);
        commands = new Commands(daemon, daemon);
    }

    public static void main(String[] arguments) throws IOException {
        new WriteManuals().write(Path.of(arguments[0]), new Manuals(arguments[1], arguments[2]));
    }

    void write(Path tree, Manuals manuals) throws IOException {
        List<Topic> own =
                commands.ownNames().stream()
                        .map(name -> topic(List.of("berth", name), commands.named(name).summary()))
                        .toList();
        List<String> berth = List.of("berth");
        manuals.write(
                new Topic(berth, "workload manager for GPU clusters", help(berth), own),
                tree.resolve("share"));
        for (String name : Sets.union(commands.slurmNames(), commands.condorNames())) {
            manuals.write(
                    topic(List.of(name), commands.named(name).summary()),
                    tree.resolve("compat/share"));
        }
    }

    private Topic topic(List<String> words, String summary) {
        String help = help(words);
        List<Topic> children =
                help.contains(String.join(" ", words) + " COMMAND [FLAGS]")
                        ? Topic.Row.in(help.lines().toList()).stream()
                                .filter(row -> row.term().matches("[a-z]+"))
                                .map(row -> topic(plus(words, row.term()), row.meaning()))
                                .toList()
                        : List.of();
        return new Topic(words, summary, help, children);
    }

    /** The caller is a pipe with no environment. Help that needs more of it fails the build. */
    private String help(List<String> words) {
        StringBuilder text = new StringBuilder();
        InvocationHandler pipe =
                (caller, method, arguments) ->
                        switch (method.getName()) {
                            case "print", "printError" -> text.append(arguments[0]);
                            case "environment" -> Map.of();
                            case "terminalColumns" -> OptionalInt.empty();
                            default -> InvocationHandler.invokeDefault(caller, method, arguments);
                        };
        Caller caller =
                (Caller)
                        Proxy.newProxyInstance(
                                Caller.class.getClassLoader(), new Class<?>[] {Caller.class}, pipe);
        if (dispatcher.run(caller, plus(words, "--help")) != ExitStatus.DONE) {
            throw new IllegalStateException(words + " gives no help: " + text);
        }
        return text.toString();
    }

    private static List<String> plus(List<String> words, String word) {
        return Stream.concat(words.stream(), Stream.of(word)).toList();
    }
}
