package dev.berth.agent.cgroup;

import dev.berth.agent.discovery.ControlGroups;
import dev.berth.agent.discovery.DeviceNodes.Node;
import dev.berth.protocol.Enforcement;
import dev.berth.protocol.Enforcement.Subject;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The cgroups under which this process may make those of jobs, and what they can enforce. Each is
 * found by trying it.
 */
final class Roots {
    /** Under v2, names the folder of a delegated cgroup to use in place of the daemon's own. */
    private static final String VARIABLE = "BERTH_CGROUP";

    /**
     * In v2 a cgroup that shares out memory may hold no process, so those it had go in this child.
     */
    private static final String LEAF = "berth-daemon";

    private static final int MOVING_ROUNDS = 5;

    private interface Trial {
        void run(Cgroup scratch) throws IOException;
    }

    private final Map<Hierarchy, Cgroup> roots = new EnumMap<>(Hierarchy.class);
    private final Map<Subject, String> gaps = new EnumMap<>(Subject.class);
    private final String scratchName;
    private final boolean unified;

    Roots(String scratchName) {
        this.scratchName = scratchName;
        ControlGroups own = ControlGroups.ofThisProcess();
        Optional<Cgroup> version2 =
                own.folder("memory")
                        .filter(folder -> own.folder("cpuset").equals(Optional.of(folder)))
                        .map(Cgroup::new)
                        .filter(Roots::isUnified);
        unified = version2.isPresent();
        Optional<Cgroup> named =
                Optional.ofNullable(System.getenv(VARIABLE)).map(Path::of).map(Cgroup::new);
        if (!unified) {
            findSeparate(own);
        } else if (named.isPresent() && !isUnified(named.get())) {
            gaps.putAll(Enforcement.none(VARIABLE + " is not the folder of a cgroup").gaps());
        } else {
            findUnified(named.orElse(version2.orElseThrow()));
        }
    }

    Map<Hierarchy, Cgroup> all() {
        return roots;
    }

    Enforcement enforcement() {
        return new Enforcement(unified ? "cgroup v2" : "cgroup v1", gaps);
    }

    private static boolean isUnified(Cgroup cgroup) {
        return cgroup.has("cgroup.controllers");
    }

    private void findSeparate(ControlGroups own) {
        findSeparate(own, Hierarchy.FREEZER, Subject.PROCESSES, _ -> {});
        findSeparate(
                own,
                Hierarchy.CPUSET,
                Subject.CPUS,
                scratch ->
                        Restrictions.cpus(
                                Hierarchy.CPUSET,
                                scratch,
                                scratch.child("..").read("cpuset.effective_cpus")));
        findSeparate(
                own,
                Hierarchy.MEMORY,
                Subject.MEMORY,
                scratch -> Restrictions.memory(Hierarchy.MEMORY, scratch, 64));
        findSeparate(
                own,
                Hierarchy.DEVICES,
                Subject.DEVICES,
                scratch ->
                        Restrictions.devices(Hierarchy.DEVICES, scratch, Set.of(new Node(1, 3))));
    }

    private void findSeparate(
            ControlGroups own, Hierarchy hierarchy, Subject subject, Trial trial) {
        Optional<Cgroup> root =
                own.folder(hierarchy.controller())
                        .map(Cgroup::new)
                        .filter(found -> !isUnified(found));
        if (root.isEmpty()) {
            gaps.put(subject, "no cgroup is mounted for that");
        } else if (attempt(subject, root.get(), trial)) {
            roots.put(hierarchy, root.get());
        }
    }

    private void findUnified(Cgroup own) {
        boolean inLeaf = own.name().equals(LEAF);
        Cgroup root = inLeaf ? new Cgroup(own.folder().resolve("..").normalize()) : own;
        if (!attempt(Subject.PROCESSES, root, _ -> {})) {
            gaps.putAll(Enforcement.none(gaps.getOrDefault(Subject.PROCESSES, "")).gaps());
            return;
        }
        roots.put(Hierarchy.UNIFIED, root);
        attempt(
                Subject.DEVICES,
                root,
                scratch ->
                        Restrictions.devices(Hierarchy.UNIFIED, scratch, Set.of(new Node(1, 3))));
        // systemd would start the next daemon in the service's own cgroup, which could no longer
        // take one.
        boolean bareService =
                !inLeaf && root.name().endsWith(".service") && System.getenv(VARIABLE) == null;
        Map.of(Subject.CPUS, "cpuset", Subject.MEMORY, "memory")
                .forEach(
                        (subject, controller) -> {
                            if (bareService) {
                                gaps.put(
                                        subject,
                                        root.name()
                                                + " could then not restart under running jobs; give"
                                                + " it DelegateSubgroup="
                                                + LEAF
                                                + " or "
                                                + VARIABLE);
                            } else {
                                attempt(subject, root, _ -> enable(root, controller));
                            }
                        });
    }

    private static void enable(Cgroup root, String controller) throws IOException {
        if (!List.of(root.read("cgroup.controllers").split(" ", -1)).contains(controller)) {
            throw new IOException(
                    "the " + controller + " controller is not delegated to " + root.folder());
        }
        // The top of the whole tree has no type, and may hold processes.
        for (int round = 0; round < MOVING_ROUNDS && root.has("cgroup.type"); round++) {
            for (long pid : root.processes()) {
                try {
                    root.child(LEAF).create().write(Cgroup.PROCESSES, Long.toString(pid));
                } catch (IOException failure) {
                    if (ProcessHandle.of(pid).isPresent()) {
                        throw failure;
                    }
                }
            }
        }
        root.write(Cgroup.SUBTREE_CONTROL, "+" + controller);
    }

    private boolean attempt(Subject subject, Cgroup root, Trial trial) {
        Cgroup scratch = root.child(scratchName);
        try {
            trial.run(scratch.create());
            return true;
        } catch (AccessDeniedException _) {
            gaps.put(subject, "the daemon is not root and has no delegated cgroup");
        } catch (IOException | RuntimeException failure) {
            gaps.put(subject, String.valueOf(failure.getMessage()).replace("/" + scratchName, ""));
        } finally {
            scratch.remove();
        }
        return false;
    }
}
