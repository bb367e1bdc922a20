package dev.berth.formats.slurm.config;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.slurm.Constraints;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Imports Slurm's files. They only make sense together, so the first brings in the rest. */
public final class SlurmImporter implements Importer {
    /** How the reason starts for a device that gres.conf lists and {@code Gres=} does not count. */
    public static final String UNCOUNTED = "in gres.conf, but not counted by Gres= in slurm.conf";

    private static final int MAX_FLAWS_NOTED = 5;

    @Override
    public String format() {
        return "slurm.conf, gres.conf, topology.conf or scontrol show node";
    }

    @Override
    public boolean recognises(String text) {
        return SlurmCluster.recognises(text);
    }

    @Override
    public void read(Source source, Survey survey) {
        List<Source> own =
                survey.given().stream().filter(given -> recognises(given.text())).toList();
        if (!survey.claim(own.isEmpty() ? source : own.getFirst())) {
            return;
        }
        SlurmCluster cluster = SlurmCluster.read(own);
        if (cluster.hosts().isEmpty() && survey.given().size() == own.size()) {
            throw cluster.flaws().stream()
                    .findFirst()
                    .map(
                            flaw ->
                                    flaw.place()
                                            .fault(
                                                    Texts.printable(
                                                            flaw.problem()
                                                                    + " To mend it, "
                                                                    + flaw.remedy())))
                    .orElseGet(
                            () ->
                                    source.at(0)
                                            .fault(
                                                    "no node is declared; add the file with the"
                                                            + " NodeName lines, or the output of"
                                                            + " scontrol -d show node"));
        }
        cluster.hosts().forEach((host, names) -> sketch(host, names, source, survey));
        cluster.partitions()
                .forEach(partition -> survey.partitions.put(partition.name(), partition));
        cluster.switches().forEach(each -> survey.switches.put(each.name(), each));
        Map<String, String> carried = new HashMap<>(survey.settings.carried());
        carried.putAll(cluster.carried());
        survey.settings = survey.settings.withDefaults(cluster.defaults()).withCarried(carried);
        cluster.notes().forEach(survey::note);
        cluster.flaws().stream()
                .limit(MAX_FLAWS_NOTED)
                .forEach(flaw -> survey.note(flaw.place() + ": " + flaw.problem()));
        if (cluster.flaws().size() > MAX_FLAWS_NOTED) {
            survey.note("Slurm's files have more faults; berth doctor lists them.");
        }
    }

    private static void sketch(SlurmHost host, List<String> names, Source source, Survey survey) {
        Place place =
                host.node()
                        .map(NodeLine::statement)
                        .or(() -> host.lines().stream().map(GresLine::statement).findFirst())
                        .map(Statement::place)
                        .orElse(source.at(0));
        HostSketch sketch = survey.host(names, place, Evidence.DECLARED);
        host.shape().ifPresent(shape -> processors(shape, sketch, survey));
        host.reported().ifPresent(node -> amounts(node, sketch, survey));
        host.declared().ifPresent(node -> amounts(node, sketch, survey));
        sketch.outage = host.outage().isEmpty() ? null : host.outage();
        devices(host, sketch, survey);
        host.reported().ifPresent(node -> use(node, sketch, survey));
    }

    private static void processors(Shape shape, HostSketch sketch, Survey survey) {
        sketch.shape =
                new HostSketch.Shape(shape.sockets(), shape.coresPerSocket(), shape.threads());
        if (!shape.isLaidOut()) {
            survey.note("Where a node has only CPUs=, they were taken to be on one socket.");
        }
        if (!shape.addsUp()) {
            survey.note("Where CPUs= is not the number of cores or threads, it was not used.");
        } else if (shape.cpusPerCore() < shape.threads()) {
            survey.note(
                    "Where CPUs= counts cores, a CPU is a core to Slurm but a thread to Berth.");
        }
    }

    private static void amounts(NodeLine node, HostSketch sketch, Survey survey) {
        if (node.memoryMib() > 0) {
            sketch.memoryMib = node.memoryMib();
            sketch.systemMemoryMib = Math.min(node.systemMemoryMib(), node.memoryMib());
        }
        if (node.diskMib() > 0) {
            sketch.diskMib = node.diskMib();
        }
        for (String feature : node.features()) {
            if (Constraints.isFeatureName(feature)) {
                sketch.features.add(feature);
            } else {
                survey.note(
                        "No constraint can name the feature "
                                + Texts.quote(feature)
                                + ", so it was left out.");
            }
        }
        sketch.weight = node.weight();
        sketch.systemLogicalCpus = node.systemCpus();
        sketch.systemCoreCount = node.systemCpus().isEmpty() ? node.systemCoreCount() : 0;
    }

    private static void use(NodeLine node, HostSketch sketch, Survey survey) {
        Statement report = node.statement();
        int threadsPerCpu =
                node.shape().map(shape -> shape.threads() / shape.cpusPerCore()).orElse(1);
        sketch.busyCpuCount = report.number(Hardware.MAX_CPUS, "CPUAlloc") * threadsPerCpu;
        sketch.busyMemoryMib =
                Math.min(node.memoryMib(), report.read(Sizes::parseMib, "AllocMem").orElse(0L));
        DeviceUse.mark(report, sketch.devices, survey);
    }

    private static void devices(SlurmHost host, HostSketch sketch, Survey survey) {
        DeclaredDevices declared = new DeclaredDevices(host);
        for (DeclaredDevice device : declared.all()) {
            DeviceSketch made =
                    sketch.device(
                            device.kind,
                            device.line.map(line -> line.statement().place()).orElse(sketch.place));
            made.type = device.type;
            made.file = device.file;
            made.shards = (int) device.shards;
            made.onlyByType = device.isSlice() && !device.type.isEmpty();
            made.logicalCores = localCores(host, device, survey);
            if (device.entry.isEmpty() && host.node().isPresent()) {
                made.outage = UNCOUNTED;
            }
            if (device.line.isEmpty() && !host.lines(device.kind).isEmpty()) {
                survey.note("Gres= counts devices that gres.conf does not list; see berth doctor.");
            }
        }
        links(declared.all(), sketch, survey);
        for (String amount : declared.amounts()) {
            survey.note("The resource " + amount + " is an amount, not devices, and was left out.");
        }
        if (!host.lines(GresCount.MPS).isEmpty()
                || GresCount.total(host.gres(), GresCount.MPS) > 0) {
            survey.note(
                    "On a host without shards, MPS shares were read as shards: ask with"
                            + " --gres=shard:N.");
        }
        if (host.autoDetect() && host.node().isEmpty() && declared.all().isEmpty()) {
            survey.note(
                    "gres.conf leaves the GPUs to AutoDetect; add slurm.conf or nvidia-smi's"
                            + " output.");
        }
    }

    /** From Cores=, or else from the sockets that scontrol shows for the device's type. */
    private static IdSet localCores(SlurmHost host, DeclaredDevice device, Survey survey) {
        IdSet cores = device.line.map(GresLine::cores).orElse(IdSet.EMPTY);
        Optional<Shape> shape = host.shape();
        if (shape.isPresent() && cores.next(shape.get().cores()) >= 0) {
            survey.note(
                    "A Cores= that goes past its node's last core was not used; see berth doctor.");
            return IdSet.EMPTY;
        }
        if (!cores.isEmpty() || shape.isEmpty() || host.reported().isEmpty()) {
            return cores;
        }
        NodeLine report = host.reported().get();
        for (GresCount entry : report.gres()) {
            if (entry.name().equals(device.kind) && entry.type().equalsIgnoreCase(device.type)) {
                IdSet sockets = report.statement().place().checked(() -> entry.numbers("S"));
                if (sockets.size() > 1) {
                    survey.note(
                            "scontrol does not show which card is on which socket; gres.conf or"
                                    + " nvidia-smi topo -m does.");
                }
                return sockets.size() < shape.get().sockets()
                        ? shape.get().coresOf(sockets)
                        : IdSet.EMPTY;
            }
        }
        return cores;
    }

    /** A row of Links= is in PCI order, and its -1 tells where in that order its own device is. */
    private static void links(List<DeclaredDevice> devices, HostSketch sketch, Survey survey) {
        for (int one = 0; one < devices.size(); one++) {
            List<Integer> row = devices.get(one).links();
            for (int other = 0; other < one && !row.isEmpty(); other++) {
                List<Integer> column = devices.get(other).links();
                if (column.isEmpty() || !devices.get(other).kind.equals(devices.get(one).kind)) {
                    continue;
                }
                int here = row.indexOf(GresLine.SELF);
                int there = column.indexOf(GresLine.SELF);
                if (row.size() != column.size()
                        || here < 0
                        || there < 0
                        || here == there
                        || !row.get(there).equals(column.get(here))) {
                    survey.note(
                            "Links= that contradict each other were not used; see berth doctor.");
                } else if (row.get(there) > 0) {
                    sketch.link(
                            sketch.devices.get(other),
                            sketch.devices.get(one),
                            Link.bonded(row.get(there)));
                }
            }
        }
    }
}
