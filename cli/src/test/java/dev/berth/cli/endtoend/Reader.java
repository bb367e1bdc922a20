package dev.berth.cli.endtoend;

import dev.berth.cli.docs.Page;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Types a page's examples into one shell, in a folder of its own, and compares what happens. */
final class Reader {
    /** What could change this machine, reach another, or build the project again. */
    private static final Pattern UNSAFE =
            Pattern.compile(
                    "\\b(sudo|ssh|scp|apt|apt-get|dpkg|systemctl|kubectl|docker|mvn)\\s|--system|--kubeconfig"
                        + "|://|\\b(?!127\\.)\\d+(\\.\\d+){3}\\b|(?<![\\w/])(scripts|bench|/usr|/opt|/var)/(?!bin/env)");

    private static final Pattern LIFECYCLE =
            Pattern.compile("berth (up|down|reload|join|run --cluster)\\b");
    private static final String TIMES_AND_IDS =
            "\\d{4}-\\d\\d-\\d\\d(T[\\d:]+(Z|[+-][\\d:]+)?)?|\\b\\d\\d?:\\d\\d(:\\d\\d)?\\b"
                    + "|\\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun|today|tomorrow)\\b"
                    + "|(?<=[Jj]ob |cluster |process )\\d+|(?m:^\\d+(?=[ _]))";

    private final Lab lab;
    private final Page page;
    private final Path folder;

    Reader(Lab lab, Page page) {
        this.lab = lab;
        this.page = page;
        folder = lab.folder().resolve(page.file().getFileName());
    }

    boolean hasOwnInstance() {
        return page.examples().stream()
                .anyMatch(
                        example -> LIFECYCLE.matcher(example.before() + example.commands()).find());
    }

    /** Returns what did not go as the page says. */
    List<String> follow() throws IOException {
        List<Page.Example> examples = page.examples();
        for (Page.Example example : examples) {
            Matcher unsafe = UNSAFE.matcher(withStandIns(example).replaceAll(" #.*", ""));
            if (unsafe.find()) {
                return List.of(
                        "%s: a test must not run '%s', so mark the block or that line as not run"
                                .formatted(example.place(), unsafe.group().strip()));
            }
        }
        StringBuilder script =
                new StringBuilder(
                        """
                        cp -R '%1$s/cli/src/test/docs' '%2$s' && cd '%2$s' || exit
                        ln -s '%1$s'/{examples,agent,packaging,cli/target/berth/bin/berth} .
                        mkdir tmp backups results
                        export CHECKOUT='%1$s' HOME=$PWD PATH=$PWD/bin:$PATH
                        unset "${!XDG_@}"
                        """
                                .formatted(Lab.CHECKOUT, folder));
        script.append(
                hasOwnInstance()
                        ? "export BERTH_HOME=$PWD/state; trap 'berth down --cancel-jobs' EXIT\n"
                        : "trap 'cd; . ./tidy.sh' EXIT\n");
        for (int index = 0; index < examples.size(); index++) {
            Path result = folder.resolve("results/" + index);
            script.append(
                    """
                    : >'%1$s.failed'
                    trap 'echo "$? ${BASH_COMMAND//[[:space:]]/ }" >>"%1$s.failed"' ERR
                    %2$s
                    {
                    %3$s
                    } >'%1$s' 2>&1
                    """
                            .formatted(
                                    result,
                                    preparation(examples.get(index)),
                                    typed(examples.get(index))));
        }
        Lab.Result whole = lab.run(script + "trap - ERR");
        List<String> faults = new ArrayList<>();
        for (int index = 0; index < examples.size(); index++) {
            Path result = folder.resolve("results/" + index);
            if (!Files.exists(result)) {
                faults.add(
                        examples.get(index).place() + ": the shell ended early: " + whole.error());
                break;
            }
            compare(examples.get(index), result, faults);
        }
        return faults;
    }

    private static String preparation(Page.Example example) {
        List<String> lines = new ArrayList<>(example.before());
        int index = 0;
        for (String value : example.standIns().values()) {
            lines.add("standIn" + index++ + "=" + value);
        }
        return String.join("\n", lines);
    }

    private static String withStandIns(Page.Example example) {
        String commands = example.commands();
        int index = 0;
        for (Map.Entry<String, String> standIn : example.standIns().entrySet()) {
            commands = commands.replace(standIn.getKey(), "${standIn" + index++ + "}");
        }
        return commands;
    }

    private String typed(Page.Example example) {
        String commands =
                withStandIns(example)
                        .replaceAll(
                                "(?<=[\\s='\"])/(?=(etc|tmp|backups)/)",
                                Matcher.quoteReplacement(folder + "/"));
        if (commands.matches("cat [\\w.-]+") && example.shown().isPresent()) {
            return "[ -e %1$s ] || cat >%1$s <<'SHOWN'\n%2$sSHOWN\n%3$s"
                    .formatted(commands.substring(4), example.shown().get(), commands);
        } else if (commands.startsWith("#!") || commands.startsWith("#SBATCH")) {
            return "cat >shown.sh <<'SHOWN'\n#!/bin/bash -e\n%s\nSHOWN\nsbatch --wait -o shown.out shown.sh\ncat shown.out"
                    .formatted(commands);
        }
        return commands;
    }

    private static void compare(Page.Example example, Path result, List<String> faults)
            throws IOException {
        String output = Files.readString(result);
        Set<Integer> expected = new HashSet<>(example.statuses());
        // A transcript shows its verdict, and so its status.
        example.shown().filter(shown -> shown.startsWith("later")).ifPresent(_ -> expected.add(3));
        example.shown().filter(shown -> shown.startsWith("never")).ifPresent(_ -> expected.add(4));
        List<String> failed = Files.readAllLines(Path.of(result + ".failed"));
        Set<Integer> statuses =
                failed.stream()
                        .map(line -> Integer.valueOf(line.split(" ", 2)[0]))
                        .collect(Collectors.toSet());
        if (!expected.containsAll(statuses)
                || (example.shown().isEmpty() && !statuses.containsAll(expected))) {
            faults.add(
                    "%s: expected the statuses %s besides 0, and got %s. The output was:\n%s"
                            .formatted(example.place(), expected, failed, output));
        } else if (example.shown().isPresent() && !shows(example.shown().get(), output)) {
            faults.add(
                    "%s: the page does not show what `%s` printed:\n%s"
                            .formatted(example.place(), example.commands(), output));
        }
    }

    static boolean shows(String shown, String output) {
        return normalised(output)
                .matches(
                        normalised(shown)
                                .lines()
                                .map(
                                        line ->
                                                line.equals("...")
                                                        ? "(?s:.*\n)?"
                                                        : Pattern.quote(line + "\n"))
                                .collect(Collectors.joining()));
    }

    private static String normalised(String text) {
        return text.replaceAll(TIMES_AND_IDS, "#")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().replaceAll(" +", " ") + "\n")
                .collect(Collectors.joining());
    }
}
