package dev.berth.cli.surface;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** A checked-in list of what must keep working, one thing a line. */
public record Listing(Path file) {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    /** One of the lists that docs/compatibility.md links to. */
    public static Listing named(String name) {
        return new Listing(CHECKOUT.resolve("docs/surface/" + name + ".txt"));
    }

    SortedSet<String> lines() {
        try {
            return new TreeSet<>(Files.exists(file) ? Files.readAllLines(file) : List.of());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Fails if the product has lost a line or, unless additions are being accepted, gained one. */
    public void check(Collection<String> found) throws IOException {
        check(found, Boolean.getBoolean("accept"));
    }

    void check(Collection<String> found, boolean acceptsAdditions) throws IOException {
        SortedSet<String> listed = lines();
        if (acceptsAdditions && listed.addAll(found)) {
            Files.write(file, listed);
        }
        assertThat(Sets.difference(listed, Set.copyOf(found)))
                .as("Gone, though %s promises them for good. Bring them back", file)
                .isEmpty();
        assertThat(Sets.difference(new TreeSet<>(found), listed))
                .as(
                        "New, and not in %s. If they are to work for ever, run"
                                + " scripts/accept-surface",
                        file)
                .isEmpty();
    }
}
