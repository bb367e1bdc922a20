package dev.berth.cli.status;

import com.google.common.collect.Maps;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Child;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.Folders;
import dev.berth.cli.command.Foreground;
import dev.berth.cli.command.Instance;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.PolicyListing;
import dev.berth.protocol.PolicyWire;
import dev.berth.protocol.QueryWire;
import dev.berth.protocol.wire.AssessCall;
import dev.berth.protocol.wire.JobQueryMessage;
import dev.berth.protocol.wire.LeaseListingMessage;
import dev.berth.protocol.wire.ListLeasesCall;
import dev.berth.protocol.wire.PlansResult;
import dev.berth.protocol.wire.PrioritiesResult;
import dev.berth.protocol.wire.ShowPlansCall;
import dev.berth.protocol.wire.ShowPolicyCall;
import dev.berth.protocol.wire.ShowPrioritiesCall;
import dev.berth.protocol.wire.ShowUseCall;
import dev.berth.protocol.wire.UseListingMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Priorities;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/** A controller that answers queries from lists, and a caller who runs reports against it. */
public final class FakeSite implements Instance, Caller {
    public static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");
    public static final InstantSource CLOCK = InstantSource.fixed(NOW);
    public static final User ANA = new User(1000, 100, "ana");
    public static final User BO = new User(1001, 100, "bo");

    public final Map<String, String> environment = new HashMap<>();
    public final Map<Long, Job> jobs = new TreeMap<>();
    public final List<Step> steps = new ArrayList<>();
    public OptionalInt columns = OptionalInt.empty();
    public final Map<Long, Priorities.Priority> priorities = new TreeMap<>();
    public PolicyListing policy = new PolicyListing(List.of(), List.of(), List.of());
    public ClusterView view;
    public int assessments;
    public int status;

    private final StringBuilder output = new StringBuilder();
    private final StringBuilder errors = new StringBuilder();

    public FakeSite(Cluster cluster) {
        view = ClusterView.empty(cluster);
    }

    public static Host gpuHost(String name) {
        Hardware.Builder hardware = Hardware.builder().cores(2, 4, 2).memoryMib(64000);
        for (int index = 0; index < 4; index++) {
            hardware.device(
                    Device.builder("gpu" + index, Device.GPU)
                            .type("a100")
                            .cpus(IdSet.parse("0-3,8-11"))
                            .build());
        }
        return Host.of(name, hardware.build()).withFeatures(Set.of("nvlink"));
    }

    /** Jobs 1 to 3 have ended, 4 and 5 run, and 6 and 7 wait. */
    public static FakeSite busy() {
        Partition gpu =
                new Partition(
                        "gpu",
                        Set.of(),
                        true,
                        Optional.empty(),
                        Optional.of(Duration.ofDays(2)),
                        Defaults.NONE);
        FakeSite site =
                new FakeSite(
                        new Cluster(
                                List.of(
                                        gpuHost("n1"),
                                        gpuHost("n2"),
                                        gpuHost("n3"),
                                        Host.of(
                                                "c1",
                                                Hardware.builder()
                                                        .cores(1, 4, 1)
                                                        .memoryMib(32000)
                                                        .build())),
                                List.of(
                                        gpu,
                                        Partition.of("averylongpartition", Set.of("c1"), false)),
                                List.of(),
                                Settings.NONE));
        site.end(
                site.start(site.submit(ANA, "old", "", 600), 600, "0", 0, "", "c1"),
                400,
                State.TIMEOUT,
                new Exit(0, 15),
                "");
        site.end(
                site.start(site.submit(ANA, "broken", "", 100), 100, "0", 0, "", "c1"),
                90,
                State.FAILED,
                new Exit(5, 0),
                "");
        site.end(
                site.start(site.submit(BO, "stopped", "", 80), 80, "0", 0, "", "c1"),
                70,
                State.CANCELLED,
                new Exit(0, 15),
                "by 1001");
        site.start(
                site.submit(ANA, "train", "-c4 --mem=16G --gres=gpu:a100:2", 65),
                65,
                "0-1,8-9",
                16384,
                "gpu0 gpu1",
                "n1");
        site.start(site.submit(BO, "wide", "-N2 --gpus=2", 10), 10, "0,8", 0, "gpu0", "n2", "n3");
        site.submit(BO, "big", "-N3 --gpus-per-node=4 --mem-per-cpu=1536M -C nvlink", 5);
        site.submit(ANA, "a-long-job-name", "-n3 --gpus-per-task=4", 4);
        site.view =
                site.view.with(site.view.host("n3").withOutages(List.of(Outage.ofHost("bad fan"))));
        return site;
    }

    public Job submit(User user, String name, String flags, int secondsAgo) {
        Program program =
                new Program(
                        List.of("job.sh"),
                        "script",
                        "",
                        "/home/ana",
                        0,
                        new Streams("/dev/null", "slurm-%j.out", "", false, false),
                        false);
        JobSpec spec =
                new JobSpec(
                        name,
                        RequestFlags.parse(flags),
                        Optional.of(Duration.ofMinutes(30)),
                        program,
                        Map.of());
        return save(Job.submitted(jobs.size() + 1, user, spec, NOW.minusSeconds(secondsAgo)));
    }

    public Job start(
            Job job, int secondsAgo, String cpus, long memoryMib, String devices, String... hosts) {
        Resources resources =
                new Resources(
                        IdSet.parse(cpus),
                        Map.of(0, memoryMib),
                        0,
                        new LinkedHashSet<>(ShellWords.split(devices)),
                        Map.of());
        List<HostPlacement> parts = new ArrayList<>();
        for (String host : hosts) {
            parts.add(
                    new HostPlacement(
                            host,
                            resources,
                            List.of(
                                    new Task(
                                            parts.size(),
                                            resources.cpus(),
                                            resources.cpus(),
                                            List.of(),
                                            IdSet.EMPTY))));
        }
        Placement placement = new Placement(parts, "gpu");
        Instant time = NOW.minusSeconds(secondsAgo);
        view = view.minus(placement);
        StepSpec batch =
                new StepSpec(
                        "batch",
                        Request.EMPTY,
                        Optional.empty(),
                        job.spec().program(),
                        StepSpec.Sharing.OVERLAP);
        steps.add(
                Step.submitted(job.mainStep(), batch, time)
                        .start(new Placement(parts.subList(0, 1), "gpu"), time));
        return save(job.start(placement, time));
    }

    private void end(Job job, int secondsAgo, State state, Exit exit, String note) {
        Instant time = NOW.minusSeconds(secondsAgo);
        Outcome outcome = new Outcome(state, exit, note);
        Step step =
                steps.removeLast()
                        .endedOn(
                                "c1",
                                new Report(
                                        List.of(),
                                        Duration.ofMillis(1250),
                                        3000,
                                        "",
                                        false,
                                        false,
                                        time));
        steps.add(step.with(step.progress().end(outcome, time)));
        view = view.release(job.placement().orElseThrow());
        save(job.with(job.progress().end(outcome, time)));
    }

    private Job save(Job job) {
        jobs.put(job.id(), job);
        return job;
    }

    /** What the command prints on standard output. */
    public String run(Command command, String line) {
        output.setLength(0);
        errors.setLength(0);
        status = command.run(this, ShellWords.split(line));
        return output.toString();
    }

    public String errors() {
        return errors.toString();
    }

    private Object answer(Object call) {
        if (call instanceof JobQueryMessage message) {
            JobQuery query = QueryWire.decode(message);
            Instant since = query.endedSince().orElse(Instant.MAX);
            List<Job> found =
                    jobs.values().stream()
                            .filter(
                                    job ->
                                            query.matches(job)
                                                    && !job.progress()
                                                            .ended()
                                                            .orElse(Instant.MAX)
                                                            .isBefore(since))
                            .toList();
            long first =
                    jobs.values().stream()
                            .filter(job -> job.state() == State.PENDING)
                            .mapToLong(Job::id)
                            .min()
                            .orElse(0);
            return new JobListing(
                    found,
                    query.withSteps() ? steps : List.of(),
                    NOW,
                    false,
                    first,
                    "gpu",
                    Set.of());
        }
        if (call instanceof ShowPolicyCall) {
            return PolicyWire.encode(policy);
        }
        if (call instanceof ShowPrioritiesCall) {
            return PrioritiesResult.newBuilder()
                    .putAllByJob(Maps.transformValues(priorities, PolicyWire::encode))
                    .build();
        }
        if (call instanceof AssessCall) {
            assessments++;
            Answer later =
                    new Answer(
                            Verdict.LATER,
                            Optional.empty(),
                            List.of(),
                            Optional.empty(),
                            Optional.empty());
            return QueryWire.encode(
                    new Allocator.Assessment(view, Request.EMPTY, later, List.of()));
        }
        if (call instanceof ListLeasesCall) {
            return LeaseListingMessage.getDefaultInstance();
        }
        if (call instanceof ShowUseCall) {
            return UseListingMessage.getDefaultInstance();
        }
        if (call instanceof ShowPlansCall) {
            return PlansResult.getDefaultInstance();
        }
        return QueryWire.encode(view);
    }

    @Override
    public ControllerClient controller(Caller caller) {
        return new ControllerClient(
                new Channel() {
                    @Override
                    public <C, R> ClientCall<C, R> newCall(
                            MethodDescriptor<C, R> method, CallOptions options) {
                        return new Call<>();
                    }

                    @Override
                    public String authority() {
                        return "fake";
                    }
                },
                ANA);
    }

    private final class Call<C, R> extends ClientCall<C, R> {
        private Listener<R> listener = new Listener<>() {};

        @Override
        public void start(Listener<R> given, Metadata headers) {
            listener = given;
        }

        @Override
        @SuppressWarnings("unchecked")
        public void sendMessage(C message) {
            listener.onMessage((R) answer(message));
        }

        @Override
        public void halfClose() {
            listener.onClose(Status.OK, new Metadata());
        }

        @Override
        public void request(int count) {}

        @Override
        public void cancel(@Nullable String message, @Nullable Throwable cause) {}
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public String directory() {
        return "/home/ana";
    }

    @Override
    public String hostName() {
        return "login";
    }

    @Override
    public int umask() {
        throw new UnsupportedOperationException("a report has no use for this");
    }

    @Override
    public Folders folders() {
        throw new UnsupportedOperationException("a report has no use for this");
    }

    @Override
    public Map<Setup.Limit, Long> limits() {
        return Map.of();
    }

    @Override
    public String hostAddress() {
        return "127.0.0.1";
    }

    @Override
    public Child child() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Foreground foreground() {
        throw new UnsupportedOperationException("a report has no use for this");
    }

    @Override
    public void continueInDaemon(List<String> commandLine) {
        throw new UnsupportedOperationException("a report has no use for this");
    }

    @Override
    public ZoneId timeZone() {
        return ZoneOffset.ofHours(1);
    }

    @Override
    public OptionalInt terminalColumns() {
        return columns;
    }

    @Override
    public void print(String text) {
        output.append(text);
    }

    @Override
    public void printError(String text) {
        errors.append(text);
    }

    @Override
    public void flush() {}

    @Override
    public byte[] readFile(String path, long offset, int limit) throws IOException {
        throw new IOException("a report reads no file");
    }

    @Override
    public List<String> matchingPaths(String pattern) throws IOException {
        throw new IOException("a report lists no folder");
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        throw new IOException("a report reads no input");
    }

    @Override
    public void requireOwnProcess() {
        throw new AssertionError("a report runs in the daemon");
    }
}
