package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Names;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Node;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The kinds of value that recur in a cluster file. */
final class Values {
    private static final int MAX_TEXT = 1024;
    private static final int MAX_LISTED = 16;
    private static final Pattern DECIMAL =
            Pattern.compile("-?\\d{0,20}\\.?\\d{1,40}(?:[eE][+-]?\\d{1,3})?");

    private static final Pattern BLANK_BETWEEN_NAMES = Pattern.compile("[^,\\s]\\s++[^,\\s]");

    private Values() {}

    /** Builds part of the model, whose complaints are given the node's place. */
    static <T> T checked(Node node, Supplier<T> builder) {
        try {
            return builder.get();
        } catch (IllegalArgumentException fault) {
            throw node.fault(Texts.printable(String.valueOf(fault.getMessage())));
        }
    }

    static long size(Node node) {
        return node.read(Sizes::parseMib);
    }

    static boolean isDecimal(String text) {
        return DECIMAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text));
    }

    static double decimal(Node node, String example) {
        if (!isDecimal(node.text())) {
            throw node.fault(
                    Texts.quote(node.text()) + " is not a number; write one like " + example);
        }
        return Double.parseDouble(node.text());
    }

    static String text(Node node) {
        if (node.text().length() > MAX_TEXT) {
            throw node.fault("too long; the limit is " + MAX_TEXT + " characters");
        }
        return node.text().strip();
    }

    /** A name that can be typed in a flag and put in a variable or a path. */
    static String name(Node node) {
        return name(node, text(node));
    }

    static boolean isName(String text) {
        return Names.isName(text);
    }

    private static String name(Node node, String name) {
        try {
            return Names.checked(name);
        } catch (BadInputException fault) {
            throw node.fault(fault.getMessage());
        }
    }

    /** A host list, or a list of them. */
    static List<String> hostNames(Node node) {
        List<String> names = new ArrayList<>();
        for (Node list : node.oneOrMore()) {
            if (BLANK_BETWEEN_NAMES.matcher(list.text()).find()) {
                throw list.fault(
                        "a name cannot have a space; to give several, put commas between them");
            }
            for (String name : list.read(HostLists::expand)) {
                names.add(name(list, name));
            }
            if (names.size() > HostLists.MAX_HOSTS) {
                throw node.fault("too many names; the limit is " + HostLists.MAX_HOSTS);
            }
        }
        if (names.isEmpty()) {
            throw node.fault("there is no name here; write one like gpu01 or gpu[01-04]");
        }
        return names;
    }

    /** CPU ids, which must be among the host's if those are known. */
    static IdSet cpus(Node node, IdSet all) {
        IdSet cpus = IdSet.EMPTY;
        for (Node part : node.oneOrMore()) {
            cpus = cpus.union(checked(part, () -> IdSet.parse(part.text())));
        }
        if (!all.isEmpty() && !all.containsAll(cpus)) {
            throw node.fault(
                    "the host has no CPU "
                            + Texts.shorten(cpus.minus(all).toString())
                            + "; its CPUs are "
                            + all);
        }
        return cpus;
    }

    static Device device(Node node, String name, List<Device> devices) {
        for (Device device : devices) {
            if (device.name().equals(name)) {
                return device;
            }
        }
        List<String> names = devices.stream().map(Device::name).toList();
        throw node.fault(
                "the host has no device "
                        + Texts.quote(name)
                        + (names.isEmpty()
                                ? "; list it under devices"
                                : "; it has " + HostLists.compress(names)));
    }

    static BadInputException unknown(
            Node node, String what, String name, Collection<String> known) {
        String advice =
                known.size() <= MAX_LISTED || Spelling.nearest(name, known).isPresent()
                        ? Spelling.advice(name, known)
                        : "describe it, or take it out here";
        return node.fault("no " + what + " is named " + Texts.quote(name) + "; " + advice);
    }
}
