package dev.berth.formats.inventory;

import java.util.Optional;

/** Opens the files that a file refers to. */
@FunctionalInterface
public interface Neighbours {
    /** For text that came from no folder. */
    Neighbours NONE = path -> Optional.empty();

    /**
     * The file at this path, which if relative starts from the referring file's folder. Empty if
     * there is none; one that cannot be read is bad input.
     */
    Optional<Source> open(String path);
}
