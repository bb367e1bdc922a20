package dev.berth.formats.cluster;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.NetworkSwitch;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.PlacementPolicy;
import dev.berth.placement.cluster.Settings;
import dev.berth.scheduler.Setting;

import tools.jackson.core.JsonGenerator;

import java.util.Optional;

/** Writes the partitions, switches and settings. */
final class SiteWriter {
    private final JsonGenerator json;
    private final KeyWriter keys;

    SiteWriter(JsonGenerator json) {
        this.json = json;
        keys = new KeyWriter(json);
    }

    void write(Cluster cluster) {
        keys.objects("partitions", cluster.partitions(), this::partition);
        keys.objects("switches", cluster.switches(), this::networkSwitch);
        Settings settings = cluster.settings();
        if (settings.equals(Settings.NONE)) {
            return;
        }
        json.writeObjectPropertyStart("settings");
        defaults(settings.defaults());
        keys.text(
                "placement",
                settings.placement() == PlacementPolicy.BERTH ? "" : settings.placement().word());
        for (Setting<?> setting : Setting.ALL) {
            Optional.ofNullable(settings.carried().get(setting.name()))
                    .ifPresent(plain -> setting(setting, plain));
        }
        if (settings.cpusPerIdleGpu() > 0 || settings.memoryPerIdleGpuMib() > 0) {
            json.writeObjectPropertyStart("keep_per_idle_gpu");
            keys.number("cpus", settings.cpusPerIdleGpu());
            keys.size("memory", settings.memoryPerIdleGpuMib());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void partition(Partition partition) {
        keys.text("name", partition.name());
        keys.text("hosts", HostLists.compress(partition.hosts()));
        keys.truth("default", partition.isDefault());
        keys.text("default_time", partition.defaultTime().map(Durations::print).orElse(""));
        keys.text("max_time", partition.maxTime().map(Durations::print).orElse(""));
        Partition.Limits limits = partition.limits();
        keys.number("min_hosts", limits.minHosts() > 1 ? limits.minHosts() : 0);
        keys.number("max_hosts", limits.maxHosts() < Cluster.MAX_HOSTS ? limits.maxHosts() : 0);
        keys.size("max_memory", limits.maxMemoryMib());
        keys.truth("closed", limits.closed());
        defaults(partition.defaults());
    }

    private void networkSwitch(NetworkSwitch networkSwitch) {
        keys.text("name", networkSwitch.name());
        keys.text("hosts", HostLists.compress(networkSwitch.hosts()));
        keys.text("switches", HostLists.compress(networkSwitch.switches()));
    }

    private void setting(Setting<?> setting, String plain) {
        if (setting.kind() == Setting.Kind.NUMBER || setting.kind() == Setting.Kind.SWITCH) {
            json.writeName(setting.name()).writeRawValue(plain);
        } else {
            keys.text(setting.name(), SettingText.write(setting, plain));
        }
    }

    private void defaults(Defaults defaults) {
        if (defaults.equals(Defaults.NONE)) {
            return;
        }
        json.writeObjectPropertyStart("defaults");
        keys.text("flags", RequestFlags.print(defaults.added()));
        keys.number("cpus_per_gpu", defaults.cpusPerGpu());
        keys.truth("proportional_cpus", defaults.proportionalCpus());
        keys.size("memory_per_gpu", defaults.memoryPerGpuMib());
        keys.size("memory_per_cpu", defaults.memoryPerCpuMib());
        keys.size("memory_per_host", defaults.memoryPerHostMib());
        keys.truth("proportional_memory", defaults.proportionalMemory());
        json.writeEndObject();
    }
}
