package dev.berth.formats.slurm.report;

import dev.berth.scheduler.FairShare;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Berth's projects, members and qualities of service as Slurm's associations. */
public final class Associations {
    private final Map<String, Project> projects = new TreeMap<>();
    private final Map<String, Quality> qualities = new TreeMap<>();
    private final Map<String, Map<String, FairShare.Standing>> standings = new TreeMap<>();
    private final Map<String, String> defaults = new HashMap<>();
    private final String viewer;
    private final double allUse;

    public Associations(
            List<Project> projects,
            List<Quality> qualities,
            List<FairShare.Standing> standings,
            String viewer) {
        this.viewer = viewer;
        projects.forEach(project -> this.projects.put(project.name(), project));
        this.qualities.put(Quality.NORMAL, Quality.plain(Quality.NORMAL));
        qualities.forEach(quality -> this.qualities.put(quality.name(), quality));
        for (FairShare.Standing standing : standings) {
            String project = standing.account().project();
            this.standings
                    .computeIfAbsent(
                            project.isEmpty() && projects.isEmpty()
                                    ? Association.DEFAULT_ACCOUNT
                                    : project,
                            _ -> new TreeMap<>())
                    .putIfAbsent(standing.account().user(), standing);
        }
        this.projects
                .values()
                .forEach(
                        project ->
                                project.defaultFor()
                                        .forEach(
                                                user ->
                                                        defaults.putIfAbsent(
                                                                user, project.name())));
        this.projects
                .values()
                .forEach(
                        project ->
                                project.members()
                                        .forEach(
                                                user ->
                                                        defaults.putIfAbsent(
                                                                user, project.name())));
        allUse = standings.stream().mapToDouble(FairShare.Standing::used).sum();
    }

    /**
     * Each project and then its users. Until the site defines projects any name will do, and so the
     * accounts are the default one, those that have been used, and those asked about.
     */
    public List<Association> rows(Set<String> asked) {
        Map<String, Project> listed = new TreeMap<>(projects);
        if (projects.isEmpty()) {
            Stream.of(Set.of(Association.DEFAULT_ACCOUNT), standings.keySet(), asked)
                    .flatMap(Set::stream)
                    .forEach(name -> listed.put(name, Project.open(name)));
        }
        double allShares = listed.values().stream().mapToDouble(Project::shares).sum();
        List<Association> rows = new ArrayList<>();
        listed.values().forEach(project -> add(rows, project, project.shares() / allShares));
        return rows;
    }

    private void add(List<Association> rows, Project project, double part) {
        Map<String, FairShare.Standing> byUser = standings.getOrDefault(project.name(), Map.of());
        double used = byUser.values().stream().mapToDouble(FairShare.Standing::used).sum();
        List<String> allowed =
                qualities.keySet().stream()
                        .filter(
                                name ->
                                        name.equals(Quality.NORMAL)
                                                || project.qualities().isEmpty()
                                                || project.qualities().contains(name))
                        .toList();
        if (!projects.isEmpty()) {
            rows.add(
                    new Association(
                            project,
                            "",
                            "",
                            allowed,
                            Optional.empty(),
                            new Association.Share(
                                    part,
                                    used,
                                    ratio(used, allUse),
                                    ratio(used, allUse),
                                    OptionalDouble.empty())));
        }
        Set<String> users = new TreeSet<>(project.members());
        if (users.isEmpty()) {
            users.add(viewer);
            users.addAll(byUser.keySet());
        }
        for (String user : users) {
            FairShare.Standing standing = byUser.get(user);
            double own = standing == null ? 0 : standing.used();
            OptionalDouble factor =
                    standing != null
                            ? OptionalDouble.of(standing.factor())
                            : used > 0 ? OptionalDouble.empty() : OptionalDouble.of(1);
            rows.add(
                    new Association(
                            project,
                            user,
                            projects.isEmpty()
                                    ? Association.DEFAULT_ACCOUNT
                                    : defaults.getOrDefault(user, ""),
                            allowed,
                            Optional.empty(),
                            new Association.Share(
                                    1.0 / users.size(),
                                    own,
                                    ratio(own, allUse),
                                    ratio(own, used),
                                    factor)));
        }
    }

    /** A row for each quality of service. */
    public List<Association> qualities() {
        return qualities.values().stream()
                .map(quality -> siteRow(List.of(quality.name()), Optional.of(quality)))
                .toList();
    }

    public Association cluster() {
        return siteRow(List.copyOf(qualities.keySet()), Optional.empty());
    }

    private static Association siteRow(List<String> names, Optional<Quality> quality) {
        return new Association(Project.open(""), "", "", names, quality, Association.Share.NONE);
    }

    private static double ratio(double part, double whole) {
        return whole > 0 ? part / whole : 0;
    }
}
