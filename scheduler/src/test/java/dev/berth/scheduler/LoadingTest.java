package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.SCRIPT;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.gpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.scheduler.job.Conditions;
import dev.berth.scheduler.job.Dependency;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;

class LoadingTest {
    private final Rig rig = new Rig(host("a", 4, 2));

    @Test
    void loadingInBulkGivesTheQueueThatWasBuiltJobByJob() {
        long array = rig.submitArray(Indices.range(0, 9, 1), 2, Conditions.NONE);
        for (int job = 0; job < 40; job++) {
            rig.send(
                    new Input.Submit(
                            new User(job % 3, 1, "user" + job % 3),
                            spec(SCRIPT, job % 4, gpus(1 + job % 2))));
        }
        rig.submit(Conditions.NONE.withHeld(true));
        rig.submit(Rig.after(Dependency.SINGLETON));
        rig.end(rig.element(array, 0).id());

        SchedulerState loaded = rig.reloaded(rig.state.cluster());

        assertThat(loaded.jobs()).containsExactlyElementsOf(rig.state.jobs());
        assertThat(loaded.waiting("")).isEqualTo(rig.state.waiting(""));
        assertThat(loaded.waiting("").shapes()).hasSize(2);
        assertThat(loaded.arrays()).isEqualTo(rig.state.arrays());
        assertThat(loaded.dependents()).isEqualTo(rig.state.dependents());
        assertThat(loaded.timers()).isEqualTo(rig.state.timers());
        assertThat(loaded.backlog(1)).isEqualTo(rig.state.backlog(1));
        assertThat(loaded.nextJobId()).isEqualTo(rig.state.nextJobId());
    }

    @Test
    void jobsShareWhatTheyHaveInCommon() {
        JobSpec first = rig.job(rig.submit(cpus(4))).spec();
        JobSpec second = rig.job(rig.submit(cpus(4))).spec();

        assertThat(second.request()).isSameAs(first.request());
        assertThat(second.program()).isSameAs(first.program());
    }
}
