package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.after;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.held;
import static dev.berth.scheduler.Specs.nice;
import static dev.berth.scheduler.Specs.ofQuality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobArray;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.ledger.Claim;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The order of the queue, and the parts of a priority. */
class PriorityTest {
    private final Rig rig = new Rig(host("a", 8, 1));
    private final long blocker = rig.submit(OTHER, batch(0, gpus(1)));

    @Test
    void aPriorityIsAgePlusFairSharePlusQualityLessNice() {
        rig.define(new Quality("urgent", 600, false, Optional.empty()));
        long job = rig.submit(ofQuality("urgent", batch(0, gpus(1)).withConditions(nice(100))));
        rig.pass(Duration.ofSeconds(30 * 60 + 59));
        // Only the other user of her project has used anything: P is 1, and U is 0.
        assertThat(priority(job)).isEqualTo(new Priorities.Priority(30, 1018, 600, 100));
        assertThat(priority(job).total()).isEqualTo(1548);
    }

    @Test
    void holdsDependenciesAndBeginTimesDoNotCountAsWaiting() {
        long held = rig.submit(held(batch(0, gpus(1))));
        long later =
                rig.submit(
                        batch(0, gpus(1))
                                .withConditions(
                                        Conditions.NONE.withBegin(Optional.of(rig.in(60)))));
        long dependent =
                rig.submit(
                        batch(0, gpus(1))
                                .withConditions(
                                        after(Dependency.on(Dependency.Kind.AFTER_END, held))));
        rig.pass(Duration.ofMinutes(60));
        rig.edit(held, JobEdit.hold(false));
        rig.pass(Duration.ofMinutes(5));
        assertThat(Stream.of(held, later, dependent).map(job -> priority(job).age()))
                .containsExactly(5L, 5L, 0L);
    }

    @Test
    void aJobStopsAgingWhenItStarts() {
        long job = rig.submit(gpus(1));
        rig.pass(Duration.ofMinutes(7));
        rig.end(blocker);
        assertThat(Priorities.age(rig.job(job), rig.in(60))).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"9, false", "10, true"})
    void niceSetsAJobBackBySoManyMinutes(int waited, boolean staysFirst) {
        long polite = rig.submit(batch(0, gpus(1)).withConditions(nice(10)));
        rig.pass(Duration.ofMinutes(waited));
        long plain = rig.submit(gpus(1));
        assertThat(queue()).isEqualTo(staysFirst ? List.of(polite, plain) : List.of(plain, polite));
    }

    @ParameterizedTest
    @CsvSource({"59, false", "60, true"})
    void waitingLongEnoughOutweighsAQualityOfService(int waited, boolean staysFirst) {
        rig.define(new Quality("urgent", 60, false, Optional.empty()));
        long plain = rig.submit(gpus(1));
        rig.pass(Duration.ofMinutes(waited));
        long urgent = rig.submit(ofQuality("urgent", batch(0, gpus(1))));
        assertThat(queue()).isEqualTo(staysFirst ? List.of(plain, urgent) : List.of(urgent, plain));
        assertThat(new Priorities(rig.state, rig.now).first())
                .contains(staysFirst ? plain : urgent);
    }

    @Test
    void aJobThatNamesNoQualityGetsNormals() {
        rig.define(new Quality(Quality.NORMAL, 25, false, Optional.empty()));
        assertThat(priority(rig.submit(gpus(1))).quality()).isEqualTo(25);
    }

    @Test
    void aHeldJobIsNotInTheQueue() {
        rig.submit(held(batch(0, gpus(1))));
        assertThat(queue()).isEmpty();
        assertThat(new Priorities(rig.state, rig.now).first()).isEmpty();
    }

    @Test
    void anArrayKeepsItsPlaceAsItsElementsArePartedFromIt() {
        long array =
                rig.submit(
                        batch(0, gpus(1))
                                .withArray(Optional.of(new JobArray(Indices.range(0, 2, 1), 0))));
        long later = rig.submit(gpus(1));
        rig.send(new Input.Edit(new JobTarget.Elements(array, Indices.of(1)), Edits.name("odd")));
        assertThat(queue()).containsExactly(array, rig.element(array, 1).id(), later);
    }

    @Test
    void aNewcomerOfHigherPriorityTakesWhatWasKeptForAnother() {
        Rig two = new Rig(host("a", 8, 2));
        two.define(
                new Quality("urgent", 60, false, Optional.empty()),
                new Quality("spare", -60, false, Optional.empty()));
        long running = two.submit(batch(60, gpus(1)));
        long large = two.submit(ofQuality("spare", batch(60, gpus(2))));
        two.submit(ofQuality("spare", batch(120, gpus(1))));
        long urgent = two.submit(ofQuality("urgent", batch(120, gpus(1))));
        assertThat(two.running()).containsExactly(running, urgent);
        assertThat(two.why(large).plan().orElseThrow().start())
                .isEqualTo(two.in(120).plus(Claim.CLEARING));
    }

    private Priorities.Priority priority(long job) {
        return new Priorities(rig.state, rig.now).of(rig.job(job));
    }

    private List<Long> queue() {
        List<Long> order = new ArrayList<>();
        new Priorities(rig.state, rig.now).queue().forEachRemaining(order::add);
        return order;
    }
}
