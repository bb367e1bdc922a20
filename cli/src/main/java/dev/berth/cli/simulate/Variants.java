package dev.berth.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Caller;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.inventory.Source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The flags that say what to compare, and the clusters that they come to. */
final class Variants {
    static final Flag WITH =
            Flag.valued(
                    "with", "FILE", "Compare: the cluster with this file merged in; may repeat");
    static final Flag INSTEAD =
            Flag.valued("instead", "FILE", "Compare: the cluster in this file alone; may repeat");
    static final Flag SET =
            Flag.valued("set", "KEY=VALUE", "Compare: the cluster with this setting; may repeat");
    static final Flag POLICY =
            Flag.valued("policy", "NAME", "Place by berth, best-fit or lowest-index; may repeat");

    private static final int MAX_VARIANTS = 16;
    private static final Pattern SETTING = Pattern.compile("(\\w+)=(.+)");

    /** A cluster, and what a report calls it. */
    record Named(String name, Inventory inventory) {}

    private record Files(String name, List<Source> sources) {
        Files plus(String newName, Source source) {
            return new Files(newName, Stream.concat(sources.stream(), Stream.of(source)).toList());
        }
    }

    private Variants() {}

    /** The cluster as given, then each other one; all of those under each policy. */
    static List<Named> read(Caller caller, Arguments arguments, String name, List<String> paths) {
        Files given = new Files(name, ClusterFiles.sources(caller, paths));
        List<Files> clusters = new ArrayList<>(List.of(given));
        for (Match match : arguments.matches()) {
            String value = match.value();
            if (match.is(WITH)) {
                clusters.add(
                        given.plus(
                                unique(clusters, "with ", value),
                                ClusterFiles.sources(caller, List.of(value)).getFirst()));
            } else if (match.is(INSTEAD)) {
                clusters.add(
                        new Files(
                                unique(clusters, "", value),
                                ClusterFiles.sources(caller, List.of(value))));
            } else if (match.is(SET)) {
                clusters.add(given.plus(value, setting(SET, value)));
            }
        }
        List<String> policies =
                arguments.values(POLICY).stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .distinct()
                        .toList();
        List<Files> all = new ArrayList<>(policies.isEmpty() ? clusters : List.of());
        for (Files cluster : clusters) {
            for (String policy : policies) {
                all.add(
                        cluster.plus(
                                clusters.size() == 1 ? policy : cluster.name() + ", " + policy,
                                setting(POLICY, "placement=" + policy)));
            }
        }
        if (all.size() > MAX_VARIANTS) {
            throw new BadInputException(
                    "that is " + all.size() + " variants to compare; the limit is " + MAX_VARIANTS);
        }
        return all.stream().map(files -> new Named(files.name(), inventory(files))).toList();
    }

    private static Inventory inventory(Files files) {
        try {
            return ClusterSources.inventory(files.sources());
        } catch (BadInputException fault) {
            // A flag has no lines to number.
            throw new BadInputException(
                    String.valueOf(fault.getMessage()).replaceFirst("^(--\\w+):1:", "$1:"));
        }
    }

    /** A cluster file of one setting, so that it is read and checked as any other. */
    private static Source setting(Flag flag, String text) {
        Matcher setting = SETTING.matcher(text);
        if (!setting.matches()) {
            throw new BadInputException(
                    flag.dashed()
                            + " takes "
                            + (flag.equals(SET)
                                    ? "a setting and its value, as in fair_share_weight=0"
                                    : "a policy's name"));
        }
        return Source.of(
                flag.dashed(),
                ("settings: {" + setting.group(1) + ": " + setting.group(2) + "}\n")
                        .getBytes(UTF_8));
    }

    /** A file goes by its name alone, unless an earlier one has that too. */
    private static String unique(List<Files> earlier, String prefix, String path) {
        String name = prefix + shortName(path);
        return earlier.stream().anyMatch(files -> files.name().equals(name))
                ? prefix + ClusterFiles.name(path)
                : name;
    }

    static String shortName(String path) {
        return ClusterFiles.name(path.substring(path.lastIndexOf('/') + 1));
    }
}
