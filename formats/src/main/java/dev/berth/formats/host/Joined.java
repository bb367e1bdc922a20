package dev.berth.formats.host;

import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Finds the devices that can reach each other over some kind of link. */
public final class Joined {
    private Joined() {}

    /** The groups, and the devices in each, keep the order given. */
    public static List<List<Device>> groups(
            List<Device> devices, BiPredicate<Device, Device> areLinked) {
        List<List<Device>> groups = new ArrayList<>();
        List<Device> rest = new ArrayList<>(devices);
        while (!rest.isEmpty()) {
            List<Device> group = new ArrayList<>(List.of(rest.removeFirst()));
            for (int at = 0; at < group.size(); at++) {
                for (Device other : List.copyOf(rest)) {
                    if (areLinked.test(group.get(at), other)) {
                        group.add(other);
                        rest.remove(other);
                    }
                }
            }
            groups.add(devices.stream().filter(group::contains).toList());
        }
        return groups;
    }
}
