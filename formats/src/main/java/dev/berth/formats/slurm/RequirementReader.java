package dev.berth.formats.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Links;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Spelling;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Names.Selector;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning.Target;
import dev.berth.placement.request.Requirement.SameAttribute;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What one flag's value, or one entry of a list, asks for. */
final class RequirementReader {
    private RequirementReader() {}

    static List<Requirement> read(RequestFlag flag, String value) {
        return switch (flag) {
            case GPUS -> List.of(DeviceEntries.gpus(Scope.JOB, value));
            case GPUS_PER_NODE -> List.of(DeviceEntries.gpus(Scope.HOST, value));
            case GPUS_PER_SOCKET -> List.of(DeviceEntries.gpus(Scope.SOCKET, value));
            case GPUS_PER_TASK -> List.of(DeviceEntries.gpus(Scope.TASK, value));
            case GRES ->
                    value.equalsIgnoreCase("none")
                            ? List.of()
                            : List.of(DeviceEntries.gres(Scope.HOST, value));
            case TRES_PER_TASK -> List.of(DeviceEntries.perTask(value));
            case REQUIRE_GPUS ->
                    value.isBlank() ? List.of() : List.of(CardPredicates.filter(value));
            case GPU_SHARE -> List.of(DeviceEntries.share(value));
            case GPU_LINK ->
                    value.equalsIgnoreCase("best")
                            ? option(Option.Kind.BEST_GPU_LINK)
                            : List.of(new Closeness(Closeness.Between.GPUS, Links.parse(value)));
            case NIC_LINK ->
                    List.of(new Closeness(Closeness.Between.GPU_AND_NIC, Links.parse(value)));
            case SAME_GPU_MODEL -> List.of(SameAttribute.GPU_MODEL);
            case GRES_FLAGS -> binding(value);
            case GPU_MEM,
                    CPUS_PER_TASK,
                    CPUS_PER_GPU,
                    MINCPUS,
                    MEM,
                    MEM_PER_CPU,
                    MEM_PER_GPU,
                    TMP,
                    NTASKS,
                    NTASKS_PER_NODE,
                    NTASKS_PER_SOCKET,
                    NTASKS_PER_CORE,
                    NTASKS_PER_GPU,
                    SOCKETS_PER_NODE,
                    CORES_PER_SOCKET,
                    THREADS_PER_CORE ->
                    List.of(count(flag, value));
            case NODES -> List.of(hostCount(value));
            case EVEN -> option(Option.Kind.EVEN);
            case EXCLUSIVE -> exclusive(value);
            case PARTITION -> names(Selector.PARTITIONS, entries(value));
            case SITE -> names(Selector.SITES, entries(value));
            case NODELIST -> names(Selector.REQUIRED_HOSTS, hosts(value));
            case EXCLUDE -> names(Selector.EXCLUDED_HOSTS, hosts(value));
            case CONSTRAINT ->
                    value.isBlank() ? List.of() : List.of(new Features(Constraints.parse(value)));
            case SWITCHES -> List.of(switches(value));
            case EXTRA_NODE_INFO -> shape(value);
            case HINT -> hint(value);
            case DISTRIBUTION -> List.of(TaskLayouts.distribution(value));
            case CPU_BIND -> TaskLayouts.pinning(Target.CPUS, value);
            case GPU_BIND -> TaskLayouts.pinning(Target.GPUS, value);
            case MEM_BIND -> TaskLayouts.pinning(Target.MEMORY, value);
        };
    }

    /** The parts between commas. Scripts often leave one empty through an unset variable. */
    static List<String> entries(String value) {
        return Arrays.stream(value.split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    static Count count(RequestFlag flag, String value) {
        return new Count(flag.quantity.orElseThrow(), flag.parseAmount(value));
    }

    private static List<Requirement> option(Option.Kind kind) {
        return List.of(new Option(kind));
    }

    private static List<Requirement> names(Selector selector, List<String> names) {
        return names.isEmpty() ? List.of() : List.of(new Names(selector, names));
    }

    private static List<String> hosts(String value) {
        if (value.contains("/")) {
            throw new BadInputException(
                    "a file of host names is not read; list them, as in gpu[01-04]");
        }
        return HostLists.expand(value).stream().distinct().toList();
    }

    private static HostCount hostCount(String value) {
        if (value.contains(",") || value.contains(":")) {
            throw new BadInputException(
                    "a list of sizes is not supported; write one number, or a range such as 2-4");
        }
        int dash = value.indexOf('-', 1);
        int least =
                Numbers.parse(dash < 0 ? value : value.substring(0, dash), 1, Integer.MAX_VALUE);
        return new HostCount(
                least,
                dash < 0 ? least : Numbers.parse(value.substring(dash + 1), 1, Integer.MAX_VALUE));
    }

    private static Count switches(String value) {
        String[] parts = value.split("@", 2);
        if (parts.length > 1) {
            Durations.parseLimit(parts[1]);
        }
        return count(RequestFlag.SWITCHES, parts[0]);
    }

    private static List<Requirement> shape(String value) {
        List<RequestFlag> levels =
                List.of(
                        RequestFlag.SOCKETS_PER_NODE,
                        RequestFlag.CORES_PER_SOCKET,
                        RequestFlag.THREADS_PER_CORE);
        String[] parts = value.split(":", levels.size());
        List<Requirement> counts = new ArrayList<>();
        for (int level = 0; level < parts.length; level++) {
            if (!parts[level].equals("*")) {
                // Slurm takes a range here, and uses its start.
                counts.add(
                        count(levels.get(level), parts[level].replaceFirst("(?<=\\d)-\\d+$", "")));
            }
        }
        return counts;
    }

    private static List<Requirement> exclusive(String value) {
        // A host kept for one job is also kept from other users and labels.
        if (!List.of("", "node", "exclusive", "user", "mcs").contains(value)) {
            throw new BadInputException(
                    "hosts are kept for one job or shared by all; write plain --exclusive");
        }
        return option(Option.Kind.EXCLUSIVE);
    }

    private static List<Requirement> hint(String value) {
        List<String> hints =
                List.of("nomultithread", "multithread", "compute_bound", "memory_bound");
        return Spelling.oneOf(value, hints, "hint").equals("multithread")
                ? List.of()
                : List.of(new Count(Quantity.THREADS_PER_CORE, 1));
    }

    private static List<Requirement> binding(String value) {
        List<String> known =
                List.of(
                        "enforce-binding",
                        "disable-binding",
                        "allow-task-sharing",
                        "multiple-tasks-per-sharing");
        return switch (Spelling.oneOf(value, known, "flag")) {
            case "enforce-binding" -> option(Option.Kind.ENFORCE_BINDING);
            case "disable-binding" -> option(Option.Kind.RELAX_BINDING);
            // The other two ask for what every job gets here.
            default -> List.of();
        };
    }
}
