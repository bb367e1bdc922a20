package dev.berth.formats.slurm.report;

import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A row of sacctmgr or sshare: a user in a project, or with no user the project itself.
 *
 * @param qualities the names of those that it may use
 * @param quality the one that a row of a listing of QOS stands for
 */
public record Association(
        Project project,
        String user,
        String defaultAccount,
        List<String> qualities,
        Optional<Quality> quality,
        Share share) {
    /** Where a job that names no account belongs, until the site defines projects. */
    public static final String DEFAULT_ACCOUNT = "default";

    public static final String DEFAULT_QOS = Quality.NORMAL;

    /**
     * Its place in fair share.
     *
     * @param part of its project's shares for a user, and of all shares for a project
     * @param used weighted CPU-seconds, decayed
     * @param usedOfAll as a part of all use
     * @param usedOfPeers as a part of its project's use for a user, and of all use for a project
     */
    public record Share(
            double part, double used, double usedOfAll, double usedOfPeers, OptionalDouble factor) {
        static final Share NONE = new Share(1, 0, 0, 0, OptionalDouble.empty());
    }

    public String account() {
        return project.name();
    }

    public boolean isOfUser() {
        return !user.isEmpty();
    }
}
