package dev.berth.agent.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.scheduler.job.User;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

final class ThreadRightsTest {
    private static final int GROUP = 43005;

    @TempDir Path folder;

    private static List<String> ids(String task) throws IOException {
        return Files.readAllLines(Path.of("/proc", task, "status")).stream()
                .filter(line -> line.matches("(Uid|Gid|Groups|CapEff):.*"))
                .toList();
    }

    private Path groupsFile(String name, int group) throws IOException {
        Path file = Files.writeString(folder.resolve(name), name);
        Files.setAttribute(file, "unix:gid", group);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
    }

    @Test
    void oneThreadHasTheUsersRightsAndGroupsUntilItGivesThemBack() throws IOException {
        assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Path shared = groupsFile("shared", GROUP);
        Path roots = groupsFile("roots", 0);
        List<String> before = ids("thread-self");

        try (var _ = ThreadRights.assume(42001, 43001, List.of((long) GROUP))) {
            assertThat(Files.readString(shared)).isEqualTo("shared");
            assertThatThrownBy(() -> Files.readString(roots))
                    .isInstanceOf(AccessDeniedException.class);
            assertThat(ids("thread-self")).contains("CapEff:\t0000000000000000");
            assertThat(ids("self")).isEqualTo(before);
        }
        assertThat(ids("thread-self")).isEqualTo(before);
    }

    @Test
    void theNameServiceKnowsRootAndGivesNobodyElseItsGroups() {
        User root = NameService.user(0).orElseThrow();
        assertThat(NameService.user(root.name())).hasValue(root);
        assertThat(NameService.group("root")).hasValue(0);
        assertThat(NameService.group("no such group")).isEmpty();
        assertThat(NameService.groups(root)).startsWith(0L);
        assertThat(NameService.groups(new User(42001, 43001, root.name()))).containsExactly(43001L);
    }
}
