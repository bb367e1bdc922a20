package dev.berth.formats.answer;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Link;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.FeatureExpression;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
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

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Clauses sorted into the parts of a sentence: what is needed, on what terms, and where. */
final class Needs {
    static final String ROOM = "room for ";

    private final Request request;
    private final List<String> things = new ArrayList<>();
    private final List<String> gpuQualities = new ArrayList<>();
    private final List<String> terms = new ArrayList<>();
    private final List<String> places = new ArrayList<>();
    private int gpus = -1;

    Needs(List<Clause> clauses) {
        request = new Request(clauses);
        clauses.forEach(this::add);
        if (!gpuQualities.isEmpty()) {
            String qualities = " " + Words.list(gpuQualities, "and");
            if (gpus < 0) {
                things.add("GPUs" + qualities);
            } else {
                // Last, so that the qualities cannot be read as those of what follows.
                things.add(things.remove(gpus) + qualities);
            }
        }
        things.sort(Comparator.comparing(thing -> !thing.startsWith(ROOM)));
    }

    /** "2 GPUs linked by NVLink", "16G of memory". */
    List<String> things() {
        return things;
    }

    /** ", with the CPUs local to the GPUs"; or nothing. */
    String terms() {
        return terms.isEmpty() ? "" : ", with " + Words.list(terms, "and");
    }

    /** " at ucsd"; or nothing. */
    String places() {
        return places.isEmpty() ? "" : " " + String.join(" ", places);
    }

    /** All of it as one phrase. */
    String phrase() {
        return (Words.list(things, "and") + terms() + places()).replaceFirst("^,? ", "");
    }

    private void add(Clause clause) {
        switch (clause.requirement()) {
            case Count count -> addCount(count.quantity(), count.value());
            case HostCount _ -> {}
            case Devices devices -> {
                gpus = devices.kind().equals(Device.GPU) ? things.size() : gpus;
                things.add(devices(devices));
            }
            case Share share -> {
                gpus = things.size();
                things.add(share(share) + " of one " + Words.device(Device.GPU, share.type()));
            }
            case Closeness(var between, var link) ->
                    gpuQualities.add(
                            (between == Closeness.Between.GPUS
                                            ? "linked by "
                                            : "linked to a NIC by ")
                                    + link(link));
            case Option option -> addOption(option.kind());
            case Names names -> addNames(names);
            case Features(FeatureExpression expression) ->
                    places.add(
                            expression.operator() == FeatureExpression.Operator.HAS
                                    ? "with the feature " + Texts.shorten(expression.feature())
                                    : "matching " + Texts.shorten(RequestFlags.print(clause)));
            case DeviceFilter filter -> gpuQualities.add("where " + Texts.shorten(filter.text()));
            case SameAttribute same -> gpuQualities.add("of one " + same.attribute());
            case Agreement agreement ->
                    terms.add(sameValue(agreement) + " on " + agreeing(agreement));
            case Distribution _, Pinning _ -> terms.add(Texts.shorten(RequestFlags.print(clause)));
        }
    }

    private void addCount(Quantity quantity, long value) {
        boolean severalTasks =
                request.count(Quantity.TASKS).orElse(1) > 1
                        || request.count(Quantity.TASKS_PER_HOST).orElse(1) > 1
                        || request.count(Quantity.TASKS_PER_GPU).isPresent();
        String cpus = Words.count(value, "CPU");
        String tasks = Words.count(value, "task");
        String size = Sizes.printMib(value);
        switch (quantity) {
            case TASKS -> things.add(ROOM + tasks);
            case TASKS_PER_HOST -> {
                if (request.count(Quantity.TASKS).isPresent()) {
                    terms.add("at most " + tasks + " on a host");
                } else {
                    things.add(ROOM + tasks);
                }
            }
            case TASKS_PER_SOCKET -> terms.add("at most " + tasks + " on a socket");
            case TASKS_PER_CORE -> terms.add("at most " + tasks + " on a core");
            case TASKS_PER_GPU -> terms.add(tasks + " for each GPU");
            case CPUS_PER_TASK ->
                    (severalTasks ? terms : things)
                            .add(cpus + (severalTasks ? " for each task" : ""));
            case CPUS_PER_GPU -> terms.add(cpus + " for each GPU");
            case CPUS_PER_HOST -> things.add(cpus);
            case SOCKETS_PER_HOST -> things.add(Words.count(value, "socket"));
            case CORES_PER_SOCKET -> things.add(Words.count(value, "core") + " on a socket");
            case THREADS_PER_CORE ->
                    (value == 1 ? terms : things).add(Words.count(value, "thread") + " to a core");
            case MEMORY_PER_HOST ->
                    things.add(value == 0 ? "all of its memory" : size + " of memory");
            case MEMORY_PER_CPU -> terms.add(size + " of memory for each CPU");
            case MEMORY_PER_GPU -> terms.add(size + " of memory for each GPU");
            case DISK_PER_HOST -> things.add(size + " of disk");
            case GPU_MEMORY -> gpuQualities.add("of " + size + " or more");
            case SWITCHES ->
                    places.add("under " + (value == 1 ? "one switch" : value + " switches"));
        }
    }

    private void addOption(Option.Kind kind) {
        switch (kind) {
            case ENFORCE_BINDING -> terms.add("the CPUs local to the GPUs");
            case RELAX_BINDING -> terms.add("no binding");
            case EXCLUSIVE -> things.add("all of its hardware");
            case EVEN -> terms.add("the same counts on each host");
            case BEST_GPU_LINK -> gpuQualities.add("on the best link there is");
        }
    }

    private void addNames(Names names) {
        String listed = Words.some(names.names().stream().map(Texts::shorten).toList(), 3, "or");
        places.add(
                switch (names.selector()) {
                    case SITES -> "at " + listed;
                    case PARTITIONS -> "in partition " + listed;
                    case REQUIRED_HOSTS, ALLOWED_HOSTS -> "among " + Words.hosts(names.names());
                    case EXCLUDED_HOSTS -> "other than " + Words.hosts(names.names());
                });
    }

    private static String devices(Devices devices) {
        List<String> options = new ArrayList<>();
        for (Devices.Alternative option : devices.alternatives()) {
            String noun = Words.device(option.kind(), option.type());
            options.add(
                    (option.count() == 1
                                    ? Words.withArticle(noun)
                                    : Words.count(option.count(), noun))
                            + option.selection()
                                    .map(selection -> " for " + name(selection))
                                    .orElse(""));
        }
        return Words.some(options, 3, "or")
                + switch (devices.scope()) {
                    case JOB, HOST -> "";
                    case SOCKET -> " on each socket";
                    case TASK -> " for each task";
                };
    }

    static String name(Devices.Selection selection) {
        return "request " + Texts.quote(selection.name());
    }

    /** "the same resource.kubernetes.io/pcieRoot". */
    static String sameValue(Agreement agreement) {
        return "the same "
                + Texts.printable(agreement.attribute().replace(Device.IDENTITY_PREFIX, ""));
    }

    /** Names the selections only if the sentence speaks of others too. */
    private String agreeing(Agreement agreement) {
        List<String> all =
                request.all(Devices.class).stream()
                        .flatMap(devices -> devices.selections().stream())
                        .map(Devices.Selection::name)
                        .toList();
        List<String> bound =
                all.stream().filter(agreement.selections()::contains).map(Texts::quote).toList();
        return bound.size() == all.size() || bound.isEmpty()
                ? "all of them"
                : "those for " + Words.some(bound, 4, "and");
    }

    static String share(Share share) {
        return switch (share.unit()) {
            case SHARDS -> Words.count(share.amount(), "shard");
            case MIB -> Sizes.printMib(share.amount());
            case MILLIONTHS ->
                    share.amount() == 1_000_000 ? "all" : Words.fraction(share.amount() / 1e6);
        };
    }

    private static String link(Link link) {
        return link == Link.NV1 ? "NVLink" : link + " or closer";
    }
}
