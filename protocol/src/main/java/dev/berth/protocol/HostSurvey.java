package dev.berth.protocol;

import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.wire.SurveyResult;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.lease.Lease;

import java.util.List;

/**
 * A page of hosts, with the jobs and leases that hold parts of them.
 *
 * @param page has only the listed hosts
 * @param message for the counts and the sums
 */
public record HostSurvey(
        ClusterView page,
        List<Job> jobs,
        List<Lease> leases,
        List<GpuUse> uses,
        SurveyResult message) {
    public static final int MOST_HOSTS = 200;

    static HostSurvey decode(SurveyResult message) {
        return new HostSurvey(
                QueryWire.decode(message.getPage()),
                Wire.map(message.getJobsList(), JobWire::decode),
                Wire.map(message.getLeasesList(), LeaseWire::decode),
                Wire.map(message.getUsesList(), QueryWire::decode),
                message);
    }
}
