package dev.berth.formats.slurm.report;

import dev.berth.scheduler.job.User;

import java.util.List;

/** A user's right to run jobs under an account, as sacctmgr and sshare list it. */
public record Association(String account, String user, String qos) {
    /** Where a job that names no account belongs. */
    public static final String DEFAULT_ACCOUNT = "default";

    public static final String DEFAULT_QOS = "normal";

    /** All that this user may see. */
    public static List<Association> visibleTo(User user) {
        return List.of(new Association(DEFAULT_ACCOUNT, user.name(), DEFAULT_QOS));
    }
}
