package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.job.StepSpec.Sharing.OVERLAP;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.scheduler.job.Exit;
import dev.berth.scheduler.job.JobEdit;
import dev.berth.scheduler.job.JobTarget;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.Stream;

/** What users are told of their jobs. */
class NoticesTest {
    private final Rig rig = new Rig(host("a", 1, 0));

    @Test
    void eachTurnOfAJobsLifeIsToldOnce() {
        long blocker = rig.submit();
        long job = rig.submit();
        rig.edit(job, JobEdit.hold(true));
        rig.edit(job, Edits.name("new"));
        rig.edit(job, JobEdit.hold(false));
        rig.end(blocker);
        rig.startStep(job, OVERLAP);
        rig.send(new Input.Requeue(new JobTarget.Whole(job), false, false));
        rig.state.steps().forEach(step -> rig.end(step.id(), Exit.SUCCESS));
        rig.end(job);
        assertThat(notices().filter(notice -> notice.job().id() == job))
                .extracting(Notice::kind)
                .containsExactly(
                        Notice.Kind.JOB_SUBMITTED,
                        Notice.Kind.JOB_HELD,
                        Notice.Kind.JOB_RELEASED,
                        Notice.Kind.JOB_STARTED,
                        Notice.Kind.JOB_REQUEUED,
                        Notice.Kind.JOB_STARTED,
                        Notice.Kind.JOB_ENDED);
        assertThat(notices()).noneMatch(Notice.OfJob::lastOfArray);
    }

    @Test
    void onlyTheLastEndOfAnArraySaysSo() {
        rig.send(new Input.SubmitTogether(USER, List.of(batch(0), batch(0))));
        rig.end(1);
        rig.end(2);
        assertThat(notices())
                .filteredOn(notice -> notice.kind() != Notice.Kind.JOB_STARTED)
                .extracting(Notice::kind, Notice.OfJob::lastOfArray)
                .containsExactly(
                        tuple(Notice.Kind.JOB_SUBMITTED, false),
                        tuple(Notice.Kind.JOB_SUBMITTED, false),
                        tuple(Notice.Kind.JOB_ENDED, false),
                        tuple(Notice.Kind.JOB_ENDED, true));
    }

    private Stream<Notice.OfJob> notices() {
        return rig.notices.stream().map(Notice.OfJob.class::cast);
    }
}
