package dev.berth.scheduler;

import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Amount;
import dev.berth.scheduler.policy.Permissions;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What one project may have of a state's hardware: its permissions, and its quota. */
final class Entitlement {
    private static final double ROUNDING = 1e-6;

    private final SchedulerState state;
    private final Project project;

    Entitlement(SchedulerState state, String project) {
        this.state = state;
        this.project = state.policy().project(project);
    }

    /**
     * What is wrong with a user's choice of project and quality of service. Until the site defines
     * some, any name will do.
     */
    static Optional<Reply.Refused> membership(
            SchedulerState state, User user, String name, String quality) {
        Policy policy = state.policy();
        Project project = policy.project(name);
        if (name.isEmpty() && Setting.REQUIRE_PROJECT.in(state.cluster())) {
            return refused(
                    Refusal.PROJECT,
                    user.name()
                            + " belongs to no project, and this site requires one; name it with"
                            + " --account");
        }
        if (!name.isEmpty()
                && !policy.projects().isEmpty()
                && !policy.projects().containsKey(name)) {
            return refused(
                    Refusal.PROJECT,
                    "there is no project " + name + "; `berth project list` shows them");
        }
        if (!project.admits(user.name())) {
            return refused(Refusal.PROJECT, user.name() + " is not a member of project " + name);
        }
        if (quality.isEmpty() || quality.equals(Quality.NORMAL)) {
            return Optional.empty();
        }
        if (!policy.qualities().isEmpty() && !policy.qualities().containsKey(quality)) {
            return refused(
                    Refusal.QUALITY,
                    "there is no QOS "
                            + quality
                            + "; there are "
                            + String.join(", ", policy.qualities().keySet()));
        }
        return project.qualities().isEmpty() || project.qualities().contains(quality)
                ? Optional.empty()
                : refused(
                        Refusal.QUALITY,
                        "project "
                                + name
                                + " may use only the QOS "
                                + String.join(", ", project.qualities()));
    }

    private static Optional<Reply.Refused> refused(Refusal reason, String detail) {
        return Optional.of(new Reply.Refused(reason, detail));
    }

    Project project() {
        return project;
    }

    static boolean booksNics(List<Request> requests) {
        return requests.stream()
                .flatMap(request -> request.all(Devices.class).stream())
                .anyMatch(devices -> devices.kind().equals(Device.NIC));
    }

    boolean isLimited() {
        return project.restricted() || !project.quota().equals(Project.Quota.NONE);
    }

    /**
     * The view with the devices that the project may not book out of service. One that is not asked
     * for may still be steered to.
     */
    ClusterView confine(ClusterView view, List<Request> requests) {
        if (!project.restricted()) {
            return view;
        }
        boolean booksNics = booksNics(requests);
        IdentityHashMap<Hardware, List<Outage>> forbidden = new IdentityHashMap<>();
        ClusterView confined = view;
        for (HostView host : view.hosts()) {
            List<Outage> outages =
                    new ArrayList<>(
                            forbidden.computeIfAbsent(
                                    host.host().hardware(),
                                    hardware ->
                                            hardware.devices().stream()
                                                    .filter(device -> booksNics || !device.isNic())
                                                    .flatMap(
                                                            device ->
                                                                    Permissions.missing(
                                                                            project, device)
                                                                            .map(
                                                                                    needed ->
                                                                                            new Outage(
                                                                                                    device
                                                                                                            .name(),
                                                                                                    lacks(
                                                                                                            List
                                                                                                                    .of(
                                                                                                                            needed))))
                                                                            .stream())
                                                    .toList()));
            if (!outages.isEmpty()) {
                outages.addAll(host.outages());
                confined = confined.with(host.withOutages(outages));
            }
        }
        return confined;
    }

    /**
     * For a restricted project, the empty cluster without the devices that it may not book. What
     * would work there is what to suggest. Its hosts are new objects, so this is only for
     * explaining a refusal.
     */
    Optional<ClusterView> permittedCluster() {
        if (!project.restricted()) {
            return Optional.empty();
        }
        IdentityHashMap<Hardware, Hardware> permitted = new IdentityHashMap<>();
        List<Host> hosts =
                state.cluster().hosts().stream()
                        .map(
                                host ->
                                        host.withHardware(
                                                permitted.computeIfAbsent(
                                                        host.hardware(), this::permitted)))
                        .toList();
        return Optional.of(ClusterView.empty(state.cluster().withHosts(hosts)));
    }

    private Hardware permitted(Hardware hardware) {
        List<Device> devices =
                hardware.devices().stream()
                        .filter(device -> Permissions.missing(project, device).isEmpty())
                        .toList();
        Set<String> names = devices.stream().map(Device::name).collect(Collectors.toSet());
        return hardware.toBuilder()
                .devices(devices)
                .links(
                        hardware.links().stream()
                                .filter(
                                        link ->
                                                names.contains(link.first())
                                                        && names.contains(link.second()))
                                .toList())
                .build();
    }

    private String lacks(Collection<String> permissions) {
        return "project "
                + project.name()
                + " lacks the permission "
                + String.join(" and ", permissions);
    }

    /**
     * Runs a search; and if what it finds spans sites that the project may not, runs it again on
     * each site alone.
     */
    Optional<List<Placement>> search(
            ClusterView view, Function<ClusterView, Optional<List<Placement>>> search) {
        Optional<List<Placement>> found = search.apply(view);
        if (found.isEmpty()
                || Permissions.grants(project, Permissions.MULTISITE)
                || found.get().stream()
                                .flatMap(part -> part.hostNames().stream())
                                .map(host -> view.host(host).host().site())
                                .distinct()
                                .count()
                        == 1) {
            return found;
        }
        return view.cluster().hosts().stream()
                .map(Host::site)
                .distinct()
                .flatMap(
                        site ->
                                search
                                        .apply(
                                                Masks.only(
                                                        view,
                                                        host -> host.site().equals(site),
                                                        lacks(List.of(Permissions.MULTISITE))))
                                        .stream())
                .findFirst();
    }

    /**
     * Why the project could not have what the search finds even on the empty cluster. Empty too if
     * nobody could.
     */
    Optional<Reply.Refused> denial(
            List<Request> requests,
            Optional<Duration> length,
            Function<ClusterView, Optional<List<Placement>>> search) {
        if (!isLimited()) {
            return Optional.empty();
        }
        ClusterView empty = state.ledger().view().emptied();
        return search(confine(empty, requests), search)
                .or(() -> search.apply(empty))
                .flatMap(
                        parts ->
                                unpermitted(parts, length)
                                        .or(
                                                () -> {
                                                    Amount amount = amount(parts);
                                                    return exceeded(amount, 0)
                                                            .map(
                                                                    limit ->
                                                                            new Reply.Refused(
                                                                                    Refusal.QUOTA,
                                                                                    "it needs more"
                                                                                        + " than"
                                                                                        + " project"
                                                                                        + " "
                                                                                            + project
                                                                                                    .name()
                                                                                            + "'s whole"
                                                                                            + " quota"
                                                                                            + " of "
                                                                                            + limit));
                                                }));
    }

    private Optional<Reply.Refused> unpermitted(List<Placement> parts, Optional<Duration> length) {
        Set<String> missing =
                project.restricted()
                        ? Permissions.missing(project, state.ledger().view(), parts, length)
                        : Set.of();
        return missing.isEmpty() ? Optional.empty() : refused(Refusal.PERMISSION, lacks(missing));
    }

    /** Why the project may not take these parts for this window, beside all else that it has. */
    Optional<Reply.Refused> barrier(
            Holder taker,
            List<Placement> parts,
            Instant start,
            Optional<Duration> length,
            Instant now) {
        if (project.quota().equals(Project.Quota.NONE)) {
            return unpermitted(parts, length);
        }
        boolean isLease = taker instanceof Holder.OfLease;
        Instant until = length.map(start::plus).orElse(Instant.MAX);
        Amount own = amount(parts);
        NavigableMap<Instant, Amount> changes = new TreeMap<>(Map.of(start, own));
        int jobs = isLease ? 0 : 1;
        double gpuHours =
                own.gpus() * hours(start.isAfter(now) ? start : now, isLease ? until : now);
        for (Claim claim : state.ledger().claimsByEnd()) {
            if (claim.holder().equals(taker)
                    || !state.account(claim.holder())
                            .map(Account::project)
                            .equals(Optional.of(project.name()))) {
                continue;
            }
            Amount held = amount(List.of(claim.placement()));
            Instant end = claim.end().filter(now::isBefore).orElse(Instant.MAX);
            if (claim.holder() instanceof Holder.OfLease) {
                gpuHours +=
                        held.gpus()
                                * hours(
                                        claim.start().isAfter(now) ? claim.start() : now,
                                        claim.end().orElseThrow().minus(Claim.CLEARING));
            } else if (!isLease) {
                jobs++;
            }
            if (claim.start().isBefore(until) && end.isAfter(start)) {
                changes.merge(
                        claim.start().isAfter(start) ? claim.start() : start,
                        held,
                        (one, other) -> one.plus(other, 1));
                changes.merge(end, Amount.NONE.plus(held, -1), (one, other) -> one.plus(other, 1));
            }
        }
        Optional<String> limit =
                isLease
                                && project.quota().bookedGpuHours() > 0
                                && gpuHours > project.quota().bookedGpuHours() + ROUNDING
                        ? Optional.of(project.quota().bookedGpuHours() + " booked GPU-hours")
                        : Optional.empty();
        Amount total = Amount.NONE;
        for (Amount change : changes.values()) {
            total = total.plus(change, 1);
            limit = limit.isPresent() ? limit : exceeded(total, jobs);
        }
        Optional<Reply.Refused> over =
                limit.map(
                        passed ->
                                new Reply.Refused(
                                        Refusal.QUOTA,
                                        "project "
                                                + project.name()
                                                + " would pass its quota of "
                                                + passed));
        return unpermitted(parts, length).or(() -> over);
    }

    static double hours(Instant start, Instant end) {
        return Math.max(0, Duration.between(start, end).toSeconds() / 3600.0);
    }

    private Optional<String> exceeded(Amount amount, int jobs) {
        Project.Quota quota = project.quota();
        if (quota.gpus() > 0 && amount.gpus() > quota.gpus() + ROUNDING) {
            return Optional.of(quota.gpus() + (quota.gpus() == 1 ? " GPU" : " GPUs"));
        }
        if (quota.cpus() > 0 && amount.cpus() > quota.cpus()) {
            return Optional.of(quota.cpus() + (quota.cpus() == 1 ? " CPU" : " CPUs"));
        }
        return quota.jobs() > 0 && jobs > quota.jobs()
                ? Optional.of(quota.jobs() + (quota.jobs() == 1 ? " running job" : " running jobs"))
                : Optional.empty();
    }

    private Amount amount(List<Placement> parts) {
        return parts.stream()
                .map(part -> Amount.of(state.ledger().view(), part))
                .reduce(Amount.NONE, (one, other) -> one.plus(other, 1));
    }
}
