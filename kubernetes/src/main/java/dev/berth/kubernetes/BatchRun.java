package dev.berth.kubernetes;

import com.google.common.collect.Maps;

import dev.berth.formats.slurm.job.JobNotices;
import dev.berth.kubernetes.batch.JobPods;
import dev.berth.kubernetes.batch.PodEnds;
import dev.berth.kubernetes.batch.PodOutput;
import dev.berth.kubernetes.claims.ClaimAllocations;
import dev.berth.kubernetes.claims.Offer;
import dev.berth.placement.view.HostPlacement;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.Nodes;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;

import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * The run of a batch job: a pod on each of its nodes. None is bound until all exist and have their
 * devices.
 */
final class BatchRun extends Run {
    private static final Duration BETWEEN_COPIES = Duration.ofSeconds(2);

    private static final int WHOLE_JOB = -1;

    private final List<HostPlacement> hosts;
    private final JobPods plan;
    private final PodOutput output;
    private final Queue<String> lines = new ConcurrentLinkedQueue<>();

    /** By rank. Deleting the others after one has failed must not change how the job ended. */
    private final Map<Integer, Report> ends = new TreeMap<>();

    private final Map<Integer, Pod> lastSeen = new TreeMap<>();
    private boolean isEnding;
    private boolean hasBegunEnding;
    private Instant nextCopy = Instant.EPOCH;

    BatchRun(Parts parts, Job job) {
        super(parts, job.mainStep());

        hosts = job.placement().orElseThrow().hosts();
        KubernetesClient client = parts.writes().client();
        plan =
                new JobPods(
                        parts.owners().instance(),
                        client.getNamespace(),
                        job,
                        parts.mirror().template());
        output = new PodOutput(client, desk.audience(), desk.registry(), job);
    }

    private String key(int rank) {
        return Cache.namespaceKeyFunc(parts.writes().client().getNamespace(), plan.name(rank));
    }

    private Optional<Pod> pod(int rank) {
        return parts.mirror().pods.get(key(rank));
    }

    @Override
    Optional<Report> turn(Job job, Step step) throws InterruptedException {
        isEnding |= step.state() == State.COMPLETING;
        if (job.marks().launched()) {
            noteEnds();
        }
        if (!isEnding && ends.size() < hosts.size()) {
            start(job);
            copyOutput();
            return Optional.empty();
        }
        return end(step);
    }

    private void noteEnds() {
        List<Integer> missing = new ArrayList<>();
        boolean hasCause = isEnding && !ends.isEmpty();
        for (int rank = 0; rank < hosts.size(); rank++) {
            Optional<Pod> earlier = Optional.ofNullable(lastSeen.get(rank));
            Pod pod =
                    pod(rank)
                            .or(() -> earlier.map(Pods::uid).flatMap(parts.mirror()::departed))
                            .orElse(null);
            if (pod == null) {
                missing.add(rank);
                continue;
            }
            lastSeen.put(rank, pod);
            Optional<Report> end = hasCause ? Optional.empty() : end(pod, rank);
            if (end.isPresent()) {
                ends.putIfAbsent(rank, end.get());
                isEnding |= !end.get().exit().isSuccess();
            }
        }
        missing.removeAll(ends.keySet());
        if (!isEnding && !missing.isEmpty()) {
            fail(Report.lost("pod " + plan.name(missing.getFirst()) + " was deleted", desk.now()));
        }
    }

    private Optional<Report> end(Pod pod, int rank) {
        return PodEnds.of(pod, rank, desk.now())
                .or(() -> PodEnds.stuck(pod, desk.now()).map(this::failure))
                .or(() -> Optional.of(pod).filter(this::isGivenUp).map(this::unstopped));
    }

    private void start(Job job) throws InterruptedException {

        try {
            if (!job.marks().launched()) {
                create(job);
                desk.send(new Input.Launched(job.mainStep())).join();
                return;
            }
            Map<Integer, Pod> unbound =
                    Maps.filterValues(lastSeen, pod -> Pods.node(pod).isEmpty());
            for (Map.Entry<Integer, Pod> each : unbound.entrySet()) {
                HostPlacement part = hosts.get(each.getKey());
                Optional<ResourceClaim> claim = parts.mirror().claims.get(key(each.getKey()));
                if (claim.isEmpty() && !part.resources().devices().isEmpty()) {
                    throw new Starter.Obstacle("its claim on " + part.host() + " was deleted");
                }
                parts.starter().allocate(each.getValue(), claim.stream().toList(), part);
            }
            for (Map.Entry<Integer, Pod> each : unbound.entrySet()) {
                String node = hosts.get(each.getKey()).host();
                parts.writes().bind(each.getValue(), node);

                parts.starter().settled(node, Pods.uid(each.getValue()));
            }
        } catch (Starter.Obstacle obstacle) {
            if (anyIsBound()) {
                fail(Report.lost(obstacle.why(), desk.now()));
            } else {
                withdraw(job, job.spec().request(), obstacle.why());
            }
        } catch (IllegalArgumentException unfit) {
            fail(failure(Failures.words(unfit)));
        } catch (KubernetesClientException refusal) {
            if (!Failures.isRefusal(refusal)
                    && (job.marks().launched()
                            || refusal.getCode() != HttpURLConnection.HTTP_NOT_FOUND)) {
                throw refusal;
            }
            fail(failure("Kubernetes refused: " + Failures.words(refusal)));
        }
    }

    private List<Pod> boundPods() {
        return lastSeen.values().stream().filter(pod -> !Pods.node(pod).isEmpty()).toList();
    }

    private boolean anyIsBound() {
        return !boundPods().isEmpty();
    }

    private void fail(Report report) {
        ends.put(WHOLE_JOB, report);
        isEnding = true;
        wake();
    }

    /** The secret comes last, so that it never outlives the pods by which it is found. */
    private void create(Job job) throws Starter.Obstacle, InterruptedException {
        Nodes.defect(job.spec())
                .or(output::open)
                .ifPresent(
                        why -> {
                            throw new IllegalArgumentException(why);
                        });
        Set<Long> groups = desk.audience().accounts().groupsOf(job.user().uid());
        for (int rank = 0; rank < hosts.size(); rank++) {
            List<Offer> offers = parts.starter().offers(hosts.get(rank));
            if (!offers.isEmpty() && parts.mirror().claims.get(key(rank)).isEmpty()) {
                ResourceClaimSpec spec =
                        ClaimAllocations.specFor(offers, parts.mirror().classesByName())
                                .orElseThrow(
                                        () ->
                                                new IllegalArgumentException(
                                                        "the cluster has no DeviceClass for its"
                                                                + " devices"));
                var _ = parts.writes().create(plan.claim(rank, spec));
                parts.mirror().claims.awaitPresence(key(rank));
            }
            if (pod(rank).isEmpty()) {
                var _ =
                        parts.writes()
                                .create(
                                        plan.pod(
                                                rank,
                                                parts.starter().node(hosts.get(rank)).host(),
                                                groups,
                                                !offers.isEmpty()));
                parts.mirror().pods.awaitPresence(key(rank));
            }
        }
        Program program = job.spec().program();
        var _ =
                parts.writes()
                        .create(
                                plan.secret(
                                        desk.content(program.scriptHash()),
                                        desk.content(program.environmentHash())));
    }

    private void copyOutput() {

        if (!desk.now().isBefore(nextCopy)) {
            output.copy(boundPods());
            nextCopy = desk.now().plus(BETWEEN_COPIES);
        }
        for (String line = lines.poll(); line != null; line = lines.poll()) {
            output.say("berth: " + line);
        }
    }

    private Optional<Report> end(Step step) throws InterruptedException {
        Optional<Report> unstopped = Optional.empty();
        boolean anyRuns = false;
        if (!hasBegunEnding) {
            // A log goes with its pod.
            nextCopy = Instant.EPOCH;
            step.progress()
                    .outcome()
                    .filter(_ -> anyIsBound())
                    .ifPresent(
                            outcome ->
                                    lines.add(
                                            JobNotices.stopped(
                                                    step.id(),
                                                    hosts.getFirst().host(),
                                                    outcome.cause(),
                                                    LocalDateTime.ofInstant(
                                                            desk.now(), ZoneId.systemDefault()))));
            parts.writes().deleteSecret(plan.secretName());
            hasBegunEnding = true;
        }
        copyOutput();
        for (int rank = 0; rank < hosts.size(); rank++) {
            Pod pod = pod(rank).filter(found -> !Pods.hasEnded(found)).orElse(null);
            Optional<ResourceClaim> claim = parts.mirror().claims.get(key(rank));
            if (pod != null && isGivenUp(pod)) {
                unstopped = Optional.of(unstopped(pod));
            } else if (pod != null) {
                parts.writes().delete(pod);
                anyRuns = true;
            } else if (claim.isPresent()) {
                parts.writes().delete(claim.get());
            }
        }
        if (anyRuns) {
            return Optional.empty();
        }
        Report report =
                Stream.concat(ends.values().stream(), unstopped.stream())
                        .reduce(Report.NOTHING, Report::plus);
        output.finish(boundPods());
        if (!report.problem().isEmpty()) {
            output.say("berth: " + report.problem());
        }
        return Optional.of(report);
    }

    @Override
    void finish() {
        lastSeen.forEach(
                (rank, pod) -> parts.starter().settled(hosts.get(rank).host(), Pods.uid(pod)));
        output.forget();
    }

    @Override
    void say(String line) {
        lines.add(line);
        wake();
    }
}
