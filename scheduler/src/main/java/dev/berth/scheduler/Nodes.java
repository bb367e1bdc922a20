package dev.berth.scheduler;

/**
 * Hosts on which Kubernetes runs the jobs, and no agent does. They have a partition to themselves.
 */
public final class Nodes {
    public static final String PARTITION = "kubernetes";

    /** The feature of a node with a taint that batch jobs do not tolerate. */
    public static final String TAINTED = "tainted";

    private Nodes() {}
}
