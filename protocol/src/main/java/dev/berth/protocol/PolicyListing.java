package dev.berth.protocol;

import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.List;

/** The defined projects and qualities of service by name, and each account's use of its share. */
public record PolicyListing(
        List<Project> projects, List<Quality> qualities, List<FairShare.Standing> standings) {
    public PolicyListing {
        projects = List.copyOf(projects);
        qualities = List.copyOf(qualities);
        standings = List.copyOf(standings);
    }
}
