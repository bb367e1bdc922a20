package dev.berth.cli.status;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.GpuUse;
import dev.berth.scheduler.lease.Lease;

import tools.jackson.core.JsonGenerator;

import java.util.ArrayList;
import java.util.List;

/** {@code berth gpus}: what is used of what is allocated. */
public final class GpusCommand extends FlaggedCommand {
    private final Instance instance;

    public GpusCommand(Instance instance) {
        super(
                FlagParser.anyOrder(List.of(CommonFlags.JSON, CommonFlags.HELP)),
                new Usage(
                        "berth gpus [--json]",
                        "Show GPU use against allocation, idle holds and stray processes",
                        "The figures are from the last check, a few seconds ago. Emulated hosts"
                                + " have none.",
                        "berth gpus"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        ControllerClient controller = instance.controller(caller);
        List<GpuUse> uses = controller.hosts().gpuUse();
        List<LeasedCard> leased = leased(controller);
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(
                    JsonWriter.object(
                                    json -> {
                                        JsonWriter.objects(
                                                json, "uses", uses, use -> write(json, use));
                                        if (!leased.isEmpty()) {
                                            JsonWriter.objects(
                                                    json,
                                                    "leased",
                                                    leased,
                                                    card -> {
                                                        json.writeStringProperty(
                                                                "host", card.host());
                                                        json.writeStringProperty(
                                                                "device", card.device());
                                                        json.writeStringProperty(
                                                                "lease", card.lease().name());
                                                        json.writeStringProperty(
                                                                "user",
                                                                card.lease().owner().name());
                                                    });
                                        }
                                    })
                            + "\n");
        } else if (uses.isEmpty() && leased.isEmpty()) {
            caller.show(
                    "No real GPU was held or in use at the last check. `berth hosts` shows what is"
                            + " free.\n");
        } else {
            Table table = new Table("HOST", "GPU", "JOB", "ALLOCATED", "USED", "LOAD", "NOTE");
            for (GpuUse use : uses) {
                table.row(
                        use.host(),
                        use.device(),
                        use.job() == 0 ? "-" : Long.toString(use.job()),
                        use.job() == 0 ? "-" : Sizes.approximateMib(use.allocatedMib()),
                        Sizes.approximateMib(use.usedMib()),
                        use.loadPercent().isPresent() ? use.loadPercent().getAsInt() + "%" : "-",
                        use.note(Durations::print));
            }
            leased.forEach(
                    card ->
                            table.row(
                                    card.host(),
                                    card.device(),
                                    "-",
                                    "-",
                                    "-",
                                    "-",
                                    "held by lease "
                                            + card.lease().name()
                                            + " ("
                                            + card.lease().owner().name()
                                            + ")"));
            caller.print(table.render(caller.screen()));
        }
        return ExitStatus.DONE;
    }

    private static void write(JsonGenerator json, GpuUse use) {
        json.writeStringProperty("host", use.host());
        json.writeStringProperty("device", use.device());
        if (use.job() == 0) {
            json.writeStringProperty("stray", use.stray());
        } else {
            json.writeNumberProperty("job", use.job());
            json.writeNumberProperty("allocated_mib", use.allocatedMib());
            json.writeNumberProperty("idle_seconds", use.idle().toSeconds());
        }
        json.writeNumberProperty("used_mib", use.usedMib());
        use.loadPercent().ifPresent(load -> json.writeNumberProperty("load_percent", load));
    }

    private record LeasedCard(String host, String device, Lease lease) {}

    private static List<LeasedCard> leased(ControllerClient controller) {
        List<Lease> leases = controller.leases().current();
        LeasedHosts leased = new LeasedHosts(leases);
        List<LeasedCard> cards = new ArrayList<>();
        for (HostView host :
                leases.isEmpty() ? List.<HostView>of() : controller.cluster().hosts()) {
            for (LeasedHosts.Part part : leased.on(host.name())) {
                host.host().hardware().devices().stream()
                        .filter(
                                device ->
                                        device.isGpu()
                                                && part.resources()
                                                        .deviceNames()
                                                        .contains(device.name()))
                        .forEach(
                                device ->
                                        cards.add(
                                                new LeasedCard(
                                                        host.name(), device.name(), part.lease())));
            }
        }
        return cards;
    }
}
