package dev.berth.cli.surface;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class ListingTest {
    @TempDir Path folder;

    @Test
    void anAdditionFailsUntilItIsAccepted() throws IOException {
        Listing listing = new Listing(Files.writeString(folder.resolve("list"), "old\n"));
        assertThatThrownBy(() -> listing.check(List.of("old", "fresh"), false))
                .hasMessageContainingAll("fresh", "scripts/accept-surface");
        listing.check(List.of("old", "fresh"), true);
        assertThat(listing.file()).hasContent("fresh\nold\n");
    }

    @Test
    void aRemovalCannotBeAccepted() throws IOException {
        Listing listing = new Listing(Files.writeString(folder.resolve("list"), "before\n"));
        assertThatThrownBy(() -> listing.check(List.of("after"), true))
                .hasMessageContainingAll("Gone", "before");
    }
}
