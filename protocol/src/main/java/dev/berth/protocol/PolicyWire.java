package dev.berth.protocol;

import static dev.berth.protocol.Wire.map;

import dev.berth.protocol.wire.PolicyListingMessage;
import dev.berth.protocol.wire.PriorityMessage;
import dev.berth.protocol.wire.ProjectMessage;
import dev.berth.protocol.wire.QualityMessage;
import dev.berth.protocol.wire.QuotaMessage;
import dev.berth.protocol.wire.SetPolicyCall;
import dev.berth.protocol.wire.StandingMessage;
import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.policy.Account;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Maps projects, qualities of service, standings and priorities. */
public final class PolicyWire {
    private PolicyWire() {}

    public static ProjectMessage encode(Project project) {
        Project.Quota quota = project.quota();
        return ProjectMessage.newBuilder()
                .setName(project.name())
                .addAllMembers(project.members())
                .addAllDefaultFor(project.defaultFor())
                .setRestricted(project.restricted())
                .addAllPermissions(project.permissions())
                .setQuota(
                        QuotaMessage.newBuilder()
                                .setGpus(quota.gpus())
                                .setCpus(quota.cpus())
                                .setJobs(quota.jobs())
                                .setBookedGpuHours(quota.bookedGpuHours()))
                .setShares(project.shares())
                .addAllQualities(project.qualities())
                .build();
    }

    public static Project decode(ProjectMessage message) {
        QuotaMessage quota = message.getQuota();
        return new Project(
                message.getName(),
                Set.copyOf(message.getMembersList()),
                Set.copyOf(message.getDefaultForList()),
                message.getRestricted(),
                Set.copyOf(message.getPermissionsList()),
                new Project.Quota(
                        quota.getGpus(),
                        quota.getCpus(),
                        quota.getJobs(),
                        quota.getBookedGpuHours()),
                message.getShares(),
                Set.copyOf(message.getQualitiesList()));
    }

    public static QualityMessage encode(Quality quality) {
        QualityMessage.Builder message =
                QualityMessage.newBuilder()
                        .setName(quality.name())
                        .setPriority(quality.priority())
                        .setPreemptible(quality.preemptible());
        quality.maxTime().map(Duration::toMillis).ifPresent(message::setMaxTimeMillis);
        return message.build();
    }

    public static Quality decode(QualityMessage message) {
        return new Quality(
                message.getName(),
                message.getPriority(),
                message.getPreemptible(),
                JobWire.duration(message.hasMaxTimeMillis(), message.getMaxTimeMillis()));
    }

    static SetPolicyCall encode(Input.SetPolicy change) {
        return SetPolicyCall.newBuilder()
                .addAllProjects(map(change.projects(), PolicyWire::encode))
                .addAllQualities(map(change.qualities(), PolicyWire::encode))
                .addAllRemovedProjects(change.removedProjects())
                .addAllRemovedQualities(change.removedQualities())
                .build();
    }

    public static Input.SetPolicy decode(SetPolicyCall call) {
        return new Input.SetPolicy(
                map(call.getProjectsList(), PolicyWire::decode),
                map(call.getQualitiesList(), PolicyWire::decode),
                List.copyOf(call.getRemovedProjectsList()),
                List.copyOf(call.getRemovedQualitiesList()));
    }

    public static PolicyListingMessage encode(PolicyListing listing) {
        return PolicyListingMessage.newBuilder()
                .addAllProjects(map(listing.projects(), PolicyWire::encode))
                .addAllQualities(map(listing.qualities(), PolicyWire::encode))
                .addAllStandings(map(listing.standings(), PolicyWire::encode))
                .build();
    }

    static PolicyListing decode(PolicyListingMessage message) {
        return new PolicyListing(
                map(message.getProjectsList(), PolicyWire::decode),
                map(message.getQualitiesList(), PolicyWire::decode),
                map(message.getStandingsList(), PolicyWire::decode));
    }

    private static StandingMessage encode(FairShare.Standing standing) {
        return StandingMessage.newBuilder()
                .setProject(standing.account().project())
                .setUser(standing.account().user())
                .setUsed(standing.used())
                .setFactor(standing.factor())
                .build();
    }

    private static FairShare.Standing decode(StandingMessage message) {
        return new FairShare.Standing(
                new Account(message.getProject(), message.getUser()),
                message.getUsed(),
                message.getFactor());
    }

    public static PriorityMessage encode(Priorities.Priority priority) {
        return PriorityMessage.newBuilder()
                .setAge(priority.age())
                .setFairShare(priority.fairShare())
                .setQuality(priority.quality())
                .setNice(priority.nice())
                .build();
    }

    static Priorities.Priority decode(PriorityMessage message) {
        return new Priorities.Priority(
                message.getAge(), message.getFairShare(), message.getQuality(), message.getNice());
    }
}
