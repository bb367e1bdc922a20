package dev.berth.formats.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.scheduler.Input;
import dev.berth.scheduler.policy.Permissions;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class SacctmgrDumpTest {
    private static final String DUMP =
            """
            # Saved before the move
            QOS - 'urgent':Priority=600:MaxWallDurationPerJob=240:Preempt='spare'
            QOS - 'spare':MaxWall=1-12:00:00
            Cluster - 'oak':Fairshare=1:QOS='normal,spare'
            Parent - 'root'
            Account - 'science':Description='Dean's list: #1':GrpTRES=cpu=100
            Account - 'course':GrpTRES=gres/gpu=0:QOS='-spare,+short'
            Account - 'closed':GrpJobs=0
            Parent - 'science'
            Account - 'bio':Fairshare=40:GrpTRES=cpu=500,gres/gpu:a100=2,gres/gpu=8:GrpJobs=12:QOS+=urgent
            Parent - 'bio'
            User - 'ana':DefaultAccount='course':MaxJobs=3:Fairshare=1
            User - bo:DefaultAccount=bio:MaxJobs=4  # the student
            Parent - 'course'
            User - 'ana':DefaultAccount='course'
            Parent - 'closed'
            User - 'cy'
            """;

    private final PolicyDraft draft = new PolicyDraft(List.of(), List.of());

    private List<String> read(String text) {
        return SacctmgrDump.read(text.getBytes(UTF_8), "oak.cfg", draft);
    }

    @Test
    void accountsBecomeProjectsWithWhatTheyInherit() {
        var _ = read(DUMP);
        assertThat(draft.projects()).containsOnlyKeys("bio", "course");
        assertThat(draft.project("bio"))
                .isEqualTo(
                        new Project(
                                "bio",
                                Set.of("ana", "bo"),
                                Set.of("bo"),
                                false,
                                Set.of(),
                                new Project.Quota(8, 100, 12, 0),
                                40,
                                Set.of("normal", "spare", "urgent")));
        Project course = draft.project("course");
        assertThat(course.defaultFor()).containsExactly("ana");
        assertThat(course.qualities()).containsExactly("normal", "short");
        assertThat(Permissions.grants(course, "Component.GPU")).isFalse();
        assertThat(Permissions.grants(course, Permissions.SIZE)).isTrue();
        assertThat(draft.qualities().values())
                .containsExactly(
                        Quality.plain("short"),
                        new Quality("spare", 0, true, Optional.of(Duration.ofHours(36))),
                        new Quality("urgent", 600, false, Optional.of(Duration.ofHours(4))));
    }

    @Test
    void whatIsLostIsSaid() {
        assertThat(String.join("\n", read(DUMP)))
                .contains(
                        "oak.cfg:12: a user's own MaxJobs is not carried over (ana, bo)",
                        "oak.cfg:10: projects have no hierarchy",
                        "GrpTRES gres/gpu:a100 is not carried over",
                        "open to all (science)",
                        "with its users (closed)",
                        "an account's Description",
                        "not their sum (bio)");
    }

    @Test
    void aSecondImportChangesNothingHoweverTheFileWasSaved() {
        var _ = read(DUMP);
        PolicyDraft again = new PolicyDraft(draft.change().projects(), draft.change().qualities());
        var _ =
                SacctmgrDump.read(
                        DUMP.replace("\n", " \r\n")
                                .replace('\'', '\u2019')
                                .replace(" - ", "\u00a0\u2013 ")
                                .getBytes(UTF_16),
                        "oak.cfg",
                        again);
        assertThat(again.change())
                .isEqualTo(new Input.SetPolicy(List.of(), List.of(), List.of(), List.of()));
    }

    @Test
    void aDefaultMovesAndPermissionsStay() {
        draft.put(
                new Project(
                        "old",
                        Set.of("bo"),
                        Set.of("bo"),
                        false,
                        Set.of(),
                        Project.Quota.NONE,
                        1,
                        Set.of()));
        draft.put(
                new Project(
                        "bio",
                        Set.of(),
                        Set.of(),
                        true,
                        Set.of("VM.NoLimit"),
                        new Project.Quota(1, 1, 1, 50),
                        1,
                        Set.of()));
        var _ = read(DUMP);
        assertThat(draft.project("old").defaultFor()).isEmpty();
        assertThat(draft.project("bio").permissions()).containsExactly("VM.NoLimit");
        assertThat(draft.project("bio").quota()).isEqualTo(new Project.Quota(8, 100, 12, 50));
    }

    @Test
    void faultsNameTheirLine() {
        Map.of(
                        "Acount - a",
                        "oak.cfg:1: unknown title 'Acount'; did you mean Account?",
                        "\nParent - x",
                        "oak.cfg:2: the parent 'x' has no Account line",
                        "Account - 'a",
                        "oak.cfg:1: a quote is not closed",
                        "Account - a:GrpJobs=many",
                        "oak.cfg:1: GrpJobs: 'many' is not a whole number",
                        "Account - a\nAccount - a",
                        "oak.cfg:2: the account a is already defined at oak.cfg:1",
                        "Cluster|Account|User",
                        "oak.cfg:1: 'Cluster|Account|User' is not a line of a dump",
                        "# nothing",
                        "oak.cfg: there is no account")
                .forEach(
                        (text, message) ->
                                assertThatThrownBy(() -> read(text))
                                        .hasMessageStartingWith(message));
    }

    @Test
    void aMistypedPermissionGetsTheNearest() {
        assertThat(PolicyNames.permission("component.gpu_Tesla_T4"))
                .isEqualTo("Component.GPU_Tesla_T4");
        Map.of(
                        "Component.GUP_A30",
                        "Component.GPU_A30",
                        "GPU_A30",
                        "Component.GPU_A30",
                        "VM.NoLimitRAM",
                        "VM.NoLimit",
                        "Slice.Multiste",
                        "Slice.Multisite")
                .forEach(
                        (typed, meant) ->
                                assertThatThrownBy(() -> PolicyNames.permission(typed))
                                        .hasMessageEndingWith("did you mean " + meant + "?"));
    }
}
