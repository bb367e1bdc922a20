package dev.berth.placement.index;

/**
 * All that is free on a host, as counts.
 *
 * @param usableGpus how many GPUs are wholly or partly free
 * @param idle whether nothing at all is taken
 */
public record Supply(
        FreeParts parts,
        int cpus,
        int usableGpus,
        long memoryMib,
        long diskMib,
        boolean idle,
        boolean inService) {}
