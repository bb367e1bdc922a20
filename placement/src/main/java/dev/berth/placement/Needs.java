package dev.berth.placement;

import dev.berth.placement.hardware.Device;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The checker's own matching of devices to needs. No device serves two needs. */
final class Needs {
    /** So many devices that suit. */
    record Need(long count, Predicate<Device> suits) {}

    private Needs() {}

    /** Whether some {@code many} of the needs can be met at once. */
    static boolean canMeet(List<Device> devices, List<Need> needs, long many) {
        return canMeet(devices, needs, many, Map.of());
    }

    private static boolean canMeet(
            List<Device> devices, List<Need> needs, long many, Map<String, Need> serving) {
        if (many <= 0 || many > needs.size()) {
            return many <= 0;
        }
        Need need = needs.getFirst();
        Map<String, Need> more = new HashMap<>(serving);
        boolean met = serve(devices, need, more);
        List<Need> rest = needs.subList(1, needs.size());
        return (met && canMeet(devices, rest, many - 1, more))
                || canMeet(devices, rest, many, serving);
    }

    /** Adds the need's devices to those that are serving, by name. False if there are too few. */
    static boolean serve(List<Device> devices, Need need, Map<String, Need> serving) {
        long found = 0;
        while (found < need.count() && findOne(devices, need, serving, new HashSet<>())) {
            found++;
        }
        return found == need.count();
    }

    /** Gives the need one more device, moving other needs to other devices if it must. */
    private static boolean findOne(
            List<Device> devices, Need need, Map<String, Need> serving, Set<String> tried) {
        for (Device device : devices) {
            if (need.suits().test(device) && serving.putIfAbsent(device.name(), need) == null) {
                return true;
            }
        }
        for (Device device : devices) {
            Need other = serving.get(device.name());
            if (other != null
                    && !other.equals(need)
                    && need.suits().test(device)
                    && tried.add(device.name())
                    && findOne(devices, other, serving, tried)) {
                serving.put(device.name(), need);
                return true;
            }
        }
        return false;
    }
}
