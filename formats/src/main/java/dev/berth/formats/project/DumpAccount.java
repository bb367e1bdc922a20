package dev.berth.formats.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * An account of a dump, with what it inherits from its parent. The cluster's line is the root's.
 */
final class DumpAccount {
    private static final int NO_LIMIT = Integer.MAX_VALUE;

    /** How Slurm stores Fairshare=parent. */
    private static final String PARENT_SHARES = "2147483647";

    final String name;
    final Set<String> members = new HashSet<>();
    final Set<String> defaultFor = new HashSet<>();
    String place;

    /** Empty until some line gives a list. */
    Optional<Set<String>> qualities = Optional.empty();

    private int shares = 1;
    private int gpus = NO_LIMIT;
    private int cpus = NO_LIMIT;
    private int jobs = NO_LIMIT;

    DumpAccount(String name, String place) {
        this.name = name;
        this.place = place;
    }

    DumpAccount child(String childName, String childPlace) {
        DumpAccount child = new DumpAccount(childName, childPlace);
        child.qualities = qualities;
        child.gpus = gpus;
        child.cpus = cpus;
        child.jobs = jobs;
        return child;
    }

    boolean hasQuota() {
        return Math.min(gpus, Math.min(cpus, jobs)) != NO_LIMIT;
    }

    boolean isLocked() {
        return cpus == 0 || jobs == 0;
    }

    void take(DumpLine line, DumpLine.Option option, DumpNotes notes) {
        String value = option.value();
        switch (option.word()) {
            case "fairshare", "share", "shares" -> {
                if (value.equalsIgnoreCase("parent")
                        || value.equals(PARENT_SHARES)
                        || value.equals("0")) {
                    notes.add(line, "a Fairshare of 0 or parent becomes 1 share");
                } else {
                    shares = Math.max(1, Numbers.parse(value, -1, Integer.MAX_VALUE));
                }
            }
            case "grpjobs" -> jobs = tighter(jobs, value);
            case "grpcpus" -> cpus = tighter(cpus, value);
            case "grptres" ->
                    PolicyNames.list(value, entry -> entry)
                            .forEach(entry -> takeResource(line, entry, notes));
            case "qos", "qoslevel" -> takeQualities("", value);
            case "qos+", "qos-" -> takeQualities(option.key().substring(3), value);
            default ->
                    notes.add(
                            line,
                            "an account's " + Texts.shorten(option.key()) + " is not carried over");
        }
    }

    private void takeResource(DumpLine line, String entry, DumpNotes notes) {
        int equals = entry.lastIndexOf('=');
        if (equals < 1) {
            throw new BadInputException(
                    Texts.quote(entry) + " has no count; write cpu=64 or gres/gpu=8");
        }
        String resource = entry.substring(0, equals).strip().toLowerCase(Locale.ROOT);
        switch (resource) {
            case "cpu" -> cpus = tighter(cpus, entry.substring(equals + 1));
            case "gres/gpu" -> gpus = tighter(gpus, entry.substring(equals + 1));
            default ->
                    notes.add(
                            line,
                            "GrpTRES "
                                    + Texts.shorten(resource)
                                    + " is not carried over; quotas count GPUs, CPUs and jobs");
        }
    }

    private static int tighter(int limit, String text) {
        int given = Numbers.parse(text, -1, NO_LIMIT);
        return given < 0 ? limit : Math.min(limit, given);
    }

    /** Names with a sign change the inherited list, and names without one replace it. */
    private void takeQualities(String sign, String value) {
        List<String> entries =
                PolicyNames.list(value, entry -> entry.matches("[+-].*") ? entry : sign + entry);
        if (entries.isEmpty()) {
            return;
        }
        Set<String> result = new TreeSet<>();
        if (entries.stream().allMatch(entry -> entry.matches("[+-].*"))) {
            result.addAll(qualities.orElse(Set.of(Quality.NORMAL)));
        }
        for (String entry : entries) {
            String quality = PolicyNames.name(entry.replaceFirst("^[+-]", ""));
            if (entry.startsWith("-")) {
                result.remove(quality);
            } else {
                result.add(quality);
            }
        }
        qualities = Optional.of(result);
    }

    /** What Slurm has no word for stays as it was in the project of this name. */
    Project over(Project before, DumpNotes notes) {
        Set<String> permissions = new HashSet<>(before.permissions());
        before.members().stream()
                .filter(user -> !members.contains(user))
                .forEach(
                        user ->
                                notes.add(
                                        user,
                                        place,
                                        "members of "
                                                + name
                                                + " that the file does not list are removed"));
        if (gpus == 0) {
            notes.add(name, place, "gres/gpu=0 becomes a restricted project without Component.GPU");
            if (!before.restricted()) {
                permissions.addAll(PolicyNames.PERMISSIONS);
            }
            permissions.removeIf(permission -> permission.startsWith("Component.GPU"));
        }
        if (qualities.filter(list -> !list.contains(Quality.NORMAL)).isPresent()) {
            notes.add(name, place, "the QOS normal is not listed, but every project may use it");
        }
        return new Project(
                name,
                members,
                defaultFor,
                before.restricted() || gpus == 0,
                permissions,
                new Project.Quota(
                        quota(gpus), quota(cpus), quota(jobs), before.quota().bookedGpuHours()),
                shares,
                qualities
                        .map(list -> list.isEmpty() ? Set.of(Quality.NORMAL) : list)
                        .orElse(Set.of()));
    }

    private static int quota(int limit) {
        return limit == NO_LIMIT ? 0 : limit;
    }
}
