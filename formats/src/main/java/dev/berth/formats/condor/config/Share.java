package dev.berth.formats.condor.config;

/** A part of a host, such as 95% or 1/3. */
public record Share(double numerator, double denominator) {
    /** Keeps 70% of 10 from coming to 6.999. */
    private static final double SLACK = 1e-9;

    public Share {
        if (numerator < 0 || denominator <= 0) {
            throw new IllegalArgumentException("a share cannot be negative or divide by zero");
        }
    }

    public double fraction() {
        return numerator / denominator;
    }

    /** HTCondor rounds down. */
    public long of(long total) {
        return (long) Math.floor(total * numerator / denominator + SLACK);
    }

    String text() {
        return denominator == 100
                ? (long) numerator + "%"
                : (long) numerator + "/" + (long) denominator;
    }
}
