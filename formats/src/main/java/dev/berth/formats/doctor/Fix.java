package dev.berth.formats.doctor;

import dev.berth.formats.slurm.config.Statement;
import dev.berth.formats.text.HostLists;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One thing to change. */
sealed interface Fix {
    /** The words for it, when it is needed on these hosts. */
    String text(Set<String> hosts);

    record Advice(String words) implements Fix {
        @Override
        public String text(Set<String> hosts) {
            return words;
        }
    }

    /** A command that ends in the list of hosts. */
    record Command(String start) implements Fix {
        @Override
        public String text(Set<String> hosts) {
            return start + HostLists.compress(HostLists.sorted(hosts));
        }
    }

    /** A line, and those that should stand in its place. */
    record Rewrite(Statement line, List<Statement> replacement) implements Fix {
        @Override
        public String text(Set<String> hosts) {
            List<String> named = HostLists.expand(line.value("NodeName").orElse(""));
            if (hosts.containsAll(named)) {
                return line.place()
                        + (replacement.isEmpty() ? ": remove this line" : ": write:")
                        + lines(replacement.stream());
            }
            String some = HostLists.compress(named.stream().filter(hosts::contains).toList());
            return line.place()
                    + ": take "
                    + some
                    + " off this line"
                    + (replacement.isEmpty() ? "" : ", and add:")
                    + lines(replacement.stream().map(each -> each.with("NodeName", some)));
        }

        private static String lines(Stream<Statement> lines) {
            return lines.map(each -> "\n  " + each.text()).collect(Collectors.joining());
        }
    }
}
