package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.protocol.ControllerClient;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** {@code berth drain} and {@code berth resume}. */
public final class DrainCommand extends FlaggedCommand {
    private static final Flag REASON =
            Flag.valued("reason", "TEXT", "Why; users see it wherever the hardware is missed");

    private final Instance instance;
    private final boolean drains;

    private DrainCommand(Instance instance, boolean drains, List<Flag> flags, Usage usage) {
        super(FlagParser.anyOrder(flags), usage);
        this.instance = instance;
        this.drains = drains;
    }

    public static DrainCommand drain(Instance instance) {
        return new DrainCommand(
                instance,
                true,
                List.of(REASON, CommonFlags.HELP),
                new Usage(
                        "berth drain HOSTS[:DEVICE] --reason=TEXT",
                        "Keep new jobs off a host or a device",
                        "Running jobs go on. Once a drained host is idle, Berth lets go of the GPU"
                                + " driver. DEVICE is a name, a UUID or a PCI address.",
                        "berth drain gpu01:gpu2 --reason='noisy fan'"));
    }

    public static DrainCommand resume(Instance instance) {
        return new DrainCommand(
                instance,
                false,
                List.of(CommonFlags.HELP),
                new Usage(
                        "berth resume HOSTS[:DEVICE]",
                        "Put a drained host or device back in service",
                        "",
                        "berth resume gpu01:gpu2"));
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.operands().size() != 1) {
            throw new BadInputException(
                    "name hosts, or a device on them, as in gpu[01-02] or gpu01:gpu2; `berth hosts`"
                            + " lists them");
        }
        Optional<String> reason = arguments.value(REASON).filter(text -> !text.isBlank());
        if (drains && reason.isEmpty()) {
            throw new BadInputException(
                    "say why, as in --reason='driver upgrade'; users will see it");
        }
        String[] target = arguments.operands().getFirst().split(":", 2);
        List<String> hosts = HostLists.expand(target[0]);
        ControllerClient controller = instance.controller(caller);
        ClusterView cluster = controller.cluster();
        // Every name is checked before anything changes.
        Map<String, List<String>> hostsByDevice = new TreeMap<>();
        for (String name : hosts) {
            if (!cluster.contains(name)) {
                throw new BadInputException(
                        "no host is named " + Texts.quote(name) + "; `berth hosts` lists them");
            }
            hostsByDevice
                    .computeIfAbsent(
                            target.length == 1 ? "" : device(cluster.host(name).host(), target[1]),
                            _ -> new ArrayList<>())
                    .add(name);
        }
        hostsByDevice.forEach((device, some) -> controller.hosts().drain(some, device, reason));
        if (!drains) {
            ClusterView after = controller.cluster(hosts);
            hostsByDevice.forEach(
                    (device, some) ->
                            some.forEach(name -> sayWhatRemains(caller, after.host(name), device)));
        }
        return ExitStatus.DONE;
    }

    private static String device(Host host, String wanted) {
        List<Device> devices = host.hardware().devices();
        return devices.stream()
                .filter(
                        device ->
                                !wanted.isEmpty()
                                        && Stream.of(
                                                        device.name(),
                                                        device.uuid(),
                                                        device.pciAddress())
                                                .anyMatch(wanted::equalsIgnoreCase))
                .map(Device::name)
                .findFirst()
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        host.name()
                                                + " has no device "
                                                + Texts.quote(wanted)
                                                + "; `berth inventory` lists them"));
    }

    private static void sayWhatRemains(Caller caller, HostView host, String device) {
        for (Outage outage : host.outages()) {
            if (outage.isWholeHost() || outage.device().equals(device)) {
                caller.printError(
                        "berth: "
                                + (outage.isWholeHost() ? host.name() : host.name() + ":" + device)
                                + " is still out of service: "
                                + Texts.printable(outage.reason())
                                + "\n");
            }
        }
    }
}
