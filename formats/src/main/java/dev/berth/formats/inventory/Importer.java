package dev.berth.formats.inventory;

import dev.berth.formats.BadInputException;

/** A reader of one outside format. It holds no state. */
public interface Importer {
    /** What people call the format, for messages: "hwloc XML". */
    String format();

    /**
     * Whether the text is in this format, or is a damaged piece of it that {@link #read} can
     * explain. The text has been cleaned of what pasting adds. Cheap, and never throws.
     */
    boolean recognises(String text);

    /** Adds what the source says, or throws a {@link BadInputException} with the place. */
    void read(Source source, Survey survey);
}
