package dev.berth.formats.hwloc;

import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A named matrix of values between objects. */
final class Distances {
    private final List<Part> members;
    private final long[] values;

    private Distances(List<Part> members, long[] values) {
        this.members = members;
        this.values = values;
    }

    static Optional<Distances> read(XmlElement topology, String name, List<Part> parts) {
        return topology.children().stream()
                .filter(child -> child.name().startsWith("distances2"))
                .filter(child -> child.attribute("name").equals(name))
                .findFirst()
                .map(matrix -> read(matrix, parts));
    }

    private static Distances read(XmlElement matrix, List<Part> parts) {
        Map<String, Part> byIndex = new HashMap<>();
        parts.forEach(part -> byIndex.put(part.attribute("gp_index"), part));
        List<Part> members = new ArrayList<>();
        for (String word : words(matrix, "indexes")) {
            Part member = byIndex.get(word.substring(word.indexOf(':') + 1));
            if (member == null) {
                throw matrix.place()
                        .fault(
                                "the matrix names "
                                        + Texts.quote(word)
                                        + ", which is not in the file");
            }
            members.add(member);
        }
        List<String> cells = words(matrix, "u64values");
        if (cells.size() != (long) members.size() * members.size()
                || !cells.stream().allMatch(cell -> cell.matches("\\d{1,12}"))) {
            throw matrix.place()
                    .fault(
                            "the matrix lacks a number for each pair of its objects; run lstopo"
                                    + " again");
        }
        return new Distances(members, cells.stream().mapToLong(Long::parseLong).toArray());
    }

    private static List<String> words(XmlElement matrix, String name) {
        return matrix.children(name).stream()
                .flatMap(line -> Arrays.stream(line.text().split("\\s+")))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Zero if either is not in the matrix. */
    long between(Found first, Found second) {
        int row = position(first);
        int column = position(second);
        return row < 0 || column < 0 ? 0 : values[row * members.size() + column];
    }

    /** The sum from the device to every NVSwitch. */
    long toSwitches(Found device) {
        int row = position(device);
        long sum = 0;
        for (int column = 0; row >= 0 && column < members.size(); column++) {
            Part member = members.get(column);
            if (member.attribute("subtype").equals("NVSwitch")
                    || member.pciClass().equals("0680")) {
                sum += values[row * members.size() + column];
            }
        }
        return sum;
    }

    private int position(Found device) {
        for (int at = 0; at < members.size(); at++) {
            if (members.get(at) == device.anchor() || device.handles().contains(members.get(at))) {
                return at;
            }
        }
        return -1;
    }
}
