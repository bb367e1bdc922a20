package dev.berth.formats.slurm;

import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Agreement;
import dev.berth.placement.request.Requirement.Closeness;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.DeviceFilter;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Distribution;
import dev.berth.placement.request.Requirement.Features;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.request.Requirement.Option;
import dev.berth.placement.request.Requirement.Pinning;
import dev.berth.placement.request.Requirement.SameAttribute;
import dev.berth.placement.request.Requirement.Share;

import java.math.BigDecimal;
import java.util.stream.Collectors;

/**
 * Spells a requirement as a flag. The few that only the library can ask for get a flag of the
 * natural name, which is refused when read, never taken for something else.
 */
final class RequirementWriter {
    /** A flag that the user wrote, whose style is followed where there is a choice. */
    private final String like;

    private RequirementWriter(String like) {
        this.like = like;
    }

    static String write(Requirement requirement, String like) {
        return new RequirementWriter(like).write(requirement);
    }

    private String write(Requirement requirement) {
        return switch (requirement) {
            case Count(var quantity, long value) -> {
                RequestFlag flag = RequestFlag.counting(quantity);
                yield flag(flag, flag.printAmount(value));
            }
            case HostCount(int min, int max) ->
                    flag(RequestFlag.NODES, min == max ? "" + min : min + "-" + max);
            case Devices devices ->
                    devices.selections().isEmpty() ? devices(devices) : selected(devices);
            case Agreement agreement ->
                    "--match-attribute="
                            + ShellWords.quote(
                                    agreement.attribute().replace(Device.IDENTITY_PREFIX, "")
                                            + ":"
                                            + String.join(",", agreement.selections()));
            case Share share -> share(share);
            case Closeness(var between, var link) ->
                    flag(
                            between == Closeness.Between.GPUS
                                    ? RequestFlag.GPU_LINK
                                    : RequestFlag.NIC_LINK,
                            link.name());
            case Option option -> option(option);
            case Names names -> names(names);
            case Features features ->
                    flag(RequestFlag.CONSTRAINT, Constraints.print(features.expression()));
            case DeviceFilter filter ->
                    ShellWords.quote("--require-" + filter.kind() + "s")
                            + "="
                            + ShellWords.quote(filter.text());
            case SameAttribute same ->
                    ShellWords.quote(
                            "--same-" + String.join("-", same.kinds()) + "-" + same.attribute());
            case Distribution distribution ->
                    flag(RequestFlag.DISTRIBUTION, TaskLayouts.print(distribution));
            case Pinning pinning ->
                    flag(
                            switch (pinning.target()) {
                                case CPUS -> RequestFlag.CPU_BIND;
                                case GPUS -> RequestFlag.GPU_BIND;
                                case MEMORY -> RequestFlag.MEM_BIND;
                            },
                            TaskLayouts.print(pinning));
        };
    }

    private String flag(RequestFlag flag, String value) {
        return flag.flag
                .shortName()
                .map(letter -> "-" + letter)
                .filter(like::startsWith)
                .map(
                        name ->
                                name
                                        + (like.startsWith(name + " ") ? " " : "")
                                        + ShellWords.quote(value))
                .orElseGet(() -> flag.with(value));
    }

    private String devices(Devices devices) {
        boolean gpus = devices.kind().equals(Device.GPU);
        String bare = alternatives(devices, "");
        String gres = alternatives(devices, devices.kind() + ":");
        String tres = alternatives(devices, "gres/" + devices.kind() + ":");
        return switch (devices.scope()) {
            case JOB ->
                    gpus ? RequestFlag.GPUS.with(bare) : ShellWords.quote("--tres-per-job=" + tres);
            case HOST ->
                    gpus && like.startsWith(RequestFlag.GPUS.flag.dashed())
                            ? RequestFlag.GPUS_PER_NODE.with(bare)
                            : RequestFlag.GRES.with(gres);
            case SOCKET ->
                    gpus
                            ? RequestFlag.GPUS_PER_SOCKET.with(bare)
                            : ShellWords.quote("--tres-per-socket=" + tres);
            case TASK ->
                    gpus && !like.startsWith(RequestFlag.TRES_PER_TASK.flag.dashed())
                            ? RequestFlag.GPUS_PER_TASK.with(bare)
                            : RequestFlag.TRES_PER_TASK.with(tres);
        };
    }

    private static String selected(Devices devices) {
        return "--device-request="
                + ShellWords.quote(
                        devices.alternatives().stream()
                                .map(
                                        option ->
                                                option.selection()
                                                                .map(named -> named.name() + ":")
                                                                .orElse("")
                                                        + option.kind()
                                                        + ":"
                                                        + typed(option.type())
                                                        + option.count())
                                .collect(Collectors.joining("|")));
    }

    private static String alternatives(Devices devices, String prefix) {
        return devices.alternatives().stream()
                .map(option -> prefix + typed(option.type()) + option.count())
                .collect(Collectors.joining("|"));
    }

    /** Types match whatever their punctuation, so what would split an entry is replaced. */
    private static String typed(String type) {
        return type.isEmpty() ? "" : type.replaceAll("[\\s,:|=]+", "_") + ":";
    }

    private static String share(Share share) {
        String type = typed(share.type());
        return switch (share.unit()) {
            case SHARDS -> RequestFlag.GRES.with(DeviceEntries.SHARD + ":" + type + share.amount());
            case MIB -> RequestFlag.GPU_SHARE.with(type + Sizes.printMib(share.amount()));
            case MILLIONTHS ->
                    RequestFlag.GPU_SHARE.with(
                            type
                                    + BigDecimal.valueOf(share.amount(), DeviceEntries.SHARE_DIGITS)
                                            .stripTrailingZeros()
                                            .toPlainString());
        };
    }

    private static String option(Option option) {
        return switch (option.kind()) {
            case ENFORCE_BINDING -> RequestFlag.GRES_FLAGS.with("enforce-binding");
            case RELAX_BINDING -> RequestFlag.GRES_FLAGS.with("disable-binding");
            case EXCLUSIVE -> RequestFlag.EXCLUSIVE.flag.dashed();
            case EVEN -> RequestFlag.EVEN.flag.dashed();
            case BEST_GPU_LINK -> RequestFlag.GPU_LINK.with("best");
        };
    }

    private String names(Names names) {
        return switch (names.selector()) {
            case SITES -> flag(RequestFlag.SITE, String.join(",", names.names()));
            case PARTITIONS -> flag(RequestFlag.PARTITION, String.join(",", names.names()));
            case REQUIRED_HOSTS -> flag(RequestFlag.NODELIST, HostLists.compress(names.names()));
            case EXCLUDED_HOSTS -> flag(RequestFlag.EXCLUDE, HostLists.compress(names.names()));
            case ALLOWED_HOSTS ->
                    ShellWords.quote("--only-nodes=" + HostLists.compress(names.names()));
        };
    }
}
