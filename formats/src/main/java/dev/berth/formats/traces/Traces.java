package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Request;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The one way in for workloads, whose format is recognised by content. For one thread. */
public final class Traces {
    public static final int MAX_JOBS = 2_000_000;

    /**
     * What a trace must be told of the cluster to turn its rows into requests.
     *
     * @param gpusPerHost the most that any host has
     */
    public record Target(int gpusPerHost, Set<String> partitions) {
        public Target {
            partitions = Set.copyOf(partitions);
        }

        public static Target of(Cluster cluster) {
            long most = 0;
            for (Host host : cluster.hosts()) {
                most =
                        Math.max(
                                most,
                                host.hardware().devices().stream().filter(Device::isGpu).count());
            }
            return new Target(
                    (int) most,
                    cluster.partitions().stream().map(Partition::name).collect(Collectors.toSet()));
        }
    }

    private final Source source;
    private final ZoneId zone;
    private final Function<Arguments, Request> lineReader;
    private final Map<Target, Workload> workloads = new HashMap<>();

    /**
     * @param zone of times that name none
     * @param lineReader makes the request of a line's flags, which may name files
     */
    public Traces(Source source, ZoneId zone, Function<Arguments, Request> lineReader) {
        this.source = source;
        this.zone = zone;
        this.lineReader = lineReader;
    }

    /** The same jobs in the same order for every target, though their requests may differ. */
    public Workload on(Target target) {
        return workloads.computeIfAbsent(target, this::read);
    }

    private Workload read(Target target) {
        Omissions omissions = new Omissions(source.name());
        // Not cleaned, so that each line means what it does to place --jobs.
        if (RequestLines.recognises(source.text())) {
            RequestLines.read(source.lines(), lineReader, omissions);
            return omissions.workload();
        }
        Source clean = source.cleaned();
        if (AlibabaPods.recognises(clean.text())) {
            return AlibabaPods.read(clean);
        }
        // Most rows repeat an earlier one's request, and so share it.
        Map<String, Request> known = new HashMap<>();
        Function<String, Request> requests =
                flags -> known.computeIfAbsent(flags, RequestFlags::parse);
        if (JobHistory.recognises(clean.text())) {
            JobHistory.read(clean, requests, omissions);
            return omissions.workload();
        }
        List<String> lines = clean.lines();
        Optional<Sheet> philly = Sheet.find(lines, PhillyJobs::recognises);
        Optional<Sheet> sacct = Sheet.find(lines, SacctJobs::recognises);
        if (philly.isPresent()) {
            PhillyJobs.read(philly.get(), target, requests, omissions);
        } else if (sacct.isPresent()) {
            new SacctJobs(sacct.get(), target, zone, requests, omissions).read(source.name());
        } else if (StandardWorkload.recognises(lines)) {
            StandardWorkload.read(lines, requests, omissions);
        } else if (!source.text().isBlank()) {
            throw new BadInputException(
                    source.name()
                            + ": this is not a workload that Berth reads: sacct's output with its"
                            + " headings, berth jobs --json, Standard Workload Format, the Philly"
                            + " or Alibaba trace, or a request on each line as in --gpus=2.\n"
                            + "For Slurm, run: "
                            + SacctJobs.COMMAND);
        }
        return omissions.workload();
    }
}
