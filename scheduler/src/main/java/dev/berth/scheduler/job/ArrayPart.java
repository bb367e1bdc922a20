package dev.berth.scheduler.job;

/**
 * The elements of an array that one job record stands for. Elements wait together in one record,
 * and each gets a record and an id of its own as it starts. As in Slurm, the last keeps the array's
 * id.
 */
public record ArrayPart(long array, Indices indices) {
    public ArrayPart {
        if (indices.isEmpty()) {
            throw new IllegalArgumentException("a part of an array has an element");
        }
    }

    public boolean isOne() {
        return indices.first() == indices.last();
    }
}
