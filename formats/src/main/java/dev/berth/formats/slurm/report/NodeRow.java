package dev.berth.formats.slurm.report;

import dev.berth.placement.cluster.Partition;
import dev.berth.placement.view.HostView;

import java.util.List;

/**
 * One of sinfo's lines: hosts that look alike in the fields shown. It has none if it stands for a
 * partition in which no host was selected.
 *
 * @param position the partition's place in the cluster file
 */
public record NodeRow(Partition partition, int position, List<HostView> hosts, LeasedHosts leased) {
    public NodeRow {
        hosts = List.copyOf(hosts);
    }
}
