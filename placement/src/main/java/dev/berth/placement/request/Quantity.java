package dev.berth.placement.request;

/** The plain numbers of a request. Sizes are in MiB. A CPU is a hardware thread. */
public enum Quantity {
    TASKS,
    /** Exactly so many on each host; or at most so many, if the job's tasks are also counted. */
    TASKS_PER_HOST,
    /** At most so many. */
    TASKS_PER_SOCKET,
    /** At most so many. */
    TASKS_PER_CORE,
    TASKS_PER_GPU,
    CPUS_PER_TASK,
    CPUS_PER_GPU,
    /** At least so many, dealt evenly to the host's tasks. */
    CPUS_PER_HOST,
    /** Only hosts with at least so many. With GPUs per socket: the GPUs sit on exactly so many. */
    SOCKETS_PER_HOST,
    /** Only hosts with at least so many. */
    CORES_PER_SOCKET,
    /** Only hosts with at least so many, and tasks use no more than that of each core. */
    THREADS_PER_CORE,
    /** 0 books all of the host's. */
    MEMORY_PER_HOST,
    MEMORY_PER_CPU,
    MEMORY_PER_GPU,
    DISK_PER_HOST,
    /** Only cards with at least this much memory. */
    GPU_MEMORY,
    /** The job's hosts are under at most so many leaf switches. */
    SWITCHES;

    /** Whether the number is a size in MiB rather than a count. */
    public boolean isSize() {
        return switch (this) {
            case MEMORY_PER_HOST, MEMORY_PER_CPU, MEMORY_PER_GPU, DISK_PER_HOST, GPU_MEMORY -> true;
            default -> false;
        };
    }
}
