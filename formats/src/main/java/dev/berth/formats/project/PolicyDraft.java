package dev.berth.formats.project;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Spelling;
import dev.berth.formats.text.Texts;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Projects and qualities of service while they are edited, and the one change that results. */
public final class PolicyDraft {
    private final Map<String, Project> oldProjects = new TreeMap<>();
    private final Map<String, Quality> oldQualities = new TreeMap<>();
    private final Map<String, Project> projects;
    private final Map<String, Quality> qualities;

    /** Each user's default project. */
    private final Map<String, String> defaults = new HashMap<>();

    public PolicyDraft(List<Project> projects, List<Quality> qualities) {
        projects.forEach(project -> oldProjects.put(project.name(), project));
        qualities.forEach(quality -> oldQualities.put(quality.name(), quality));
        projects.forEach(
                project ->
                        project.defaultFor().forEach(user -> defaults.put(user, project.name())));
        this.projects = new TreeMap<>(oldProjects);
        this.qualities = new TreeMap<>(oldQualities);
    }

    public Map<String, Project> projects() {
        return Collections.unmodifiableMap(projects);
    }

    public Map<String, Quality> qualities() {
        return Collections.unmodifiableMap(qualities);
    }

    public Project project(String name) {
        Project project = projects.get(name);
        if (project == null) {
            throw unknown("project", name, projects.keySet(), "berth project list");
        }
        return project;
    }

    public Quality quality(String name) {
        Quality quality = qualities.get(name);
        if (quality == null && !name.equals(Quality.NORMAL)) {
            throw unknown("QOS", name, qualities.keySet(), "berth qos list");
        }
        return quality == null ? Quality.plain(name) : quality;
    }

    private static BadInputException unknown(
            String kind, String name, Set<String> known, String listing) {
        return new BadInputException(
                "there is no "
                        + kind
                        + " "
                        + Texts.quote(name)
                        + "; "
                        + Spelling.nearest(name, known)
                                .map(meant -> "did you mean " + meant + "?")
                                .orElse("`" + listing + "` shows them"));
    }

    /** A user has one default, so this takes it from any other project. */
    public void put(Project project) {
        projects.put(project.name(), project);
        for (String user : project.defaultFor()) {
            Project other =
                    projects.get(
                            Objects.requireNonNullElse(defaults.put(user, project.name()), ""));
            if (other != null && !other.name().equals(project.name())) {
                Set<String> rest = new HashSet<>(other.defaultFor());
                rest.remove(user);
                projects.put(
                        other.name(),
                        new Project(
                                other.name(),
                                other.members(),
                                rest,
                                other.restricted(),
                                other.permissions(),
                                other.quota(),
                                other.shares(),
                                other.qualities()));
            }
        }
    }

    public void put(Quality quality) {
        qualities.put(quality.name(), quality);
    }

    public void removeProject(String name) {
        projects.remove(project(name).name());
    }

    public void removeQuality(String name) {
        qualities.remove(quality(name).name());
        for (Project project : projects.values()) {
            if (project.qualities().contains(name) && !name.equals(Quality.NORMAL)) {
                throw new BadInputException(
                        "project "
                                + project.name()
                                + " lists the QOS "
                                + name
                                + "; change that first, with `berth project set "
                                + project.name()
                                + " --qos=NAMES`");
            }
        }
    }

    /** Only what differs. */
    public Input.SetPolicy change() {
        return new Input.SetPolicy(
                changed(oldProjects, projects),
                changed(oldQualities, qualities),
                removed(oldProjects, projects),
                removed(oldQualities, qualities));
    }

    private static <T> List<T> changed(Map<String, T> before, Map<String, T> after) {
        return after.entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static <T> List<String> removed(Map<String, T> before, Map<String, T> after) {
        return before.keySet().stream().filter(name -> !after.containsKey(name)).toList();
    }
}
