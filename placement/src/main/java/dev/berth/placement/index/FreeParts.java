package dev.berth.placement.index;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** The free cores and devices of a host as counts, without ids. */
public final class FreeParts {
    /** The units of a device that is out of service, or dedicated and taken. */
    public static final long UNREACHABLE = -1;

    private final int[] cores;
    private final long[] units;
    private final long wholeGpus;
    private final int hash;

    /** Keeps the arrays: cores by zone, and units by position. */
    public FreeParts(int[] cores, long[] units, long wholeGpus) {
        this.cores = cores;
        this.units = units;
        this.wholeGpus = wholeGpus;
        hash = Arrays.hashCode(cores) * 1_000_003 + Arrays.hashCode(units);
    }

    public int cores(int zone) {
        return cores[zone];
    }

    public long units(int position) {
        return units[position];
    }

    /** The GPUs that are wholly free. */
    public long wholeGpus() {
        return wholeGpus;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof FreeParts that
                        && hash == that.hash
                        && wholeGpus == that.wholeGpus
                        && Arrays.equals(cores, that.cores)
                        && Arrays.equals(units, that.units));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
