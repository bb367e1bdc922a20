package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Note;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.view.Outage;
import dev.berth.scheduler.Nodes;

import java.util.List;

/** The words for an invalid request, a note and a suggestion. */
final class Remarks {
    private static final int MAX_NAMES = 6;

    private Remarks() {}

    static String invalid(Invalid invalid, Cluster cluster) {
        List<Clause> clauses = invalid.clauses();
        String flags =
                clauses.isEmpty()
                        ? "the request"
                        : Words.some(
                                clauses.stream().map(Remarks::flag).toList(), MAX_NAMES, "and");
        boolean several = clauses.size() > 1;
        boolean size =
                clauses.size() == 1
                        && clauses.getFirst().requirement() instanceof Count count
                        && count.quantity().isSize();
        String limit = size ? Sizes.printMib(invalid.limit()) : Long.toString(invalid.limit());
        String name = Texts.quote(invalid.detail());
        return switch (invalid.reason()) {
            case TOO_SMALL ->
                    flags
                            + (several ? " come to too little" : " is too small")
                            + "; the least is "
                            + limit;
            case TOO_LARGE ->
                    flags
                            + (several ? " come to too much" : " is too large")
                            + "; the limit is "
                            + limit;
            case TOO_COMPLEX ->
                    "the request has too many parts or alternatives; the limit is " + limit;
            case BACKWARD_RANGE -> flags + " runs backwards; put the smaller number first";
            case MUTUALLY_EXCLUSIVE ->
                    flags
                            + (several
                                    ? " cannot be used together; keep one"
                                    : " contradicts itself");
            case COUNTS_DISAGREE ->
                    "no numbers of hosts, tasks and GPUs agree with "
                            + flags
                            + "; change or drop one";
            case NEEDS_GPUS ->
                    flags
                            + (several ? " are" : " is")
                            + " about GPUs, and none is asked for; add --gpus=N";
            case NEEDS_SOCKET_COUNT ->
                    flags + " needs a number of sockets; add --sockets-per-node=N";
            case UNSUPPORTED, BAD_PREDICATE -> flags + ": " + Texts.printable(invalid.detail());
            case UNKNOWN_HOST -> {
                List<String> hosts = cluster.hosts().stream().map(Host::name).toList();
                yield flags
                        + ": no host is named "
                        + name
                        + (hosts.isEmpty()
                                ? "; berth hosts lists them"
                                : "; the hosts are " + Words.hosts(hosts));
            }
            case UNKNOWN_PARTITION -> {
                List<String> known = cluster.partitions().stream().map(Partition::name).toList();
                yield flags
                        + ": no partition is named "
                        + name
                        + "; "
                        + (known.isEmpty()
                                ? "this cluster has none, so drop the flag"
                                : Spelling.advice(invalid.detail(), known));
            }
        };
    }

    static String outage(List<String> hosts, Outage outage) {
        String subject =
                outage.isWholeHost()
                        ? Words.hosts(hosts, "is", "are")
                        : Texts.printable(outage.device()) + " on " + Words.hosts(hosts) + " is";
        if (Nodes.isUse(outage)) {
            return subject + " " + Texts.shorten(outage.reason()) + ".";
        }
        String reason =
                outage.reason().isEmpty() ? "" : " (" + Texts.shorten(outage.reason()) + ")";
        return isDenial(outage)
                ? subject + " not permitted: " + Texts.printable(outage.reason()) + "."
                : subject + " out of service" + reason + ".";
    }

    /** The scheduler hides what a project may not use behind an outage. */
    static boolean isDenial(Outage outage) {
        return outage.reason().matches("project \\S+ lacks the permission .*");
    }

    static String note(Note note) {
        String hosts = Words.hosts(note.hosts());
        return switch (note.kind()) {
            case CORES_UNCHECKED ->
                    "The cores of " + hosts + " are not described, so CPUs were not checked.";
            case MEMORY_UNCHECKED ->
                    "The memory of " + hosts + " is not described, so it was not checked.";
            case DISK_UNCHECKED ->
                    "The disk of " + hosts + " is not described, so it was not checked.";
            case EXTRA_CPUS_FOR_BINDING ->
                    "On " + hosts + " the job gets extra CPUs, so that each GPU has a local one.";
            case NOT_BOUND ->
                    "On "
                            + hosts
                            + " some GPUs are far from the job's CPUs; --gres-flags=enforce-binding"
                            + " insists on local ones.";
            case REMOTE_MEMORY ->
                    "On " + hosts + " some memory is on a NUMA node where the job has no core.";
        };
    }

    /** "a ConnectX-5 NIC instead", "without --exclusive". */
    static String change(Suggestion suggestion) {
        return Words.list(suggestion.changes().stream().map(Remarks::change).toList(), "and");
    }

    private static String change(Suggestion.Change change) {
        if (change.to().isEmpty()) {
            return "without " + flag(change.from().orElseThrow());
        }
        Clause to = change.to().get();
        if (to.requirement() instanceof Requirement.DeviceFilter kept
                && change.from().orElse(to).requirement() instanceof Requirement.DeviceFilter all) {
            return "without " + CardFilters.dropped(all, kept);
        }
        String phrase =
                to.requirement() instanceof HostCount hosts
                        ? "on "
                                + (hosts.min() == hosts.max() ? "" : hosts.min() + " to ")
                                + Words.count(hosts.max(), "host")
                        : new Needs(List.of(to)).phrase().replaceFirst("^" + Needs.ROOM, "");
        return change.from().isPresent() ? phrase + " instead" : phrase;
    }

    private static String flag(Clause clause) {
        return (clause.origin().source() == Origin.Source.SITE ? "the site's " : "")
                + Texts.shorten(RequestFlags.print(clause));
    }
}
