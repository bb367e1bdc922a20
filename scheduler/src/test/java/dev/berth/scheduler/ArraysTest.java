package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.Obstacle;
import dev.berth.scheduler.job.Signals;
import dev.berth.scheduler.job.State;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

class ArraysTest {
    private final Rig rig = new Rig(host("a", 4, 0));

    @Test
    void aMillionWaitInOneRecord() {
        long array = rig.submitArray(Indices.range(0, 999_999, 1), 0, Conditions.NONE);
        assertThat(rig.jobs).hasSize(5);
        assertThat(rig.job(array).part().orElseThrow().indices())
                .isEqualTo(Indices.range(4, 999_999, 1));
        rig.end(rig.element(array, 2).id());
        assertThat(rig.element(array, 4).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void theLastToStartKeepsTheId() {
        long array = rig.submitArray(Indices.range(1, 5, 2), 0, Conditions.NONE);
        assertThat(Stream.of(1, 3, 5).map(index -> rig.element(array, index).id()))
                .containsExactly(2L, 3L, array);
    }

    @Test
    void aThrottleLeavesRoomForOthersAndCanBeRaised() {
        long array = rig.submitArray(Indices.range(0, 9, 1), 2, Conditions.NONE);
        assertThat(rig.running()).hasSize(2);
        assertThat(rig.job(rig.submit()).state()).isEqualTo(State.RUNNING);
        rig.end(rig.element(array, 0).id());
        assertThat(rig.running()).hasSize(3);
        rig.send(
                new Input.Edit(
                        new JobTarget.Whole(array),
                        new JobEdit(
                                Optional.empty(),
                                Optional.empty(),
                                Duration.ZERO,
                                Optional.empty(),
                                Map.of(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty(),
                                Optional.of(3))));
        assertThat(rig.running()).hasSize(4);
        assertThat(rig.reloaded(rig.state.ledger().view().cluster()).isThrottled(array)).isTrue();
    }

    @Test
    void someElementsAreCancelledOrHeldAndTheRestGoOn() {
        long array = rig.submitArray(Indices.range(0, 9, 1), 1, Conditions.NONE);
        cancel(new JobTarget.Elements(array, Indices.range(1, 3, 1)));
        rig.send(new Input.Edit(new JobTarget.Elements(array, Indices.of(4)), JobEdit.hold(true)));
        rig.end(rig.element(array, 0).id());
        assertThat(rig.element(array, 2).state()).isEqualTo(State.CANCELLED);
        assertThat(rig.element(array, 4).obstacle()).contains(Obstacle.HELD);
        assertThat(rig.element(array, 5).state()).isEqualTo(State.RUNNING);
    }

    @Test
    void cancellingTheWholeStartsNoneOfIt() {
        long array = rig.submitArray(Indices.range(0, 9, 1), 2, Conditions.NONE);
        cancel(new JobTarget.Whole(array));
        assertThat(rig.orders()).containsExactly("stop 2.batch a 15", "stop 3.batch a 15");
        assertThat(rig.element(array, 9).state()).isEqualTo(State.CANCELLED);
    }

    @Test
    void jobsThatDifferAreAcceptedTogetherOrNotAtAll() {
        JobSpec small = Rig.spec(Rig.SCRIPT, 0);
        assertThat(
                        rig.send(
                                new Input.SubmitTogether(
                                        USER,
                                        List.of(small, Rig.spec(Rig.SCRIPT, 0, Rig.cpus(5))))))
                .isInstanceOf(Reply.Unplaceable.class);
        assertThat(rig.jobs).isEmpty();
        rig.send(
                new Input.SubmitTogether(
                        USER, List.of(small, Rig.spec(Rig.SCRIPT, 0, Rig.cpus(3)), small)));
        assertThat(rig.running()).containsExactly(1L, 2L);
        assertThat(rig.element(1, 2).id()).isEqualTo(3);
    }

    private void cancel(JobTarget target) {
        rig.send(new Input.Cancel(USER, target, OptionalInt.empty(), Signals.TERMINATE));
    }
}
