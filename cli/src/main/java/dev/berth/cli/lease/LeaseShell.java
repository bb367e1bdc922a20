package dev.berth.cli.lease;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Dialect;
import dev.berth.cli.job.ForegroundJob;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.lease.LeaseText;
import dev.berth.formats.text.Spelling;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.Slot;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code berth lease shell}: a foreground job on all that a lease has free on one host. */
final class LeaseShell extends FlaggedCommand {
    private static final Flag HOST = Flag.valued("host", "NAME", "On this host of the lease");
    private static final Flag NODE =
            Flag.valued("node", "NAME", "On this part of the lease, by its name or number");
    private static final FlagParser PARSER =
            FlagParser.stoppingAtOperand(List.of(HOST, NODE, CommonFlags.HELP));
    private static final FlagParser JOB_PARSER =
            FlagParser.stoppingAtOperand(ForegroundJob.flagsAfter());

    private final Instance instance;

    LeaseShell(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth lease shell NAME [FLAGS] [COMMAND [ARGUMENT...]]",
                        "Run a shell or a command in a lease",
                        "It gets all that the lease has free on one host, and\n"
                                + "what you start from it stays in the lease.",
                        "berth lease shell demo nvidia-smi"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments before) {
        List<String> operands = before.operands();
        if (operands.isEmpty()) {
            throw new BadInputException("give the name of a lease; `berth lease list` shows them");
        }
        Arguments arguments = PARSER.parse(operands.subList(1, operands.size())).over(before);
        if (arguments.has(CommonFlags.HELP)) {
            return run(caller, List.of("--help"));
        }
        ControllerClient controller = instance.controller(caller);
        List<Lease> leases = Bookings.current(controller);
        Lease lease = Bookings.find(leases, operands.getFirst());
        ClusterView view = controller.hostsOf(lease.slot().stream());
        if (lease.phase() != Lease.Phase.ACTIVE) {
            throw new CommandFailure(
                    "a shell needs an active lease. "
                            + new LeaseText(view, caller.timeZone()).standing(lease, leases)
                            + LeaseText.use(lease),
                    lease.phase() == Lease.Phase.CLEARING ? ExitStatus.FAILURE : ExitStatus.LATER);
        }
        List<Job> running =
                Bookings.jobsIn(controller, lease).stream()
                        .filter(job -> job.state() != State.PENDING)
                        .toList();
        for (HostPlacement part : candidates(lease, arguments)) {
            if (view.contains(part.host()) && view.host(part.host()).isInService()) {
                HostView host =
                        HostView.of(view.host(part.host()).host(), part.resources())
                                .withOutages(view.host(part.host()).outages());
                for (Job job : running) {
                    host =
                            host.minus(
                                    job.placement()
                                            .flatMap(placement -> placement.on(part.host()))
                                            .map(HostPlacement::resources)
                                            .orElse(Resources.NONE));
                }
                if (!host.free().isEmpty()
                        && (part.resources().cpus().isEmpty() || !host.free().cpus().isEmpty())) {
                    return new ForegroundJob(
                                    caller,
                                    JOB_PARSER.parse(
                                            words(caller, lease, host, arguments.operands())),
                                    Dialect.BERTH)
                            .run(controller, Optional.empty());
                }
            }
        }
        throw new CommandFailure(
                "lease "
                        + lease.name()
                        + " has no core free there; `berth lease show "
                        + lease.name()
                        + "` names its jobs, and `srun --jobid=JOB --overlap --pty bash` joins one",
                ExitStatus.LATER);
    }

    private static List<HostPlacement> candidates(Lease lease, Arguments arguments) {
        Slot slot = lease.slot().orElseThrow();
        List<String> parts =
                IntStream.range(0, slot.parts().size())
                        .mapToObj(position -> LeaseText.partName(lease.spec(), position))
                        .toList();
        Placement chosen =
                arguments
                        .value(
                                NODE,
                                name ->
                                        slot.parts()
                                                .get(
                                                        parts.indexOf(
                                                                parts.contains(name)
                                                                        ? name
                                                                        : Spelling.oneOf(
                                                                                name, parts,
                                                                                "node"))))
                        .orElseGet(slot::whole);
        return arguments
                .value(
                        HOST,
                        name ->
                                chosen.on(Spelling.oneOf(name, chosen.hostNames(), "host")).stream()
                                        .toList())
                .orElse(chosen.hosts());
    }

    private static List<String> words(
            Caller caller, Lease lease, HostView host, List<String> command) {
        String name = lease.name();
        List<String> words =
                new ArrayList<>(
                        List.of(
                                "--reservation=" + name,
                                "--nodelist=" + host.name(),
                                "--ntasks=1",
                                "--export=ALL,SBATCH_RESERVATION="
                                        + name
                                        + ",SALLOC_RESERVATION="
                                        + name
                                        + ",SLURM_RESERVATION="
                                        + name));
        words.addAll(hardware(host));
        words.addAll(ForegroundJob.shell(caller, command));
        return words;
    }

    /** The flags that ask for all that is free. */
    private static List<String> hardware(HostView host) {
        Resources free = host.free();
        List<String> flags = new ArrayList<>(List.of("--gres-flags=disable-binding"));
        if (!free.cpus().isEmpty()) {
            // Steps would inherit --cpus-per-task, and no two tasks would fit.
            flags.add("--mincpus=" + free.cpus().size());
        }
        if (free.memoryMib() > 0) {
            flags.add("--mem=" + free.memoryMib());
        }
        if (free.diskMib() > 0) {
            flags.add("--tmp=" + free.diskMib());
        }
        List<Device> devices =
                host.host().hardware().devices().stream()
                        .filter(device -> host.isInService(device.name()))
                        .toList();
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Device device : devices) {
            if (free.devices().contains(device.name())) {
                String type =
                        (device.type().isEmpty() ? device.model() : device.type())
                                .replaceAll("[^\\w.]+", "-");
                counts.merge(device.kind() + (type.isEmpty() ? "" : ":" + type), 1, Integer::sum);
            }
        }
        // A job has whole cards or a share of one, not both.
        if (devices.stream()
                .noneMatch(device -> device.isGpu() && free.devices().contains(device.name()))) {
            devices.stream()
                    .filter(device -> free.shares().containsKey(device.name()))
                    .findFirst()
                    .ifPresent(
                            card -> {
                                long units = free.shares().getOrDefault(card.name(), 0L);
                                flags.add(
                                        "--gpu-share="
                                                + BigDecimal.valueOf(units)
                                                        .divide(
                                                                BigDecimal.valueOf(
                                                                        card.shareUnits()),
                                                                6,
                                                                RoundingMode.DOWN)
                                                        .toPlainString());
                            });
        }
        if (!counts.isEmpty()) {
            flags.add(
                    "--gres="
                            + counts.entrySet().stream()
                                    .map(entry -> entry.getKey() + ":" + entry.getValue())
                                    .collect(Collectors.joining(",")));
        }
        return flags;
    }
}
