package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.formats.slurm.report.NodeFields;
import dev.berth.formats.slurm.report.NodeRow;
import dev.berth.formats.slurm.report.NodeState;
import dev.berth.formats.slurm.report.ReservationDescription;
import dev.berth.formats.slurm.report.SlurmTimes;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Slurm's {@code sinfo}. */
public final class SinfoCommand extends ReportCommand {
    private static final int LEAST_NAME_WIDTH = 9;

    private static final Flag PARTITIONS =
            Flag.valued("partition", "NAMES", "Only these partitions").withShort('p');
    private static final Flag HOSTS =
            Flag.valued("nodes", "HOSTS", "Only these hosts").withShort('n');
    private static final Flag STATES =
            Flag.valued("states", "STATES", "Only hosts in these states").withShort('t');
    private static final Flag DEAD = Flag.plain("dead", "").withShort('d');
    private static final Flag BY_HOST = Flag.plain("Node", "A line for each host").withShort('N');
    private static final Flag LONG = Flag.plain("long", "More fields").withShort('l');
    private static final Flag SUMMARY =
            Flag.plain("summarize", "A line for each partition").withShort('s');
    private static final Flag REASONS =
            Flag.plain("list-reasons", "What is out of service, and why").withShort('R');
    private static final Flag RESERVATIONS =
            Flag.plain("reservation", "Show the reservations instead").withShort('T');
    private static final Flag EXACT =
            Flag.plain("exact", "Keep hosts of different sizes apart").withShort('e');
    private static final Flag FORMAT =
            Flag.valued("format", "FORMAT", "Fields by letter, as in '%P %D %G'").withShort('o');
    private static final Flag NAMED_FORMAT =
            Flag.valued("Format", "FIELDS", "Fields by name, as in nodelist,gres:40")
                    .withShort('O');
    private static final Flag SORT =
            Flag.valued("sort", "LETTERS", "Sort by these fields; - reverses one").withShort('S');
    private static final Flag NO_HEADER =
            Flag.plain("noheader", "Leave out the headings").withShort('h');

    private final Instance instance;
    private final InstantSource clock;

    public SinfoCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    SinfoCommand(Instance instance, InstantSource clock) {
        super(
                "sinfo",
                "sinfo -N -O nodelist:12,statelong:12,gres:30,gresused:30",
                List.of(
                        PARTITIONS,
                        HOSTS,
                        STATES,
                        DEAD,
                        BY_HOST,
                        LONG,
                        SUMMARY,
                        REASONS,
                        RESERVATIONS,
                        EXACT,
                        FORMAT,
                        NAMED_FORMAT,
                        SORT,
                        NO_HEADER,
                        NO_CONVERT.hidden(),
                        Flag.plain("all", "").withShort('a'),
                        Flag.plain("responding", "").withShort('r'),
                        Flag.plain("hide", "")));
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Show partitions and hosts, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        refuseOperands(arguments.operands());
        if (arguments.has(RESERVATIONS)) {
            caller.print(
                    ReservationDescription.table(
                            Reservations.booked(instance.controller(caller)),
                            caller.timeZone(),
                            !arguments.has(NO_HEADER)));
            return ExitStatus.DONE;
        }
        Set<NodeState> states =
                NodeState.parse(items(Optional.of(arguments.value(STATES).orElse("all"))));
        Set<String> names = Set.copyOf(arguments.value(HOSTS, HostLists::expand).orElse(List.of()));
        Optional<Layout<NodeRow>> chosen =
                chosenLayout(caller, arguments, NodeFields.ALL, FORMAT, NAMED_FORMAT);
        ControllerClient controller = instance.controller(caller);
        LeasedHosts leased = new LeasedHosts(controller.leases().current());
        ClusterView view = leased.closing(controller.cluster());

        Set<String> wanted = items(setting(caller, arguments, PARTITIONS, "PARTITION"));
        List<Partition> partitions = new ArrayList<>(view.cluster().partitions());
        partitions.removeIf(partition -> !passes(wanted, partition.name()));
        List<HostView> hosts = new ArrayList<>(arguments.has(DEAD) ? List.of() : view.hosts());
        hosts.removeIf(
                host ->
                        !passes(names, host.name())
                                || !states.contains(leased.state(host))
                                || (arguments.has(REASONS) && host.outages().isEmpty()));

        Layout<NodeRow> layout =
                chosen.orElseGet(
                        () ->
                                standardLayout(
                                        NodeFields.ALL,
                                        standardFormat(arguments, partitions, hosts)));
        List<NodeRow> rows =
                arguments.has(BY_HOST)
                        ? NodeFields.separately(partitions, hosts, leased)
                        : NodeFields.folded(
                                partitions, hosts, leased, layout, arguments.has(EXACT));
        rows.sort(
                NodeFields.order(
                        setting(caller, arguments, SORT, "SORT")
                                .orElse(arguments.has(BY_HOST) ? "N" : "#P,-t")));
        boolean headed = !arguments.has(NO_HEADER);
        if (headed && arguments.has(LONG)) {
            caller.print(SlurmTimes.banner(clock.instant(), caller.timeZone()));
        }
        print(caller, layout, rows, headed);
        return ExitStatus.DONE;
    }

    private static String standardFormat(
            Arguments arguments, List<Partition> partitions, List<HostView> hosts) {
        boolean isLong = arguments.has(LONG);
        int partition = widest(partitions.stream().map(NodeFields::starred));
        if (arguments.has(SUMMARY)) {
            return "%" + partition + "P %.5a %.10l %.16F %N";
        }
        if (arguments.has(BY_HOST)) {
            return ("%"
                            + widest(hosts.stream().map(HostView::name))
                            + "N %.6D %."
                            + partition
                            + "P ")
                    + (isLong ? "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%6t");
        }
        if (arguments.has(REASONS)) {
            return isLong ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
        }
        return ("%" + partition + "P %.5a %.10l ")
                + (isLong ? "%.10s %.4r %.8h %.10g %.6D %.11T %N" : "%.6D %.6t %N");
    }

    private static int widest(Stream<String> names) {
        return names.mapToInt(String::length).reduce(LEAST_NAME_WIDTH, Math::max);
    }
}
