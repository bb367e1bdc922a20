package dev.berth.controller.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;

import dev.berth.formats.cluster.ClusterSources;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.placement.view.ClusterView;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Event;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.RecentPast;
import dev.berth.scheduler.Scheduler;
import dev.berth.scheduler.SchedulerState;
import dev.berth.scheduler.Transition;
import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Report;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.job.User;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A term on a database, with a scheduler whose every decision is committed to it. */
final class StoreRig implements AutoCloseable {
    static final User OWNER = new User(4_000_000_000L, 1000, "owner");
    static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    static final ClusterView CLUSTER =
            ClusterSources.read(
                    List.of(
                            Source.of(
                                    "cluster.yaml",
                                    "hosts: [{name: a, sockets: 1, cores_per_socket: 2, threads_per_core: 1, memory: 4G}]"
                                            .getBytes(UTF_8))));
    static final Content ENVIRONMENT = Content.of(ByteString.copyFromUtf8("SECRET=1\0"));

    final Database database;
    final Term term;
    final long epoch;
    SchedulerState state;
    private final Scheduler scheduler = new Scheduler(new Allocator(CardPredicates.INSTANCE));

    StoreRig(String location) {
        database = Database.open(location);
        term = database.tryLead("here:1").orElseThrow();
        epoch = term.store().beginEpoch();
        state = term.store().load(CLUSTER);
    }

    Transition decide(Input input, Content... contents) {
        Transition transition =
                scheduler.decide(state, new RecentPast(term.store().past()), input, NOW);
        term.store().commit(transition.events(), List.of(contents), List.of(), List.of(), NOW);
        state = transition.state();
        return transition;
    }

    static Content script(String name) {
        return Content.of(ByteString.copyFromUtf8("echo " + name));
    }

    /** A batch job of one core, whose script depends on its name. */
    StepId submit(String name) {
        return submit(name, UnaryOperator.identity());
    }

    StepId submit(String name, UnaryOperator<JobSpec> change) {
        Program program =
                new Program(
                        List.of("job.sh"),
                        script(name).hash(),
                        ENVIRONMENT.hash(),
                        "/",
                        0,
                        Streams.RELAYED,
                        false);
        JobSpec spec =
                new JobSpec(
                        name,
                        RequestFlags.parse("-c1"),
                        Optional.of(Duration.ofMinutes(1)),
                        program,
                        Map.of());
        Transition transition =
                decide(new Input.Submit(OWNER, change.apply(spec)), script(name), ENVIRONMENT);
        return transition.events().stream()
                .filter(Event.JobChanged.class::isInstance)
                .map(event -> ((Event.JobChanged) event).job().mainStep())
                .findFirst()
                .orElseThrow();
    }

    void end(StepId step, int code) {
        List<Report.TaskFailure> failures =
                code == 0 ? List.of() : List.of(new Report.TaskFailure(0, new Exit(code, 0)));
        decide(
                new Input.StepEnded(
                        step, "a", new Report(failures, Duration.ZERO, 0, "", false, false, NOW)));
    }

    /** Runs statements as an administrator's own client would. */
    static void execute(String location, String statement) {
        try (Link link = new Link(Dialect.of(location), Dialect.Purpose.BULK, "test")) {
            var _ = link.run(session -> session.statements().execute(statement));
        }
    }

    @Override
    public void close() {
        term.close();
        database.close();
    }
}
