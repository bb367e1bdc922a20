package dev.berth.scheduler;

import dev.berth.placement.cluster.Cluster;

import java.time.Duration;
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
        PATH,
        DURATION,
        SWITCH,
        URL,
        /** A host, and perhaps a port. */
        SERVER,
        MAIL_ADDRESS,
        DOMAIN,
        /** Users by name or number, and groups after an at sign, with commas between. */
        USERS,
        /** A host list. */
        HOSTS
    }

    public static final Setting<Long> FIRST_JOB_ID = number("first_job_id", 1);
    public static final Setting<String> PROLOG = path("prolog");
    public static final Setting<String> EPILOG = path("epilog");

    public static final Setting<Duration> FAIR_SHARE_WEIGHT =
            duration("fair_share_weight", Duration.ofDays(1));
    public static final Setting<Duration> FAIR_SHARE_HALF_LIFE =
            duration("fair_share_half_life", Duration.ofDays(7));
    public static final Setting<Long> GPU_WEIGHT = number("gpu_weight", 16);
    public static final Setting<Boolean> REQUIRE_PROJECT = off("require_project");
    public static final Setting<Boolean> PREEMPTION = off("preemption");
    public static final Setting<Duration> PREEMPTION_GRACE =
            duration("preemption_grace", Duration.ofMinutes(2));

    public static final Setting<Duration> MAX_LEASE_TIME =
            duration("max_lease_time", Duration.ZERO);
    public static final Setting<Long> LEASES_PER_USER = number("leases_per_user", 0);
    public static final Setting<Long> LEASE_GPU_HOURS_PER_USER =
            number("lease_gpu_hours_per_user", 0);
    public static final Setting<Duration> RELEASE_UNUSED_AFTER =
            duration("release_unused_after", Duration.ZERO);
    public static final Setting<Duration> LEASE_WARNING =
            duration("lease_warning", Duration.ofMinutes(15));

    public static final Setting<Duration> HOST_TIMEOUT =
            duration("host_timeout", Duration.ofMinutes(5));
    public static final Setting<String> WEBHOOK = text("webhook", Kind.URL, "");
    public static final Setting<String> WEBHOOK_SECRET_FILE = path("webhook_secret_file");
    public static final Setting<String> MAIL_SERVER = text("mail_server", Kind.SERVER, "");
    public static final Setting<String> MAIL_FROM = text("mail_from", Kind.MAIL_ADDRESS, "berth");
    public static final Setting<String> MAIL_DOMAIN = text("mail_domain", Kind.DOMAIN, "localhost");

    public static final Setting<String> ADMINISTRATORS = text("administrators", Kind.USERS, "");
    public static final Setting<String> TRUSTED_HOSTS = text("trusted_hosts", Kind.HOSTS, "");
    public static final Setting<Long> MAX_JOBS = number("max_jobs", 1_000_000);
    public static final Setting<Long> JOBS_PER_USER = number("jobs_per_user", 200_000);
    public static final Setting<Long> CALLS_PER_SECOND = number("calls_per_second", 2000);
    public static final Setting<Boolean> CONFINEMENT =
            new Setting<>("confinement", Kind.SWITCH, Boolean::valueOf, true);

    public static final List<Setting<?>> ALL =
            List.of(
                    FIRST_JOB_ID,
                    PROLOG,
                    EPILOG,
                    CONFINEMENT,
                    FAIR_SHARE_WEIGHT,
                    FAIR_SHARE_HALF_LIFE,
                    GPU_WEIGHT,
                    REQUIRE_PROJECT,
                    PREEMPTION,
                    PREEMPTION_GRACE,
                    MAX_LEASE_TIME,
                    LEASES_PER_USER,
                    LEASE_GPU_HOURS_PER_USER,
                    RELEASE_UNUSED_AFTER,
                    LEASE_WARNING,
                    HOST_TIMEOUT,
                    WEBHOOK,
                    WEBHOOK_SECRET_FILE,
                    MAIL_SERVER,
                    MAIL_FROM,
                    MAIL_DOMAIN,
                    ADMINISTRATORS,
                    TRUSTED_HOSTS,
                    MAX_JOBS,
                    JOBS_PER_USER,
                    CALLS_PER_SECOND);

    private static Setting<Long> number(String name, long fallback) {
        return new Setting<>(name, Kind.NUMBER, Long::valueOf, fallback);
    }

    private static Setting<Duration> duration(String name, Duration fallback) {
        return new Setting<>(
                name, Kind.DURATION, text -> Duration.ofSeconds(Long.parseLong(text)), fallback);
    }

    private static Setting<Boolean> off(String name) {
        return new Setting<>(name, Kind.SWITCH, Boolean::valueOf, false);
    }

    private static Setting<String> path(String name) {
        return text(name, Kind.PATH, "");
    }

    private static Setting<String> text(String name, Kind kind, String fallback) {
        return new Setting<>(name, kind, Function.identity(), fallback);
    }

    public T in(Cluster cluster) {
        String text = cluster.settings().carried().get(name);
        return text == null ? fallback : reader.apply(text);
    }
}
