package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FileFaults;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.slurm.report.ConfigDescription;
import dev.berth.formats.slurm.report.Description;
import dev.berth.formats.slurm.report.JobDescription;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.formats.slurm.report.NodeDescription;
import dev.berth.formats.slurm.report.PartitionDescription;
import dev.berth.formats.slurm.report.ReservationDescription;
import dev.berth.formats.slurm.report.SizeUnits;
import dev.berth.formats.slurm.report.SlurmJson;
import dev.berth.formats.slurm.report.StepRow;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.lease.Lease;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One {@code scontrol show}. As in Slurm, what was not found is mostly said on standard output. */
final class Showing {
    private static final int MAX_HOST_FILE_BYTES = 1 << 22;

    private enum Entity {
        CONFIG("config", 1),
        HOSTNAMES("hostnames", 5),
        HOSTLIST("hostlist", 5),
        HOSTLIST_SORTED("hostlistsorted", 9),
        JOB("jobs", 1),
        JOB_ID("jobid", 4),
        LICENSES("licenses", 1),
        NODE("nodes", 1),
        NODE_NAME("nodename", 5),
        PARTITION("partitions", 1),
        PARTITION_NAME("partitionname", 10),
        RESERVATION("reservations", 1),
        RESERVATION_NAME("reservationname", 12),
        STEP("steps", 1);

        private final String word;
        private final int least;

        Entity(String word, int least) {
            this.word = word;
            this.least = least;
        }
    }

    private final Caller caller;
    private final Arguments arguments;
    private final Instance instance;
    private final Instant now;

    Showing(Caller caller, Arguments arguments, Instance instance, Instant now) {
        this.caller = caller;
        this.arguments = arguments;
        this.instance = instance;
        this.now = now;
    }

    int show(List<String> given) {
        List<String> words = new ArrayList<>(Arrays.asList(given.getFirst().split("=", 2)));
        words.addAll(given.subList(1, given.size()));
        Entity entity =
                Keyword.among(
                                Entity.values(),
                                each -> new Keyword(each.word, each.least),
                                words.getFirst())
                        .orElseThrow(
                                () ->
                                        new Complaint(
                                                "invalid entity:"
                                                        + Texts.shorten(words.getFirst())
                                                        + " for keyword:show"));
        if (words.size() > 2) {
            throw new Complaint("too many arguments for keyword:show");
        }
        if (arguments.has(ScontrolCommand.JSON)
                && !EnumSet.of(Entity.JOB, Entity.JOB_ID, Entity.NODE, Entity.NODE_NAME)
                        .contains(entity)) {
            throw new BadInputException(
                    "--json is for show job and show node; `berth inventory --json` has the"
                            + " partitions");
        }
        Optional<String> name = words.stream().skip(1).findFirst();
        return switch (entity) {
            case CONFIG ->
                    done(
                            ConfigDescription.print(
                                    controller().cluster().cluster(), now, caller.timeZone()));
            case HOSTNAMES -> hostList(name, hosts -> String.join("\n", hosts));
            case HOSTLIST -> hostList(name, HostLists::compress);
            case HOSTLIST_SORTED ->
                    hostList(name, hosts -> HostLists.compress(HostLists.sorted(hosts)));
            case JOB, JOB_ID -> jobs(name);
            case LICENSES -> done("No licenses configured in Slurm.\n");
            case NODE, NODE_NAME -> nodes(name);
            case PARTITION, PARTITION_NAME -> partitions(name);
            case RESERVATION, RESERVATION_NAME -> reservations(name);
            case STEP -> steps(name);
        };
    }

    /** Needs no instance. A list that starts with a slash is a file of names. */
    private int hostList(Optional<String> given, Function<List<String>, String> printer) {
        Map<String, String> variables = caller.environment();
        String list =
                given.orElse(
                        variables.getOrDefault(
                                "SLURM_JOB_NODELIST",
                                variables.getOrDefault("SLURM_NODELIST", "")));
        List<String> hosts = HostLists.expand(list.startsWith("/") ? read(list) : list);
        if (hosts.isEmpty()) {
            throw new CommandFailure("host list is empty", ExitStatus.DONE);
        }
        return done(printer.apply(hosts.stream().map(Texts::printable).toList()) + "\n");
    }

    private String read(String path) {
        try {
            return Texts.decode(
                    caller.readFile(path, 0, MAX_HOST_FILE_BYTES + 1), path, MAX_HOST_FILE_BYTES);
        } catch (IOException failure) {
            throw new CommandFailure(
                    "cannot read " + Texts.quote(path) + ": " + FileFaults.explain(failure));
        }
    }

    private int jobs(Optional<String> id) {
        JobRows listed = list(id, false);
        List<JobRow> rows = listed.jobs(_ -> true);
        if (arguments.has(ScontrolCommand.JSON)) {
            return done(SlurmJson.jobs(rows));
        }
        Optional<ClusterView> cluster =
                arguments.has(ScontrolCommand.DETAILS)
                        ? Optional.of(controller().cluster())
                        : Optional.empty();
        rows.forEach(row -> print(JobDescription.of(row, cluster)));
        return rows.isEmpty() ? none("Job", id, "No jobs in the system") : ExitStatus.DONE;
    }

    private int steps(Optional<String> id) {
        List<StepRow> rows = list(id, true).runningSteps(_ -> true);
        rows.forEach(row -> print(JobDescription.of(row)));
        return rows.isEmpty()
                ? none("Job step", id, "No job steps in the system")
                : ExitStatus.DONE;
    }

    private JobRows list(Optional<String> id, boolean withSteps) {
        JobSelection selection;
        try {
            selection = JobSelection.parse(id.stream().toList(), "");
        } catch (BadInputException _) {
            throw new Complaint("scontrol_print_job error: Invalid job id specified");
        }
        Optional<Instant> since = Optional.of(now.minus(ConfigDescription.ENDED_JOB_AGE));
        JobListing listing =
                controller()
                        .jobs(new JobQuery(selection.jobs(), Set.of(), Set.of(), since, withSteps));
        if (id.isPresent() && listing.jobs().isEmpty()) {
            throw new Complaint(
                    (withSteps ? "slurm_get_job_steps" : "slurm_load_jobs")
                            + " error: Invalid job id specified");
        }
        return new JobRows(
                caller, instance.controller(caller), listing, selection, SizeUnits.FITTING);
    }

    private int nodes(Optional<String> list) {
        List<String> named = list.map(HostLists::expand).orElse(List.of());
        LeasedHosts leased = new LeasedHosts(controller().leases().current());
        ClusterView view = leased.closing(controller().cluster(named));
        List<HostView> hosts =
                named.isEmpty()
                        ? view.hosts()
                        : named.stream().filter(view::contains).map(view::host).toList();
        List<Partition> partitions = view.cluster().partitions();
        Optional<String> missing = named.stream().filter(name -> !view.contains(name)).findFirst();
        if (arguments.has(ScontrolCommand.JSON)) {
            if (missing.isPresent()) {
                throw new Complaint("Node " + Texts.shorten(missing.get()) + " not found");
            }
            return done(SlurmJson.nodes(hosts, leased, partitions));
        }
        hosts.forEach(
                host ->
                        print(
                                NodeDescription.of(
                                        host,
                                        leased,
                                        partitions,
                                        arguments.has(ScontrolCommand.DETAILS))));
        return hosts.isEmpty() || missing.isPresent()
                ? none("Node", missing, "No nodes in the system")
                : ExitStatus.DONE;
    }

    private int partitions(Optional<String> name) {
        ClusterView view = controller().cluster();
        List<Partition> partitions = new ArrayList<>(view.cluster().partitions());
        partitions.removeIf(partition -> name.isPresent() && !partition.name().equals(name.get()));
        partitions.forEach(partition -> print(PartitionDescription.of(partition, view)));
        return partitions.isEmpty()
                ? none("Partition", name, "No partitions in the system")
                : ExitStatus.DONE;
    }

    private int reservations(Optional<String> name) {
        List<Lease> leases =
                Reservations.booked(controller()).stream()
                        .filter(lease -> name.isEmpty() || lease.name().equals(name.get()))
                        .toList();
        if (leases.isEmpty()) {
            return none("Reservation", name, "No reservations in the system");
        }
        ClusterView view = controller().cluster();
        leases.forEach(lease -> print(ReservationDescription.of(lease, view, caller.timeZone())));
        return ExitStatus.DONE;
    }

    private int none(String kind, Optional<String> name, String whenUnnamed) {
        caller.print(
                name.map(text -> kind + " " + Texts.shorten(text) + " not found")
                                .orElse(whenUnnamed)
                        + "\n");
        return name.isPresent() ? ExitStatus.FAILURE : ExitStatus.DONE;
    }

    private int done(String text) {
        caller.print(text);
        return ExitStatus.DONE;
    }

    private void print(Description description) {
        caller.print(description.print(arguments.has(ScontrolCommand.ONE_LINE)));
    }

    private ControllerClient controller() {
        return instance.controller(caller);
    }
}
