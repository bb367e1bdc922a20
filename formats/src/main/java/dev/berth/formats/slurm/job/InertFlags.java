package dev.berth.formats.slurm.job;

import dev.berth.formats.flags.Flag;

import java.util.List;

/** Slurm's flags for things that Berth does not do. */
public final class InertFlags {
    /**
     * Accepted so that scripts run unchanged. Each is a hint, a permission or a record, so a job
     * that runs without it still gets all that it asked for. docs/jobs.md lists them.
     */
    public static final List<Flag> IGNORED =
            List.of(
                    valued("acctg-freq"),
                    valued("cluster-constraint"),
                    valued("clusters").withShort('M'),
                    plain("contiguous"),
                    valued("delay-boot"),
                    valued("extra"),
                    Flag.optional("get-user-env", "", ""),
                    valued("mcs-label"),
                    valued("network"),
                    Flag.optional("no-kill", "", "").withShort('k'),
                    plain("overcommit").withShort('O'),
                    plain("oversubscribe").withShort('s'),
                    valued("power"),
                    valued("prefer"),
                    valued("profile"),
                    plain("spread-job"),
                    valued("time-min"),
                    plain("use-min-nodes"),
                    plain("verbose").withShort('v'),
                    valued("wait-all-nodes"),
                    valued("wckey"));

    private static final String BUFFERS =
            "Berth has no burst buffers; copy the files in the script";
    private static final String CONTAINERS =
            "Berth runs no OCI bundles; name an image with --container-image";
    private static final String SYSTEM_CORES =
            "the site says what each host keeps for the system; --exclusive takes all the rest";
    private static final String CLOCKS =
            "Berth does not change clock speeds; take the flag out to run at the host's own";
    private static final String IDENTITY =
            "a job runs as whoever submits it; submit it with sudo -u or sg";

    /** Without these a job would not be the one that was asked for. */
    public static final List<Flag> REFUSED =
            List.of(
                    valued("batch")
                            .refused(
                                    "the script runs on the job's first host; --constraint asks for"
                                            + " features on every host"),
                    valued("bb").refused(BUFFERS),
                    valued("bbf").refused(BUFFERS),
                    valued("container").refused(CONTAINERS),
                    valued("container-id").refused(CONTAINERS),
                    valued("core-spec").withShort('S').refused(SYSTEM_CORES),
                    valued("cpu-freq").refused(CLOCKS),
                    valued("gid").refused(IDENTITY),
                    valued("gpu-freq").refused(CLOCKS),
                    valued("licenses")
                            .withShort('L')
                            .refused(
                                    "Berth counts no licenses; limit the jobs that run at once with"
                                            + " an array's %N or --dependency=singleton"),
                    valued("priority")
                            .refused(
                                    "jobs have no priority to set; --nice moves one back in the"
                                            + " queue"),
                    plain("reboot").refused("Berth does not restart hosts"),
                    valued("thread-spec").refused(SYSTEM_CORES),
                    valued("uid").refused(IDENTITY));

    private InertFlags() {}

    private static Flag valued(String name) {
        return Flag.valued(name, "VALUE", "");
    }

    private static Flag plain(String name) {
        return Flag.plain(name, "");
    }
}
