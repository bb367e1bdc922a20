package dev.berth.scheduler.job;

/**
 * Makes one submission stand for many jobs.
 *
 * @param indices all that were submitted
 * @param throttle how many may run at once; 0 for any number
 */
public record JobArray(Indices indices, int throttle) {
    public JobArray {
        if (indices.isEmpty() || throttle < 0) {
            throw new IllegalArgumentException(
                    "an array needs elements, and a throttle of 0 or more");
        }
    }
}
