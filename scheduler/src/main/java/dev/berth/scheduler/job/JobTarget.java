package dev.berth.scheduler.job;

/** The jobs that a command is for. */
public sealed interface JobTarget {
    long id();

    /** The record with this id, and nothing else of its array. */
    record One(long id) implements JobTarget {}

    /**
     * The job with this id; or, if that is an array's id, every element. This is what users mean by
     * a bare id.
     */
    record Whole(long id) implements JobTarget {}

    /** Some elements of the array with this id. */
    record Elements(long id, Indices indices) implements JobTarget {}

    /** Whether the record holds any of these jobs. */
    default boolean touches(Job record) {
        return switch (this) {
            case One(long id) -> record.id() == id;
            case Whole(long id) -> record.id() == id || record.family() == id;
            case Elements(long id, Indices indices) ->
                    record.part()
                            .filter(
                                    part ->
                                            part.array() == id
                                                    && !part.indices()
                                                            .intersection(indices)
                                                            .isEmpty())
                            .isPresent();
        };
    }
}
