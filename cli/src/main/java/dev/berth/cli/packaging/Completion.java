package dev.berth.cli.packaging;

import static java.util.stream.Collectors.joining;

import dev.berth.formats.text.ShellWords;

import java.util.ArrayList;
import java.util.List;

/** A program's completion for each shell: its commands, then their flags, and otherwise files. */
final class Completion {
    private Completion() {}

    static String bash(Topic program) {
        StringBuilder cases = new StringBuilder();
        for (Topic topic : deepestFirst(program)) {
            String flags =
                    topic.options().stream()
                            .map(
                                    flag ->
                                            flag.name()
                                                    + (flag.isLong() && flag.takesValue()
                                                            ? "="
                                                            : ""))
                            .collect(joining(" "));
            String verbs = topic.verbs().stream().map(Topic.Row::term).collect(joining(" "));
            cases.append(
                    "    '%s'*) depth=%d verbs='%s' flags='%s' ;;\n"
                            .formatted(path(topic), topic.words().size(), verbs, flags));
        }
        return """
        _berth_%1$s() {
          local IFS=$' \\t\\n' depth verbs flags
          case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
        %2$s  esac
          COMPREPLY=()
          if [[ $2 == -* ]]; then
            COMPREPLY=($(compgen -W "$flags" -- "$2"))
            if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
          elif ((COMP_CWORD == depth)); then
            COMPREPLY=($(compgen -W "$verbs" -- "$2"))
          fi
          return 0
        }
        complete -o default -F _berth_%1$s %1$s
        """
                .formatted(program.name(), cases);
    }

    static String zsh(Topic program) {
        StringBuilder cases = new StringBuilder();
        for (Topic topic : deepestFirst(program)) {
            List<String> specifications = new ArrayList<>();
            for (Topic.Option flag : topic.options()) {
                specifications.add(
                        "*"
                                + flag.name()
                                + (flag.isLong() && flag.takesValue() ? "=" : "")
                                + "["
                                + zshText(flag.meaning())
                                + "]"
                                + (flag.takesValue()
                                        ? ":"
                                                + zshText(flag.label())
                                                + (flag.takesPath() ? ":_files" : ": ")
                                        : ""));
            }
            if (!topic.verbs().isEmpty()) {
                specifications.add(
                        topic.verbs().stream()
                                .map(
                                        verb ->
                                                verb.term()
                                                        + "\\:"
                                                        + verb.meaning()
                                                                .replaceAll("\\W", "\\\\$0"))
                                .collect(joining(" ", "1:command:((", "))")));
            }
            specifications.add("*:file:_files");
            cases.append(
                    "  '%s'*)\n    shift %2$d words; (( CURRENT -= %2$d ))\n    _arguments %3$s ;;\n"
                            .formatted(
                                    path(topic),
                                    topic.words().size() - 1,
                                    specifications.stream()
                                            .map(ShellWords::quote)
                                            .collect(joining(" \\\n      "))));
        }
        return "#compdef %s\ncase \"${words[2,CURRENT-1]} \" in\n%sesac\n"
                .formatted(program.name(), cases);
    }

    static String fish(Topic program) {
        String typed = "__berth_" + program.name();
        StringBuilder script =
                new StringBuilder(
                        """
                        # Whether the words after the program's name match this pattern.
                        function %s
                            set -l words (commandline -opc)
                            string match -q -- $argv[1] "$words[2..-1] "
                        end
                        """
                                .formatted(typed));
        for (Topic topic : program.tree()) {
            String start = "complete -c " + program.name() + " -n '" + typed + " \"";
            for (Topic.Row verb : topic.verbs()) {
                script.append(
                        "%s%s\"' -f -a %s -d %s\n"
                                .formatted(
                                        start,
                                        path(topic).isEmpty() ? " " : path(topic),
                                        verb.term(),
                                        fishText(verb.meaning())));
            }
            for (Topic.Option flag : topic.options()) {
                script.append(
                        "%s%s*\"' %s %s%s -d %s\n"
                                .formatted(
                                        start,
                                        path(topic),
                                        flag.isLong()
                                                ? "-l"
                                                : flag.name().length() == 2 ? "-s" : "-o",
                                        flag.name().substring(flag.isLong() ? 2 : 1),
                                        flag.takesPath() ? " -r" : flag.takesValue() ? " -x" : "",
                                        fishText(flag.meaning())));
            }
        }
        return script.toString();
    }

    /** A shell takes the first case that matches. */
    private static List<Topic> deepestFirst(Topic program) {
        return program.tree().reversed();
    }

    /** The words after the program's name, each followed by a space. */
    private static String path(Topic topic) {
        return topic.words().stream().skip(1).map(word -> word + " ").collect(joining());
    }

    private static String zshText(String text) {
        return text.replaceAll("[\\[\\]:\\\\]", "\\\\$0");
    }

    private static String fishText(String text) {
        return "'" + text.replaceAll("['\\\\]", "\\\\$0") + "'";
    }
}
