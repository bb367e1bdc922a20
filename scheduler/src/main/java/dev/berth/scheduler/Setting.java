package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;

import java.util.List;
import java.util.function.Function;

/**
 * One of the site's choices that placement has no use for. The cluster carries each as text in its
 * plainest form: digits, seconds, {@code true}, or the words themselves.
 *
 * @param name its key under {@code settings} in a cluster file
 */
public record Setting<T>(String name, Kind kind, Function<String, T> reader, T fallback) {
    /** How people write it. */
    public enum Kind {
        NUMBER,
        PATH
    }

    public static final Setting<Long> FIRST_JOB_ID =
            new Setting<>("first_job_id", Kind.NUMBER, Long::valueOf, 1L);
    public static final Setting<String> PROLOG = path("prolog");
    public static final Setting<String> EPILOG = path("epilog");

    public static final List<Setting<?>> ALL = List.of(FIRST_JOB_ID, PROLOG, EPILOG);

    private static Setting<String> path(String name) {
        return new Setting<>(name, Kind.PATH, Function.identity(), "");
    }

    public T in(Cluster cluster) {
        String text = cluster.settings().carried().get(name);
        return text == null ? fallback : reader.apply(text);
    }
}
