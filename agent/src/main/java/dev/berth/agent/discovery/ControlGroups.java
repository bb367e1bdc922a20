package dev.berth.agent.discovery;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the folders of the control groups that this process is in, under cgroup v1 or v2. */
public final class ControlGroups {
    private static final Pattern OCTAL_ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** A mount shows the group {@code top}, and all below it, at {@code folder}. */
    private record Mount(String top, String folder, String type, List<String> options) {}

    private final List<String> memberships;
    private final List<Mount> mounts = new ArrayList<>();

    ControlGroups(SystemFiles files) {
        memberships = files.lines("/proc/self/cgroup");
        for (String line : files.lines("/proc/self/mountinfo")) {
            if (!line.contains(" - cgroup")) {
                continue;
            }
            List<String> words = List.of(line.split(" ", -1));
            int separator = words.indexOf("-");
            if (separator > 4 && separator + 3 < words.size()) {
                mounts.add(
                        new Mount(
                                unescape(words.get(3)),
                                unescape(words.get(4)),
                                words.get(separator + 1),
                                List.of(words.get(separator + 3).split(",", -1))));
            }
        }
    }

    public static ControlGroups ofThisProcess() {
        return new ControlGroups(new SystemFiles(Path.of("/")));
    }

    /** Under v1 if that holds the controller, and otherwise under v2. */
    public Optional<Path> folder(String controller) {
        return folders(controller).stream().findFirst().map(Path::of);
    }

    /** The process's group for a controller, then each ancestor that it can see. */
    List<String> folders(String controller) {
        // A controller that v1 holds is not in v2, even where both are mounted.
        Optional<String> version1 = group(controller);
        Optional<String> group = version1.or(() -> group(""));
        if (group.isEmpty() || (group.get() + "/").contains("/../")) {
            return List.of();
        }
        List<String> longest = List.of();
        for (Mount mount : mounts) {
            boolean matches =
                    version1.isPresent()
                            ? mount.options().contains(controller)
                            : mount.type().equals("cgroup2");
            List<String> folders = matches ? ancestry(mount, group.get()) : List.of();
            if (folders.size() > longest.size()) {
                longest = folders;
            }
        }
        return longest;
    }

    private Optional<String> group(String controller) {
        for (String line : memberships) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && List.of(fields[1].split(",", -1)).contains(controller)) {
                return Optional.of(fields[2]);
            }
        }
        return Optional.empty();
    }

    private static List<String> ancestry(Mount mount, String group) {
        String top = mount.top().equals("/") ? "" : mount.top();
        if (!(group + "/").startsWith(top + "/")) {
            return List.of();
        }
        List<String> folders = new ArrayList<>(List.of(mount.folder()));
        for (String name : group.substring(top.length()).split("/", -1)) {
            if (!name.isEmpty()) {
                folders.add(folders.getLast() + "/" + name);
            }
        }
        return folders.reversed();
    }

    private static String unescape(String path) {
        return OCTAL_ESCAPE
                .matcher(path)
                .replaceAll(
                        escape ->
                                Matcher.quoteReplacement(
                                        Character.toString(Integer.parseInt(escape.group(1), 8))));
    }
}
