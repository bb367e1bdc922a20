package dev.berth.placement.search;

import java.util.List;

/**
 * How many slots a part takes from each zone, and for which tasks.
 *
 * @param grade how well it is bound; lower is better
 * @param confined whether each batch must stay on its socket
 */
record CorePlan(int grade, boolean confined, List<Batch> batches) {
    /** Bound, with CPUs spread over the GPUs in proportion. */
    static final int SPREAD = 0;

    /** Bound. Each extra CPU that it took adds one. */
    static final int BOUND = 1;

    static final int UNBOUND = 1 << 20;

    /** Tasks that draw on the same slots. */
    static final class Batch {
        final int tasks;
        final int largerTasks;

        /** By zone. Any beyond the tasks' needs are there to reach GPUs. */
        final int[] slots;

        /** The GPUs of a batch that is one bound task; otherwise none. */
        final long gpus;

        Batch(int tasks, int largerTasks, int[] slots, long gpus) {
            this.tasks = tasks;
            this.largerTasks = largerTasks;
            this.slots = slots;
            this.gpus = gpus;
        }
    }

    int slotsIn(int zone) {
        int slots = 0;
        for (Batch batch : batches) {
            slots += batch.slots[zone];
        }
        return slots;
    }
}
