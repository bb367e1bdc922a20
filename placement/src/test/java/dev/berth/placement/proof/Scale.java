package dev.berth.placement.proof;

/** The most that a random case may have. All but {@code hosts} and {@code tasks} are per host. */
record Scale(int hosts, int cores, int gpus, int nics, int tasks) {
    /** Enough cores for awkward locality. */
    static final Scale CORES = new Scale(1, 6, 4, 2, 4);

    /** Enough devices for awkward links. */
    static final Scale DEVICES = new Scale(1, 4, 8, 3, 2);

    static final Scale HOSTS = new Scale(4, 3, 3, 1, 6);

    /** Past brute force. */
    static final Scale LARGE_HOST = new Scale(1, 32, 16, 16, 8);

    /** Past brute force. */
    static final Scale MANY_HOSTS = new Scale(24, 3, 3, 1, 32);
}
