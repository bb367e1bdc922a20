package dev.berth.cli.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.project.PolicyDraft;
import dev.berth.formats.project.PolicyNames;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.policy.Project;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** The flags of {@code berth project create} and {@code set}. */
final class ProjectFlags {
    private static final Flag MEMBERS =
            Flag.valued("members", "USERS", "Add members; a project with none is open to all")
                    .withAlias("member")
                    .withAlias("add-member")
                    .withAlias("add-members")
                    .withAlias("user")
                    .withAlias("users");
    private static final Flag REMOVE_MEMBERS =
            Flag.valued("remove-members", "USERS", "Remove members").withAlias("remove-member");
    private static final Flag EVERYONE =
            Flag.plain("everyone", "Drop the list of members, so that anyone may use it");
    private static final Flag DEFAULT_FOR =
            Flag.valued("default-for", "USERS", "Their jobs go to it when they name no project");
    private static final Flag RESTRICTED =
            Flag.plain("restricted", "It may do only what its permissions grant");
    private static final Flag UNRESTRICTED =
            Flag.plain("unrestricted", "It may do everything, as at first")
                    .withAlias("no-restricted");
    private static final Flag GRANT =
            Flag.valued("grant", "PERMISSIONS", "Such as Component.GPU_A30 or VM.NoLimit")
                    .withAlias("allow")
                    .withAlias("permit")
                    .withAlias("permission")
                    .withAlias("permissions");
    private static final Flag REVOKE =
            Flag.valued("revoke", "PERMISSIONS", "Take permissions back").withAlias("deny");
    private static final Flag GPUS = quota("gpus", "Most GPUs held at once, or unlimited");
    private static final Flag CPUS = quota("cpus", "Most CPUs held at once, or unlimited");
    private static final Flag JOBS = quota("jobs", "Most jobs running at once, or unlimited");
    private static final Flag HOURS =
            quota("booked-gpu-hours", "Most GPU-hours still to come in leases, or unlimited")
                    .withAlias("gpu-hours")
                    .withAlias("max-gpu-hours");
    private static final Flag SHARES =
            Flag.valued("shares", "N", "Its weight in fair share; 1 at first")
                    .withAlias("fairshare");
    private static final Flag QOS =
            Flag.valued("qos", "NAMES", "The QOS that it may use besides normal; empty for any");

    static final List<Flag> ALL =
            List.of(
                    MEMBERS,
                    REMOVE_MEMBERS,
                    EVERYONE,
                    DEFAULT_FOR,
                    RESTRICTED,
                    UNRESTRICTED,
                    GRANT,
                    REVOKE,
                    GPUS,
                    CPUS,
                    JOBS,
                    HOURS,
                    SHARES,
                    QOS);

    private ProjectFlags() {}

    private static Flag quota(String name, String description) {
        return Flag.valued(name, "N", description).withAlias("max-" + name);
    }

    static Project apply(Arguments arguments, Project before, PolicyDraft draft) {
        if (arguments.has(RESTRICTED) && arguments.has(UNRESTRICTED)) {
            throw new BadInputException("give --restricted or --unrestricted, not both");
        }
        Set<String> members = members(arguments, before);
        Set<String> defaultFor = new HashSet<>(before.defaultFor());
        defaultFor.removeIf(user -> !members.isEmpty() && !members.contains(user));
        for (String user : entries(arguments, DEFAULT_FOR, PolicyNames::user)) {
            if (!members.isEmpty() && !members.contains(user)) {
                throw new BadInputException(
                        user + " is not a member of " + before.name() + "; add --members=" + user);
            }
            defaultFor.add(user);
        }
        boolean restricted =
                arguments.has(RESTRICTED) || (before.restricted() && !arguments.has(UNRESTRICTED));
        Project.Quota quota = before.quota();
        return new Project(
                before.name(),
                members,
                defaultFor,
                restricted,
                permissions(arguments, before, restricted),
                new Project.Quota(
                        limit(arguments, GPUS, quota.gpus()),
                        limit(arguments, CPUS, quota.cpus()),
                        limit(arguments, JOBS, quota.jobs()),
                        limit(arguments, HOURS, quota.bookedGpuHours())),
                arguments
                        .value(SHARES, text -> Numbers.parse(text, 1, Integer.MAX_VALUE))
                        .orElse(before.shares()),
                arguments.has(QOS)
                        ? Set.copyOf(entries(arguments, QOS, name -> draft.quality(name).name()))
                        : before.qualities());
    }

    private static Set<String> members(Arguments arguments, Project before) {
        List<String> added = entries(arguments, MEMBERS, PolicyNames::user);
        if (arguments.has(EVERYONE)) {
            if (!added.isEmpty()) {
                throw new BadInputException("give --members or --everyone, not both");
            }
            return Set.of();
        }
        Set<String> members = new HashSet<>(before.members());
        members.addAll(added);
        for (String user : new TreeSet<>(entries(arguments, REMOVE_MEMBERS, PolicyNames::user))) {
            if (!members.remove(user)) {
                throw new BadInputException(user + " is not a member of " + before.name());
            }
        }
        if (members.isEmpty() && (arguments.has(MEMBERS) || !before.members().isEmpty())) {
            throw new BadInputException(
                    "with no members "
                            + before.name()
                            + " would be open to all; add --everyone if you mean that");
        }
        return members;
    }

    private static Set<String> permissions(
            Arguments arguments, Project before, boolean restricted) {
        Set<String> permissions = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        permissions.addAll(before.permissions());
        permissions.addAll(granted(arguments));
        for (String permission : entries(arguments, REVOKE, PolicyNames::permission)) {
            if (!permissions.remove(permission)) {
                throw new BadInputException(
                        before.name()
                                + (restricted
                                        ? " does not have "
                                                + Texts.shorten(permission)
                                                + "; it has "
                                                + (permissions.isEmpty()
                                                        ? "none"
                                                        : String.join(", ", permissions))
                                        : " may do everything; give it --restricted, and --grant"
                                                + " what it should keep"));
            }
        }
        return permissions;
    }

    static List<String> granted(Arguments arguments) {
        return entries(arguments, GRANT, PolicyNames::permission);
    }

    private static int limit(Arguments arguments, Flag flag, int before) {
        return arguments
                .value(
                        flag,
                        text -> {
                            if (text.equalsIgnoreCase("unlimited") || text.equals("-1")) {
                                return 0;
                            }
                            if (text.matches("0+|none")) {
                                throw new BadInputException(
                                        "a quota is at least 1; write unlimited to lift it, or use"
                                                + " --restricted to forbid hardware");
                            }
                            return Numbers.parse(text, 1, Integer.MAX_VALUE);
                        })
                .orElse(before);
    }

    private static List<String> entries(
            Arguments arguments, Flag flag, UnaryOperator<String> check) {
        return arguments.matches().stream()
                .filter(match -> match.is(flag))
                .flatMap(match -> match.read(text -> PolicyNames.list(text, check)).stream())
                .toList();
    }
}
