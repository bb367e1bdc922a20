package dev.berth.cli.condor;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.SlotAds;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.classad.Value;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * {@code condor_status}: each host as a partitionable slot, and each job on it as a dynamic one.
 */
public final class CondorStatusCommand implements Command {
    private static final String HELP =
            """
            Usage: condor_status [OPTIONS] [HOST | SLOT@HOST]...

            Lists the hosts as slots.

              -avail                   Only slots that can take a job
              -claimed, -run           Only slots that run one
              -compact                 A line for each host
              -gpus                    Only slots with GPUs, and which they have
              -total                   Only the totals
            """
                    + AdListing.HELP
                    + "\nExample:\n  condor_status -gpus -avail\n";

    private final Instance instance;

    public CondorStatusCommand(Instance instance) {
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "List the hosts as HTCondor's slots";
    }

    private static final class Options {
        final AdListing listing = new AdListing();
        final List<String> names = new ArrayList<>();
        boolean available;
        boolean claimed;
        boolean compact;
        boolean gpus;
        boolean totalsOnly;
        boolean help;

        Options(List<String> words) {
            for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
                String word = rest.removeFirst();
                if (!word.startsWith("-")) {
                    names.add(word);
                } else if (!listing.take(word, rest)) {
                    take(word);
                }
            }
        }

        private void take(String word) {
            if (AdListing.isFlag(word, "available", 2)) {
                available = true;
            } else if (AdListing.isFlag(word, "claimed", 2) || AdListing.isFlag(word, "run", 1)) {
                claimed = true;
            } else if (AdListing.isFlag(word, "compact", 3)) {
                compact = true;
            } else if (AdListing.isFlag(word, "gpus", 2)) {
                gpus = true;
            } else if (AdListing.isFlag(word, "totals", 1)) {
                totalsOnly = true;
            } else if (AdListing.isFlag(word, "help", 1)) {
                help = true;
            } else if (!AdListing.isFlag(word, "wide", 1) && !AdListing.isFlag(word, "startd", 5)) {
                // Those two ask for what is always done: slots are listed, and nothing is cut.
                throw AdListing.unsupported(word);
            }
        }

        boolean selects(ClassAd slot) {
            String state = SlotTables.text(slot, "State");
            return (names.isEmpty() || names.stream().anyMatch(name -> isNamed(slot, name)))
                    && (!(available || claimed)
                            || (available && state.equals("Unclaimed") && hasCpus(slot))
                            || (claimed && state.equals("Claimed")))
                    && (!gpus || slot.value("TotalSlotGPUs").isTrue())
                    && (!compact || slot.value("PartitionableSlot").isTrue());
        }

        private static boolean hasCpus(ClassAd slot) {
            return !slot.value("Cpus").equals(new Value.Whole(0));
        }
    }

    private static boolean isNamed(ClassAd slot, String name) {
        String machine = SlotTables.text(slot, "Machine");
        return Stream.of(SlotTables.text(slot, "Name"), machine, machine.split("\\.", 2)[0])
                .anyMatch(name::equalsIgnoreCase);
    }

    @Override
    public int run(Caller caller, List<String> words) {
        Options options = new Options(words);
        if (options.help) {
            caller.show(HELP);
            return ExitStatus.DONE;
        }
        List<ClassAd> all = slots(instance.controller(caller));
        for (String name : options.names) {
            if (all.stream().noneMatch(slot -> isNamed(slot, name))) {
                throw new BadInputException(
                        "unknown host " + Texts.quote(name) + "; condor_status alone lists them");
            }
        }
        List<ClassAd> slots =
                options.listing.select(all.stream().filter(options::selects).toList());
        if (options.listing.printsAds() || slots.isEmpty()) {
            caller.print(options.listing.print(slots));
        } else {
            SlotTables tables = new SlotTables(slots, all);
            caller.print(
                    (options.totalsOnly ? "" : tables.rows(options.compact, options.gpus))
                            + tables.totals(options.compact, options.gpus));
        }
        return ExitStatus.DONE;
    }

    private static List<ClassAd> slots(ControllerClient controller) {
        ClusterView cluster =
                new LeasedHosts(controller.leases().current()).closing(controller.cluster());
        JobListing jobs = controller.jobs(JobQuery.ACTIVE);
        Map<String, List<ClassAd>> claims = new HashMap<>();
        for (Job job : jobs.jobs()) {
            for (HostPlacement part : job.placement().map(Placement::hosts).orElse(List.of())) {
                if (cluster.contains(part.host())) {
                    List<ClassAd> own = claims.computeIfAbsent(part.host(), _ -> new ArrayList<>());
                    ClassAd slot =
                            SlotAds.claimed(
                                    cluster.host(part.host()), own.size() + 1, part.resources());
                    own.add(withJob(slot, job));
                }
            }
        }
        List<ClassAd> slots = new ArrayList<>();
        for (String host :
                HostLists.sorted(cluster.hosts().stream().map(HostView::name).toList())) {
            List<ClassAd> own = claims.getOrDefault(host, List.of());
            ClassAd.Builder shared =
                    ClassAd.builder()
                            .put("TotalSlots", own.size() + 1L)
                            .put("MyCurrentTime", jobs.now().getEpochSecond());
            ClassAd common = shared.build();
            slots.add(
                    shared.putAll(SlotAds.of(cluster.host(host)))
                            .put("NumDynamicSlots", own.size())
                            .build());
            own.forEach(slot -> slots.add(ClassAd.builder().putAll(common).putAll(slot).build()));
        }
        return slots;
    }

    private static ClassAd withJob(ClassAd slot, Job job) {
        String user = job.user().name() + "@" + SlotAds.FILE_SYSTEM_DOMAIN;
        ClassAd.Builder ad =
                ClassAd.builder().putAll(slot).put("RemoteUser", user).put("RemoteOwner", user);
        ad.put(
                "JobId",
                job.family() + "." + job.part().map(part -> part.indices().first()).orElse(0));
        job.progress()
                .started()
                .ifPresent(time -> ad.put("EnteredCurrentActivity", time.getEpochSecond()));
        return ad.build();
    }
}
