package dev.berth.agent.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

import dev.berth.agent.discovery.DeviceNodes;
import dev.berth.agent.discovery.DeviceNodes.Node;
import dev.berth.agent.system.DurableFiles;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.Enforcement;
import dev.berth.protocol.Enforcement.Subject;
import dev.berth.scheduler.job.StepId;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Gives each job a cgroup for as long as it has a step on this host. Their names start with the
 * instance's, so instances leave each other's alone, and an idle one leaves nothing behind.
 * Thread-safe.
 */
public final class Confinement {
    private static final Logger LOG = LoggerFactory.getLogger(Confinement.class);
    private static final int TRIES = 20;
    private static final Duration PAUSE = Duration.ofMillis(5);

    private final String prefix;
    private final Map<Hierarchy, Cgroup> roots;
    private final Enforcement enforcement;
    private final DeviceNodes nodes = new DeviceNodes(Path.of("/"));
    private final Map<String, JobCgroup> jobs = new HashMap<>();

    private Confinement(String prefix, Map<Hierarchy, Cgroup> roots, Enforcement enforcement) {
        this.prefix = prefix;
        this.roots = roots;
        this.enforcement = enforcement;
    }

    public static Confinement none(String reason) {
        return new Confinement("", Map.of(), Enforcement.none(reason));
    }

    /**
     * Finds what can be enforced. What cannot becomes a reason, never a failure.
     *
     * @param folder the agent's own, whose path names the instance
     * @param running steps that an earlier agent started. The cgroups of other jobs are removed.
     */
    public static Confinement start(Path folder, List<StepId> running) {
        try {
            String prefix =
                    "berth-"
                            + Hashing.sha256()
                                    .hashString(folder.toRealPath().toString(), UTF_8)
                                    .toString()
                                    .substring(0, 10)
                            + "-";
            Roots roots = new Roots(prefix + "trial");
            Confinement confinement = new Confinement(prefix, roots.all(), roots.enforcement());
            confinement.recover(folder.resolve("cgroups"), running);
            return confinement;
        } catch (IOException | RuntimeException failure) {
            LOG.warn("Cannot set up cgroups", failure);
            return none("cgroups could not be set up: " + failure.getMessage());
        }
    }

    /**
     * An earlier agent may have had other cgroups than this one, so the file lists all that hold
     * jobs.
     */
    private void recover(Path file, List<StepId> running) throws IOException {
        List<String> before = Files.exists(file) ? Files.readAllLines(file) : List.of();
        Set<String> after = new TreeSet<>();
        roots.forEach((hierarchy, root) -> after.add(hierarchy + " " + root.folder()));
        for (String line : before) {
            String[] words = line.split(" ", 2);
            Cgroup root = new Cgroup(Path.of(words[1]));
            for (Cgroup child : root.has(Cgroup.PROCESSES) ? root.children() : List.<Cgroup>of()) {
                if (child.name().startsWith(prefix)) {
                    jobs.computeIfAbsent(child.name(), _ -> new JobCgroup())
                            .add(Hierarchy.valueOf(words[0]), child);
                    after.add(line);
                }
            }
        }
        for (StepId step : running) {
            job(step).filter(_ -> !step.isSiteScript()).ifPresent(job -> job.keep(step));
        }
        jobs.values().stream()
                .filter(JobCgroup::isIdle)
                .forEach(
                        job -> {
                            var _ = persist(job::remove);
                        });
        jobs.values().removeIf(JobCgroup::isIdle);
        if (!List.copyOf(after).equals(before)) {
            DurableFiles.replace(file, String.join("\n", after).getBytes(UTF_8));
        }
    }

    public Enforcement enforcement() {
        return enforcement;
    }

    private String name(StepId step) {
        return prefix + "job-" + step.job() + "." + step.attempt();
    }

    private Optional<JobCgroup> job(StepId step) {
        return Optional.ofNullable(jobs.get(name(step)));
    }

    /**
     * Makes the step's cgroups, and the job's if it is the first. After a failure, too, call {@link
     * #leave}.
     */
    public synchronized Enclosure enter(StepId step, Resources booked, Hardware hardware)
            throws IOException {
        if (roots.isEmpty()) {
            return Enclosure.NONE;
        }
        HiddenDevices hidden =
                enforcement.covers(Subject.DEVICES)
                        ? HiddenDevices.of(hardware, booked.deviceNames(), nodes)
                        : HiddenDevices.NONE;
        JobCgroup job = jobs.computeIfAbsent(name(step), _ -> new JobCgroup());
        boolean first = job.isIdle();
        job.keep(step);
        if (first) {
            try {
                create(job, name(step), booked, hidden.nodes());
            } catch (IOException failure) {
                // No later step may join a cgroup that lacks a limit.
                job.remove();
                jobs.remove(name(step));
                throw failure;
            }
        }
        return job.enter(step, hidden.names());
    }

    /** Only those of v1's hierarchies that have something to limit. */
    private void create(JobCgroup job, String name, Resources booked, Set<Node> denied)
            throws IOException {
        for (Map.Entry<Hierarchy, Cgroup> root : roots.entrySet()) {
            Hierarchy hierarchy = root.getKey();
            boolean cpus =
                    serves(hierarchy, Hierarchy.CPUSET, Subject.CPUS) && !booked.cpus().isEmpty();
            boolean memory =
                    serves(hierarchy, Hierarchy.MEMORY, Subject.MEMORY) && booked.memoryMib() > 0;
            boolean devices =
                    serves(hierarchy, Hierarchy.DEVICES, Subject.DEVICES) && !denied.isEmpty();
            if (cpus
                    || memory
                    || devices
                    || serves(hierarchy, Hierarchy.FREEZER, Subject.PROCESSES)) {
                Cgroup cgroup = job.add(hierarchy, root.getValue().child(name).create());
                if (cpus) {
                    Restrictions.cpus(hierarchy, cgroup, booked.cpus().toString());
                }
                if (memory) {
                    Restrictions.memory(hierarchy, cgroup, booked.memoryMib());
                }
                if (devices) {
                    Restrictions.devices(hierarchy, cgroup, denied);
                }
            }
        }
    }

    private boolean serves(Hierarchy hierarchy, Hierarchy ofVersion1, Subject subject) {
        return enforcement.covers(subject)
                && (hierarchy == Hierarchy.UNIFIED || hierarchy == ofVersion1);
    }

    /** The folders that a process must be put in to be the step's. */
    public synchronized List<Path> folders(StepId step) {
        return job(step).filter(job -> job.has(step)).stream()
                .flatMap(job -> job.of(step).values().stream())
                .map(Cgroup::folder)
                .toList();
    }

    /**
     * Kills what is left of the step and removes its cgroups. Returns false if a process is slow to
     * die.
     */
    public boolean leave(StepId step) {
        return persist(() -> tryToLeave(step));
    }

    private synchronized boolean tryToLeave(StepId step) {
        JobCgroup job = jobs.get(name(step));
        if (job == null || !job.has(step)) {
            return true;
        }
        boolean gone = job.leave(step);
        if (job.isIdle()) {
            jobs.remove(name(step));
        }
        return gone;
    }

    static boolean persist(BooleanSupplier attempt) {
        for (int tries = 0; tries < TRIES; tries++) {
            if (attempt.getAsBoolean()) {
                return true;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return false;
    }
}
