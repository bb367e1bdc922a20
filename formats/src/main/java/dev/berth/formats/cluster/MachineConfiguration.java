package dev.berth.formats.cluster;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.Fields;
import dev.berth.formats.tree.Node;
import dev.berth.formats.tree.Trees;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Resources;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A site's choices about a host whose hardware is discovered. */
public final class MachineConfiguration {
    private static final List<String> KEYS =
            List.of("host", "joined", "partitions", "switches", "settings", "health");
    private static final List<String> HOST_KEYS =
            List.of("name", "site", "features", "weight", "system", "devices", "out_of_service");
    private static final List<String> HEALTH_KEYS =
            List.of("stray_memory", "share_overrun", "check_interval");

    /** In the reason for a host that the file keeps out of service, before the place. */
    public static final String KEPT_OUT = "out_of_service in ";

    /** Changes nothing, and has the proportional CPU default. */
    public static final MachineConfiguration NONE = new MachineConfiguration(Optional.empty());

    private static final Pattern SLURM_LINE = Pattern.compile("(?im)^(NodeName|PartitionName)=");

    /** What is said of one host. */
    private record Choices(Optional<Fields> fields, DeviceDeclarations devices) {
        boolean saysMoreThanName() {
            return HOST_KEYS.stream()
                    .anyMatch(key -> !key.equals("name") && value(key).isPresent());
        }

        Optional<Outage> outage() {
            return value("out_of_service")
                    .flatMap(node -> HostReader.reason(node).map(reason -> keptOut(reason, node)));
        }

        private Optional<Node> value(String key) {
            return fields.flatMap(given -> given.optional(key));
        }

        private static Outage keptOut(String reason, Node node) {
            return Outage.ofHost((reason + " (" + KEPT_OUT + node.place() + ")").strip());
        }

        static final Choices NONE = of(Optional.empty());

        static Choices of(Optional<Fields> fields) {
            return new Choices(
                    fields,
                    new DeviceDeclarations(
                            fields.map(found -> found.list("devices")).orElse(List.of())));
        }
    }

    private final Optional<Fields> file;
    private final boolean multiUser;
    private final Optional<String> name;

    /** Empty on a host that has joined, which goes by its entry under {@code joined}. */
    private final Optional<Choices> own;

    private final Map<String, Choices> joined = new HashMap<>();
    private final Map<String, String> health = new HashMap<>();

    private MachineConfiguration(
            MachineConfiguration site,
            Optional<String> name,
            Optional<Choices> own,
            boolean multiUser) {
        this.name = name;
        this.own = own;
        this.multiUser = multiUser;
        file = site.file;
        joined.putAll(site.joined);
        health.putAll(site.health);
    }

    private MachineConfiguration(Optional<Fields> file) {
        this.file = file;
        multiUser = false;
        Optional<Fields> host =
                file.flatMap(fields -> fields.optional("host")).map(node -> node.fields(HOST_KEYS));
        name = host.flatMap(fields -> fields.optional("name")).map(Values::name);
        own = Optional.of(Choices.of(host));
        for (Node entry : file.map(fields -> fields.list("joined")).orElse(List.of())) {
            Fields fields = entry.fields(HOST_KEYS);
            Choices choices = Choices.of(Optional.of(fields));
            for (String each : Values.hostNames(fields.required("name", "gpu[01-04]"))) {
                if (joined.put(each, choices) != null) {
                    throw entry.fault(each + " is already in an earlier entry");
                }
            }
        }
        file.ifPresent(new SiteReader(new ClusterDraft())::read);
        file.flatMap(fields -> fields.optional("health"))
                .ifPresent(node -> readHealth(node.fields(HEALTH_KEYS)));
    }

    /** What depends on the hardware is checked by {@link #apply}. An empty file says nothing. */
    public static MachineConfiguration read(Source source) {
        if (SLURM_LINE.matcher(source.text()).find()) {
            throw new BadInputException(
                    source.name() + " is Slurm's file; " + conversion(source.name()));
        }
        Optional<Node> root =
                Trees.read(
                        source.text(),
                        source.name(),
                        "hosts",
                        entry -> {
                            throw describesHosts(entry);
                        });
        for (Node entry : root.map(Node::entries).orElse(List.of())) {
            if (entry.key().equals("hosts")) {
                throw describesHosts(entry);
            }
            if (HOST_KEYS.contains(entry.key())) {
                throw entry.fault("this describes the host; indent it under host:");
            }
        }
        return new MachineConfiguration(root.map(node -> node.fields(KEYS)));
    }

    /** The same, with the proportional memory default too unless the file has one of its own. */
    public MachineConfiguration forManyUsers() {
        return new MachineConfiguration(this, name, own, true);
    }

    private static String conversion(String file) {
        return "convert it with: berth inventory --cluster "
                + file
                + " --format=config > site.yaml";
    }

    private static BadInputException describesHosts(Node node) {
        return node.fault(
                "a list of hosts makes this a cluster file; give it to --cluster, or write host:"
                        + " for this machine and joined: for others, or "
                        + conversion("FILE"));
    }

    private void readHealth(Fields fields) {
        fields.optional("stray_memory").ifPresent(Values::size);
        fields.optional("share_overrun")
                .ifPresent(
                        node -> {
                            if (!List.of("warn", "end").contains(node.text())) {
                                throw node.fault(
                                        Texts.quote(node.text())
                                                + " is not a choice; write warn or end");
                            }
                        });
        fields.optional("check_interval")
                .ifPresent(
                        node -> {
                            if (!node.read(Durations::parse).isPositive()) {
                                throw node.fault("the interval cannot be zero; write one like 5s");
                            }
                        });
        for (String key : HEALTH_KEYS) {
            fields.optional(key).ifPresent(node -> health.put(key, node.text()));
        }
    }

    /**
     * The cluster of this one host. The discovered devices keep their positions in the list,
     * whatever they are renamed to, and added ones follow.
     *
     * @throws BadInputException if the file does not fit the host
     */
    public ClusterView apply(Host discovered, List<Outage> outages) {
        Host named = discovered.withName(name.orElse(discovered.name()));
        if (own.isPresent()) {
            // A controller that gives only its name goes by the same list as the rest.
            return apply(
                    named,
                    own.get().saysMoreThanName()
                            ? own.get()
                            : joined.getOrDefault(named.name(), Choices.NONE),
                    outages);
        }
        try {
            return apply(named, joined.getOrDefault(named.name(), Choices.NONE), outages);
        } catch (BadInputException mismatch) {
            // It has to stay up to hear of the correction.
            return apply(
                    named,
                    Choices.NONE,
                    List.of(
                            Outage.ofHost(
                                    "its configuration does not fit: " + mismatch.getMessage())));
        }
    }

    /** The same file as another host reads it, under this name or its machine's. */
    public MachineConfiguration forJoined(Optional<String> hostName) {
        return new MachineConfiguration(this, hostName, Optional.empty(), multiUser);
    }

    /** The partitions and settings, with no host. */
    public Cluster choices() {
        return apply(ClusterDraft.Entry.BLANK.host(), Choices.NONE, List.of())
                .cluster()
                .withHosts(List.of());
    }

    private ClusterView apply(Host named, Choices choices, List<Outage> outages) {
        List<Outage> all = new ArrayList<>(outages);
        Host equipped = named.withHardware(choices.devices().apply(named.hardware(), all));
        choices.outage().ifPresent(all::add);
        Host chosen =
                choices.fields()
                        .map(fields -> HostReader.withChoices(equipped, fields))
                        .orElse(equipped);
        ClusterDraft draft = new ClusterDraft();
        draft.hostsMayJoin = true;
        draft.hosts.put(
                chosen.name(), new ClusterDraft.Entry(chosen, Resources.NONE, List.copyOf(all)));
        file.ifPresent(new SiteReader(draft)::read);
        Defaults defaults = draft.settings.defaults();
        boolean setsCpus = setsDefault("cpus_per_gpu", "proportional_cpus");
        boolean setsMemory =
                setsDefault(
                        "memory_per_gpu",
                        "memory_per_cpu",
                        "memory_per_host",
                        "proportional_memory");
        draft.settings =
                draft.settings.withDefaults(
                        defaults.withProportional(
                                defaults.proportionalCpus() || !setsCpus,
                                defaults.proportionalMemory() || (multiUser && !setsMemory)));
        return draft.finish();
    }

    /** A value under {@code health:}, as it was written. */
    public Optional<String> health(String key) {
        return Optional.ofNullable(health.get(key));
    }

    private boolean setsDefault(String... keys) {
        return file.flatMap(fields -> fields.optional("settings")).stream()
                .flatMap(settings -> settings.entries().stream())
                .filter(entry -> entry.key().equals("defaults") && entry.isMap())
                .flatMap(defaults -> defaults.entries().stream())
                .anyMatch(entry -> List.of(keys).contains(entry.key()));
    }
}
