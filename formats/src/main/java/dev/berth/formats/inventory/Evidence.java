package dev.berth.formats.inventory;

/** How a file came by what it says. */
public enum Evidence {
    /** A person wrote it, as in slurm.conf, or a scheduler repeats what they wrote. */
    DECLARED,
    /** A tool asked the hardware. */
    DETECTED
}
