package dev.berth.formats.fabric;

import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** What an answer adds when it has chosen FABRIC's hosts, which only FABRIC can reserve. */
public final class Fablib {
    /** The feature that marks FABRIC's hosts, in an exported cluster file too. */
    static final String FEATURE = "fabric-testbed";

    private static final long MIB_PER_GIB = 1024;

    private Fablib() {}

    /** A warning, then a line of Python for each host; nothing if no host is FABRIC's. */
    public static List<String> notes(ClusterView view, Placement placement) {
        List<String> notes = new ArrayList<>();
        for (HostPlacement part : placement.hosts()) {
            Host host = view.host(part.host()).host();
            if (host.features().contains(FEATURE)) {
                notes.add(call("node" + (notes.size() + 1), host, part.resources()));
            }
        }
        if (!notes.isEmpty()) {
            notes.addFirst(
                    "Nothing is reserved on FABRIC. To ask for this there, add to a fablib slice:");
        }
        return notes;
    }

    private static String call(String node, Host host, Resources resources) {
        StringJoiner arguments = new StringJoiner(", ", node + " = slice.add_node(", ")");
        arguments.add("name=" + quoted(node));
        arguments.add("site=" + quoted(host.site().toUpperCase(Locale.ROOT)));
        arguments.add("host=" + quoted(host.name()));
        amount(arguments, "cores", resources.cpus().size());
        amount(arguments, "ram", Math.ceilDiv(resources.memoryMib(), MIB_PER_GIB));
        amount(arguments, "disk", Math.ceilDiv(resources.diskMib(), MIB_PER_GIB));
        StringBuilder call = new StringBuilder(arguments.toString());
        for (String name : resources.deviceNames()) {
            Device device = host.hardware().device(name).orElseThrow();
            String model =
                    device.type().isEmpty()
                            ? (device.kind().toUpperCase(Locale.ROOT) + "_" + device.model())
                                    .replaceAll("\\W+", "_")
                            : device.type();
            call.append(
                    "; %s.add_component(model=%s, name=%s)"
                            .formatted(node, quoted(model), quoted(name)));
        }
        return call.toString();
    }

    private static void amount(StringJoiner arguments, String name, long amount) {
        if (amount > 0) {
            arguments.add(name + "=" + amount);
        }
    }

    private static String quoted(String text) {
        return '"' + Texts.printable(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
