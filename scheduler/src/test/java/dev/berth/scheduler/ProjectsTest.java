package dev.berth.scheduler;

import static dev.berth.scheduler.Rig.USER;
import static dev.berth.scheduler.Rig.cpus;
import static dev.berth.scheduler.Rig.host;
import static dev.berth.scheduler.Rig.with;
import static dev.berth.scheduler.Specs.OTHER;
import static dev.berth.scheduler.Specs.batch;
import static dev.berth.scheduler.Specs.inLease;
import static dev.berth.scheduler.Specs.inProject;
import static dev.berth.scheduler.Specs.lease;
import static dev.berth.scheduler.Specs.ofQuality;
import static dev.berth.scheduler.Specs.partitioned;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.cluster.Defaults;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which project and quality of service a job gets, and changes to them. */
class ProjectsTest {
    private Rig rig = new Rig(host("a", 8, 2));

    @Test
    void anyNameWillDoUntilTheSiteDefinesOne() {
        JobSpec spec = inProject("anything", ofQuality("whatever", batch(0)));
        assertThat(projectOf(rig.submit(spec))).isEqualTo("anything");
        rig.define(new Quality("urgent", 1, false, Optional.empty()), Quality.plain("spare"));
        assertThat(rig.refusal(spec))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUALITY,
                                "there is no QOS whatever; there are spare, urgent"));
        rig.define(Project.open("lab"));
        assertThat(rig.refusal(spec))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.PROJECT,
                                "there is no project anything; `berth project list` shows them"));
    }

    @Test
    void aJobGoesToTheDefaultProjectOrElseTheFirstThatListsItsUser() {
        rig.define(Project.open("all"));
        assertThat(projectOf(rig.submit())).isEmpty();
        rig.define(project("zoo", Set.of(), Set.of()));
        rig.define(project("lab", Set.of(), Set.of()));
        assertThat(projectOf(rig.submit())).isEqualTo("lab");
        rig.define(project("zoo", Set.of(USER.name()), Set.of()));
        assertThat(projectOf(rig.submit())).isEqualTo("zoo");
        assertThat(rig.book("mine", rig.at(0, 10)).spec().project()).isEqualTo("zoo");
        assertThat(projectOf(rig.submit(OTHER, batch(0)))).isEmpty();
    }

    @Test
    void aSiteMayRequireAProject() {
        rig = new Rig(with(Map.of("require_project", "true"), host("a", 8, 2)));
        assertThat(rig.refusal(batch(0)).detail()).startsWith("ana belongs to no project");
        assertThat(rig.refusal(lease("mine", rig.at(0, 10))).reason()).isEqualTo(Refusal.PROJECT);
        rig.define(project("lab", Set.of(), Set.of()));
        assertThat(projectOf(rig.submit())).isEqualTo("lab");
    }

    @Test
    void aJobInALeaseTakesItsProjectIfItsUserIsAMember() {
        rig.define(project("first", Set.of(), Set.of()));
        rig.define(project("second", Set.of(), Set.of()));
        rig.book(
                new LeaseSpec(
                        "ours",
                        List.of(LeasePart.of(Request.of(cpus(2)))),
                        rig.at(0, 60),
                        false,
                        false,
                        Set.of(OTHER.name()),
                        Map.of(JobSpec.Label.ACCOUNT, "second")));
        assertThat(projectOf(rig.submit(inLease("ours")))).isEqualTo("second");
        assertThat(projectOf(rig.submit(OTHER, inLease("ours")))).isEmpty();
    }

    @Test
    void aProjectMayUseTheQualitiesThatItListsAndNormal() {
        rig.define(Quality.plain("urgent"), Quality.plain("spare"));
        rig.define(project("lab", Set.of(), Set.of("spare")));
        assertThat(rig.refusal(ofQuality("urgent", batch(0))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.QUALITY, "project lab may use only the QOS spare"));
        List<Long> jobs =
                List.of(
                        rig.submit(ofQuality("spare", batch(0))),
                        rig.submit(ofQuality(Quality.NORMAL, batch(0))));
        assertThat(rig.running()).isEqualTo(jobs);
    }

    @Test
    void aQualityCapsTheTimeThatIsAskedFor() {
        rig.define(new Quality("brief", 0, false, Optional.of(Duration.ofHours(26))));
        assertThat(rig.job(rig.submit(ofQuality("brief", batch(26 * 60)))).state())
                .isEqualTo(State.RUNNING);
        assertThat(rig.refusal(ofQuality("brief", batch(26 * 60 + 1))))
                .isEqualTo(
                        new Reply.Refused(
                                Refusal.TIME_LIMIT, "QOS brief allows up to --time=1-02:00:00"));
    }

    @ParameterizedTest
    @CsvSource({"20, 20", "40, 30"})
    void aJobWithNoTimeGetsTheLesserOfThePartitionsAndTheQualitys(int most, int expected) {
        rig =
                new Rig(
                        partitioned(
                                List.of(host("a", 1, 0)),
                                new Partition(
                                        "main",
                                        Set.of(),
                                        true,
                                        Optional.of(Duration.ofMinutes(30)),
                                        Optional.empty(),
                                        Defaults.NONE)));
        rig.define(new Quality("brief", 0, false, Optional.of(Duration.ofMinutes(most))));
        assertThat(rig.job(rig.submit(ofQuality("brief", batch(0)))).spec().timeLimit())
                .contains(Duration.ofMinutes(expected));
    }

    @Test
    void aProjectIsRemovedOnlyOnceItHasNoJobsOrLeases() {
        rig.define(project("lab", Set.of(), Set.of()));
        Input removal = removal(List.of("lab"), List.of());
        rig.submit(OTHER, batch(0));
        rig.send(new Input.CreateLease(OTHER, lease("theirs", rig.at(0, 10))));
        long job = rig.submit();
        assertThat(rig.refusal(removal).detail())
                .isEqualTo("project lab still has jobs or leases; end them first");
        rig.end(job);
        rig.book("mine", rig.at(30, 10));
        assertThat(rig.refusal(removal).reason()).isEqualTo(Refusal.PROJECT);
        rig.send(new Input.ReleaseLease(USER, "mine", false));
        assertThat(rig.send(removal)).isEqualTo(new Reply.Done());
        assertThat(rig.state.policy().projects()).isEmpty();
        assertThat(rig.refusal(removal).detail()).isEqualTo("there is no project lab");
    }

    @Test
    void changesAreMadeTogetherOrNotAtAll() {
        rig.define(Project.open("lab"));
        rig.define(Quality.plain("spare"));
        assertThat(rig.refusal(removal(List.of("lab"), List.of("spare", "urgent"))))
                .isEqualTo(new Reply.Refused(Refusal.QUALITY, "there is no QOS urgent"));
        rig.send(removal(List.of(), List.of("spare")));
        assertThat(rig.state.policy().qualities()).isEmpty();
    }

    private static Input removal(List<String> projects, List<String> qualities) {
        return new Input.SetPolicy(List.of(), List.of(), projects, qualities);
    }

    private static Project project(String name, Set<String> defaultFor, Set<String> qualities) {
        return new Project(
                name,
                Set.of(USER.name()),
                defaultFor,
                false,
                Set.of(),
                Project.Quota.NONE,
                1,
                qualities);
    }

    private String projectOf(long job) {
        return rig.job(job).spec().label(JobSpec.Label.ACCOUNT);
    }
}
