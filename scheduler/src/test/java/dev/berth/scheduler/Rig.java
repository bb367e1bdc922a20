package dev.berth.scheduler;

import static dev.berth.scheduler.Specs.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.HostCount;
import dev.berth.placement.request.Requirement.Names;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependencies;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;
import dev.berth.scheduler.lease.Lease;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.lease.Slot;
import dev.berth.scheduler.lease.Timing;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scheduler under a fake clock, with a store that keeps the last event of each row. */
final class Rig {
    static final User USER = new User(1000, 100, "ana");
    static final Program SCRIPT =
            new Program(List.of("job.sh"), "hash", "", "/", 0, Streams.RELAYED, false);
    static final Program COMMAND =
            new Program(List.of("true"), "", "", "/", 0, Streams.RELAYED, false);

    final Allocator allocator = new Allocator();
    final Map<Long, Job> jobs = new TreeMap<>();
    final Map<StepId, Step> steps = new TreeMap<>();
    final Map<Long, Lease> leases = new TreeMap<>();
    final List<Event> policy = new ArrayList<>();
    final List<Notice> notices = new ArrayList<>();
    Instant now = Instant.parse("2026-03-02T10:00:00Z");
    SchedulerState state;
    List<Event> events = List.of();
    List<Action> actions = List.of();

    private final RecentPast past = new RecentPast(RecentPast.NONE);
    private final Scheduler scheduler = new Scheduler(allocator);

    Rig(Cluster cluster) {
        state = SchedulerState.empty(ClusterView.empty(cluster), 0);
    }

    Rig(Host... hosts) {
        this(Cluster.of(List.of(hosts)));
    }

    /** One thread to a core, and 1G to each. */
    static Host host(String name, int cores, int gpus) {
        Hardware.Builder hardware = Hardware.builder().cores(1, cores, 1).memoryMib(1024L * cores);
        for (int index = 0; index < gpus; index++) {
            hardware.device(Device.builder("gpu" + index, Device.GPU).shards(4).build());
        }
        return Host.of(name, hardware.build());
    }

    static Requirement gpus(int count) {
        return Devices.gpus(Devices.Scope.JOB, count);
    }

    static Requirement cpus(int perTask) {
        return new Count(Quantity.CPUS_PER_TASK, perTask);
    }

    static Requirement tasks(int count) {
        return new Count(Quantity.TASKS, count);
    }

    static Requirement hosts(int count) {
        return new HostCount(count, count);
    }

    static Requirement on(String... hosts) {
        return new Names(Names.Selector.REQUIRED_HOSTS, List.of(hosts));
    }

    /** No minutes is no limit. */
    static JobSpec spec(Program program, int minutes, Requirement... requirements) {
        return new JobSpec("job", Request.of(requirements), limit(minutes), program, Map.of());
    }

    static StepSpec stepSpec(StepSpec.Sharing sharing, int minutes, Requirement... requirements) {
        return new StepSpec("step", Request.of(requirements), limit(minutes), COMMAND, sharing);
    }

    private static Optional<Duration> limit(int minutes) {
        return minutes == 0 ? Optional.empty() : Optional.of(Duration.ofMinutes(minutes));
    }

    Reply send(Input input) {
        Transition transition = scheduler.decide(state, past, input, now);
        transition.events().forEach(past::hear);
        assertThat(transition.faults()).isEmpty();
        state = transition.state();
        events = transition.events();
        actions = transition.actions();
        notices.addAll(transition.notices());
        for (Event event : events) {
            switch (event) {
                case Event.JobChanged(Job job) -> jobs.put(job.id(), job);
                case Event.StepChanged(Step step) -> steps.put(step.id(), step);
                case Event.LeaseChanged(Lease lease) -> leases.put(lease.id(), lease);
                case Event.OfPolicy change -> policy.add(change);
                case Event.OfHost _ -> {}
            }
        }
        return transition.reply();
    }

    long submit(Requirement... requirements) {
        return submit(spec(SCRIPT, 0, requirements));
    }

    long submit(JobSpec spec) {
        return ((Reply.JobAccepted) send(new Input.Submit(USER, spec))).job().id();
    }

    /** A batch job of one CPU. */
    long submit(Conditions conditions) {
        return submit(spec(SCRIPT, 0).withConditions(conditions));
    }

    long submitArray(Indices indices, int throttle, Conditions conditions) {
        return submit(
                spec(SCRIPT, 0)
                        .withConditions(conditions)
                        .withArray(Optional.of(new JobArray(indices, throttle))));
    }

    static Conditions after(Dependency... terms) {
        return Conditions.NONE.withDependencies(new Dependencies(List.of(terms), false));
    }

    /** The record that holds the element, ended or not. */
    Job element(long array, int index) {
        return jobs.values().stream()
                .filter(new JobTarget.Elements(array, Indices.of(index))::touches)
                .collect(
                        Collectors.reducing(
                                (_, second) -> {
                                    throw new AssertionError("a second record: " + second);
                                }))
                .orElseThrow();
    }

    void fail(long job) {
        end(job(job).mainStep(), new Exit(1, 0));
    }

    StepId startStep(long job, StepSpec.Sharing sharing, Requirement... requirements) {
        return startStep(job, stepSpec(sharing, 0, requirements));
    }

    StepId startStep(long job, StepSpec spec) {
        return ((Reply.StepAccepted) send(new Input.StartStep(job, spec))).step().id();
    }

    Reply cancel(long job, int signal) {
        return send(new Input.Cancel(USER, new JobTarget.One(job), OptionalInt.empty(), signal));
    }

    void pass(Duration time) {
        now = now.plus(time);
        send(new Input.TimePassed());
    }

    Reply report(StepId step, String host, Exit exit, Instant ended) {
        List<Report.TaskFailure> failures =
                exit.isSuccess() ? List.of() : List.of(new Report.TaskFailure(0, exit));
        return send(
                new Input.StepEnded(
                        step,
                        host,
                        new Report(failures, Duration.ofSeconds(1), 1, "", false, false, ended)));
    }

    void end(StepId step, Exit exit) {
        step(step).activeHosts().forEach(host -> report(step, host, exit, now));
    }

    void end(long job) {
        end(job(job).mainStep(), Exit.SUCCESS);
    }

    /** The state that a daemon would load on this cluster. */
    SchedulerState reloaded(Cluster cluster) {
        SchedulerState loaded =
                SchedulerState.empty(ClusterView.empty(cluster), state.nextJobId() - 1);
        for (Event event : policy) {
            loaded = loaded.apply(event);
        }
        for (Lease lease : leases.values()) {
            loaded = loaded.apply(new Event.LeaseChanged(lease));
        }
        loaded =
                loaded.withJobs(
                        jobs.values().stream().filter(job -> !job.state().isFinal()).iterator());
        for (Step step : steps.values()) {
            loaded = loaded.apply(new Event.StepChanged(step));
        }
        return loaded;
    }

    /** What a batch job with no time limit would get. */
    Allocator.Assessment assess(Request request) {
        return assess(spec(SCRIPT, 0).withRequest(request));
    }

    Allocator.Assessment assess(JobSpec spec) {
        return allocator.assess(state, USER, spec, now, Allocator.Detail.ADVICE);
    }

    Allocator.Assessment why(long job) {
        return allocator.assess(state, job(job), now, Allocator.Detail.ADVICE);
    }

    static LeaseSpec leaseSpec(String name, Timing timing, boolean waits, Request... parts) {
        return new LeaseSpec(
                name,
                Stream.of(parts).map(LeasePart::of).toList(),
                timing,
                waits,
                false,
                Set.of(),
                Map.of());
    }

    /** So many minutes, at the earliest slot that ends within so many. */
    Timing within(int minutes, int window) {
        return new Timing(Duration.ofMinutes(minutes), Optional.empty(), Optional.of(in(window)));
    }

    Timing at(int start, int minutes) {
        return new Timing(Duration.ofMinutes(minutes), Optional.of(in(start)), Optional.empty());
    }

    Instant in(int minutes) {
        return now.plus(Duration.ofMinutes(minutes));
    }

    Reply book(LeaseSpec spec) {
        return send(new Input.CreateLease(USER, spec));
    }

    Lease book(String name, Timing timing, Requirement... requirements) {
        return ((Reply.LeaseAccepted)
                        book(leaseSpec(name, timing, false, Request.of(requirements))))
                .lease();
    }

    /** The latest of that name, ended or not. */
    Lease lease(String name) {
        return leases.values().stream()
                .filter(lease -> lease.name().equals(name))
                .toList()
                .getLast();
    }

    void define(Project project) {
        send(new Input.SetPolicy(List.of(project), List.of(), List.of(), List.of()));
    }

    void define(Quality... qualities) {
        send(new Input.SetPolicy(List.of(), List.of(qualities), List.of(), List.of()));
    }

    static Cluster with(Map<String, String> settings, Host... hosts) {
        return Cluster.of(List.of(hosts)).withSettings(Settings.NONE.withCarried(settings));
    }

    Job job(long id) {
        return Objects.requireNonNull(jobs.get(id));
    }

    Step step(StepId id) {
        return Objects.requireNonNull(steps.get(id));
    }

    List<Long> running() {
        return state.jobs().stream()
                .filter(job -> job.state() == State.RUNNING)
                .map(Job::id)
                .toList();
    }

    List<String> hostsOf(long job) {
        return job(job).placement().orElseThrow().hostNames();
    }

    /** The last input's actions, such as {@code stop 1.batch a 15}. */
    List<String> orders() {
        return actions.stream().map(Rig::describe).toList();
    }

    private static String describe(Action action) {
        String target = action.step().id().label() + " " + action.host();
        return switch (action) {
            case Action.Say say -> "say " + target + " " + say.text();
            case Action.Launch _ -> "launch " + target;
            case Action.Stop stop -> "stop " + target + " " + stop.signal();
            case Action.Signal signal ->
                    "signal "
                            + target
                            + " "
                            + signal.signal()
                            + (signal.toDescendants() ? " all" : "");
        };
    }

    Reply edit(long job, JobEdit edit) {
        return send(new Input.Edit(new JobTarget.Whole(job), edit));
    }

    long submit(User user, JobSpec spec) {
        return ((Reply.JobAccepted) send(new Input.Submit(user, spec))).job().id();
    }

    /** Sends what must be refused, and so change nothing. */
    Reply.Refused refusal(Input input) {
        Reply reply = send(input);
        assertThat(reply).isInstanceOf(Reply.Refused.class);
        assertThat(events).isEmpty();
        return (Reply.Refused) reply;
    }

    Reply.Refused refusal(JobSpec spec) {
        return refusal(new Input.Submit(USER, spec));
    }

    Reply.Refused refusal(LeaseSpec spec) {
        return refusal(new Input.CreateLease(USER, spec));
    }

    Slot slot(String lease) {
        return lease(lease).slot().orElseThrow();
    }
}
