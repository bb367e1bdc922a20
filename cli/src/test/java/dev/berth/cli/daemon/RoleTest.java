package dev.berth.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.command.Lifecycle.Standing;
import dev.berth.formats.BadInputException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

class RoleTest {
    private static final String FILE = "/home/zoë/my \\ files/a=b\nconfig";
    private static final String SELECTOR = "!spot,pool in (a, b)";
    private static final Role JOINED =
            Role.PERSONAL.with(saying(Optional.of(FILE), Optional.of(SELECTOR)));

    private static Standing saying(Optional<String> kubeconfig, Optional<String> selector) {
        return new Standing(
                false, Optional.empty(), Optional.empty(), Optional.empty(), kubeconfig, selector);
    }

    @Test
    void remembersTheClusterExactly(@TempDir Path folder) throws IOException {
        StateFolder home = new StateFolder(folder);
        JOINED.write(home);
        assertThat(Role.read(home).with(Standing.UNCHANGED).kubernetes())
                .isEqualTo(new KubernetesChoice(FILE, SELECTOR));
    }

    @Test
    void eitherFlagCanChangeAlone() {
        assertThat(JOINED.with(saying(Optional.of("/other"), Optional.empty())).kubernetes())
                .isEqualTo(new KubernetesChoice("/other", SELECTOR));
        assertThat(JOINED.with(saying(Optional.empty(), Optional.of(""))).kubernetes())
                .isEqualTo(new KubernetesChoice(FILE, ""));
    }

    @Test
    void theSelectorGoesWithTheCluster() {
        assertThat(JOINED.with(saying(Optional.of(""), Optional.empty()))).isEqualTo(Role.PERSONAL);
        assertThatThrownBy(() -> Role.PERSONAL.with(saying(Optional.empty(), Optional.of("a=b"))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("needs --kubeconfig");
    }
}
