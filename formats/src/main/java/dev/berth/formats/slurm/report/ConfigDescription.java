package dev.berth.formats.slurm.report;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Device;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.job.Indices;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Those of Slurm's settings that clients look up, with the values that describe Berth. */
public final class ConfigDescription {
    /** How long squeue and scontrol still show a job that has ended. */
    public static final Duration ENDED_JOB_AGE = Duration.ofMinutes(5);

    private static final int KEY_WIDTH = 23;

    private ConfigDescription() {}

    public static String print(Cluster cluster, Instant now, ZoneId zone) {
        Set<String> kinds = new TreeSet<>();
        for (Host host : cluster.hosts()) {
            for (Device device : host.hardware().devices()) {
                kinds.add(device.kind());
                if (device.shards() > 0) {
                    kinds.add(Gres.SHARD);
                }
            }
        }
        Defaults defaults = cluster.settings().defaults();
        Map.Entry<String, String> memory = PartitionDescription.defaultMemory(defaults);
        Map<String, Object> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.put("AccountingStorageEnforce", "none");
        settings.put("AccountingStorageType", "accounting_storage/slurmdbd");
        settings.put("ClusterName", ReportContext.CLUSTER);
        settings.put(memory.getKey(), memory.getValue());
        settings.put("EnforcePartLimits", "ALL");
        settings.put("Epilog", QueueFields.orUnset(Setting.EPILOG.in(cluster)));
        settings.put("FirstJobId", Setting.FIRST_JOB_ID.in(cluster));
        settings.put("GresTypes", QueueFields.orUnset(String.join(",", kinds)));
        settings.put("JobDefaults", PartitionDescription.perGpu(defaults));
        settings.put("JobRequeue", 1);
        settings.put("MaxArraySize", Indices.MAX + 1);
        settings.put("MinJobAge", ENDED_JOB_AGE.toSeconds() + " sec");
        settings.put("MpiDefault", "pmi2");
        settings.put("PreemptMode", "OFF");
        settings.put("Prolog", QueueFields.orUnset(Setting.PROLOG.in(cluster)));
        settings.put("SchedulerType", "sched/backfill");
        settings.put("SelectType", "select/cons_tres");
        settings.put("SelectTypeParameters", "CR_CORE_MEMORY");
        settings.put("SLURM_VERSION", ReportContext.VERSION);
        StringBuilder text =
                new StringBuilder("Configuration data as of " + SlurmTimes.print(now, zone) + "\n");
        settings.forEach(
                (key, value) ->
                        text.append(key)
                                .repeat(' ', Math.max(0, KEY_WIDTH - key.length()))
                                .append(" = ")
                                .append(value)
                                .append('\n'));
        return text.toString();
    }
}
