package dev.berth.cli.simulate;

/** Jobs by their GPUs. A size's key in JSON is its label. */
enum Size {
    NO_GPU("no GPU", 0),
    SHARE("part of a GPU", Needs.GPU - 1),
    ONE("1 GPU", Needs.GPU),
    TWO("2 GPUs", 2 * Needs.GPU),
    FOUR("3-4 GPUs", 4 * Needs.GPU),
    EIGHT("5-8 GPUs", 8 * Needs.GPU),
    MORE("9+ GPUs", Long.MAX_VALUE);

    final String label;
    private final long most;

    Size(String label, long most) {
        this.label = label;
        this.most = most;
    }

    static Size of(long gpus) {
        for (Size size : values()) {
            if (gpus <= size.most) {
                return size;
            }
        }
        return MORE;
    }
}
