package dev.berth.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;

import dev.berth.placement.Placer;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.cluster.Cluster;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.cluster.Settings;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.Outage;
import dev.berth.placement.view.Placement;
import dev.berth.placement.view.Resources;
import dev.berth.protocol.wire.AssessmentMessage;
import dev.berth.protocol.wire.ClusterViewMessage;
import dev.berth.protocol.wire.JobListingMessage;
import dev.berth.protocol.wire.JobMessage;
import dev.berth.protocol.wire.JobQueryMessage;
import dev.berth.protocol.wire.StepMessage;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.Streams;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.ledger.Holder;

import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

class JobModelWireTest {
    private static final int SAMPLES = 300;

    private final Samples samples = new Samples();

    @Test
    void jobsComeBackTheSame() throws Exception {
        for (int left = SAMPLES; left > 0; left--) {
            Job job = samples.of(Job.class);
            assertThat(JobWire.decode(JobMessage.parseFrom(JobWire.encode(job).toByteArray())))
                    .isEqualTo(job);
        }
    }

    @Test
    void stepsComeBackTheSameWithTheirHostsInOrder() throws Exception {
        for (int left = SAMPLES; left > 0; left--) {
            Step step = samples.of(Step.class);
            assertThat(StepWire.decode(StepMessage.parseFrom(StepWire.encode(step).toByteArray())))
                    .isEqualTo(step)
                    .hasToString(step.toString());
        }
        StepId batch = new StepId(1L << 40, 2, StepId.BATCH);
        assertThat(StepWire.decode(StepWire.encode(batch))).isEqualTo(batch);
    }

    @Test
    void queriesAndListingsComeBackTheSame() throws Exception {
        for (int left = SAMPLES; left > 0; left--) {
            JobQuery query = samples.of(JobQuery.class);
            assertThat(
                            QueryWire.decode(
                                    JobQueryMessage.parseFrom(
                                            QueryWire.encode(query).toByteArray())))
                    .isEqualTo(query);
            JobListing listing = samples.of(JobListing.class);
            assertThat(
                            QueryWire.decode(
                                    JobListingMessage.parseFrom(
                                            QueryWire.encode(listing).toByteArray())))
                    .isEqualTo(listing);
        }
        assertThat(Input.Reach.values())
                .allMatch(reach -> QueryWire.decode(QueryWire.encode(reach)) == reach);
    }

    @Test
    void aViewKeepsWhatIsTakenAndOutOfService() throws Exception {
        ClusterView view = busyView();
        ClusterView back =
                QueryWire.decode(
                        ClusterViewMessage.parseFrom(QueryWire.encode(view).toByteArray()));
        assertThat(back.cluster()).isEqualTo(view.cluster());
        assertThat(back.hosts()).isEqualTo(view.hosts());
    }

    @Test
    void anAssessmentCarriesItsHoldersAndOnlyTheHostsThatItSpeaksOf() throws Exception {
        ClusterView view = busyView();
        Answer answer = new Placer().explain(view, Request.EMPTY);
        Placement placement = answer.placement().orElseThrow();
        Holder job = new Holder.OfJob(7);
        List<Claim> holders =
                List.of(
                        new Claim(
                                job,
                                placement,
                                Instant.EPOCH,
                                Optional.of(Instant.ofEpochSecond(60)),
                                Optional.empty()),
                        new Claim(
                                new Holder.OfPlan(8),
                                placement,
                                Instant.EPOCH,
                                Optional.empty(),
                                Optional.empty()),
                        new Claim(
                                new Holder.OfStep(new StepId(7, 0, 1)),
                                placement,
                                Instant.EPOCH,
                                Optional.empty(),
                                Optional.of(job)));
        Allocator.Assessment back =
                sent(
                        new Allocator.Assessment(view, Request.EMPTY, answer, holders)
                                .at(Instant.EPOCH));
        assertThat(back.time()).contains(Instant.EPOCH);
        assertThat(back.answer()).isEqualTo(answer);
        assertThat(back.holders()).isEqualTo(holders);
        assertThat(back.view().hosts()).containsExactly(view.host("b"));
    }

    @Test
    void oneHostStandsForAllThatAreAlike() throws Exception {
        Host model = busyView().hosts().getFirst().host();
        ClusterView view =
                ClusterView.empty(
                        busyView()
                                .cluster()
                                .withHosts(
                                        IntStream.range(0, 50)
                                                .mapToObj(
                                                        i ->
                                                                new Host(
                                                                        "h" + i,
                                                                        "",
                                                                        Set.of(),
                                                                        1,
                                                                        model.hardware(),
                                                                        IdSet.EMPTY,
                                                                        0))
                                                .toList()));
        Request request = Request.of(new Requirement.Count(Quantity.CPUS_PER_TASK, 5));
        Answer answer = new Placer().explain(view, request);
        Allocator.Assessment back =
                sent(new Allocator.Assessment(view, request, answer, List.of()));
        assertThat(back.view().hosts()).containsExactly(view.host("h0"));
        assertThat(back.answer().explanation().orElseThrow().groups().getFirst().hosts())
                .hasSize(50);
    }

    /** The hosts of a step's view have only what the job has. */
    @Test
    void anAssessmentWithinAJobComesBack() throws Exception {
        Placer placer = new Placer();
        ClusterView view = busyView();
        ClusterView within =
                view.within(placer.brief(view, Request.EMPTY).placement().orElseThrow());
        Allocator.Assessment back =
                sent(
                        new Allocator.Assessment(
                                within,
                                Request.EMPTY,
                                placer.explain(within, Request.EMPTY),
                                List.of()));
        assertThat(back.view().hosts()).isEqualTo(within.hosts());
    }

    @Test
    void aProgramKeepsBytesThatAreNotText() throws Exception {
        String odd = NativeText.decode(ByteString.fromHex("61ff62"));
        Program program =
                new Program(
                        List.of(odd),
                        "",
                        "",
                        odd,
                        0,
                        new Streams(odd, odd, odd, true, false),
                        false);
        Job job = samples.of(Job.class);
        job = job.with(job.spec().withProgram(program));
        assertThat(JobWire.decode(JobMessage.parseFrom(JobWire.encode(job).toByteArray())))
                .isEqualTo(job);
    }

    private static Allocator.Assessment sent(Allocator.Assessment assessment) throws Exception {
        return QueryWire.decode(
                AssessmentMessage.parseFrom(QueryWire.encode(assessment).toByteArray()));
    }

    private static ClusterView busyView() {
        Host host = Host.of("a", Hardware.builder().cores(1, 4, 1).memoryMib(4096).build());
        ClusterView view =
                ClusterView.empty(
                        new Cluster(
                                List.of(host, host.withName("b")),
                                List.of(Partition.of("main", Set.of(), true)),
                                List.of(),
                                Settings.NONE));
        return view.with(view.host("a").withOutages(List.of(Outage.ofHost("bad fan"))))
                .with(
                        view.host("b")
                                .take(
                                        new Resources(
                                                IdSet.of(0),
                                                Map.of(0, 512L),
                                                0,
                                                Set.of(),
                                                Map.of())));
    }
}
