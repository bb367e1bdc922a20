package dev.berth.controller.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;

import dev.berth.scheduler.Event;
import dev.berth.scheduler.Past;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Outcome;
import dev.berth.scheduler.job.State;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** When scripts and environments are removed while a controller runs. */
final class ContentsTest {
    @TempDir Path folder;

    @Test
    void aScriptOutlivesItsJobOnlyWhileThatCouldBeRequeued() {
        try (StoreRig rig = new StoreRig(folder.resolve("state.db").toString())) {
            Store store = rig.term.store();
            rig.end(rig.submit("old"), 0);
            rig.end(rig.submit("late"), 0);
            rig.submit("runs");
            Job late = rig.term.history().job(2).orElseThrow();

            endMany(store, late, StoreRig.NOW.plus(Past.REQUEUE_WINDOW).minusSeconds(1));
            assertThat(script(store, "old")).isEqualTo(StoreRig.script("old").bytes());

            endMany(store, late, StoreRig.NOW.plus(Past.REQUEUE_WINDOW).plusSeconds(1));
            assertThatThrownBy(() -> script(store, "old"))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(script(store, "late")).isEqualTo(StoreRig.script("late").bytes());
            assertThat(script(store, "runs")).isEqualTo(StoreRig.script("runs").bytes());
        }
    }

    private static ByteString script(Store store, String name) {
        return store.content(StoreRig.script(name).hash());
    }

    /** Cancels enough waiting jobs like this one for the next commit to sweep, and makes that. */
    private static void endMany(Store store, Job like, Instant time) {
        List<Event> ends = new ArrayList<>();
        for (long id = 100; ends.size() < 2 * Contents.ENDS_BETWEEN_SWEEPS; id++) {
            Job job = Job.submitted(id, like.user(), like.spec(), time);
            ends.add(
                    new Event.JobChanged(
                            job.with(job.progress().end(Outcome.of(State.CANCELLED, ""), time))));
        }
        store.commit(ends, List.of(), List.of(), List.of(), time);
        store.commit(List.of(), List.of(), List.of(), List.of(), time);
    }
}
