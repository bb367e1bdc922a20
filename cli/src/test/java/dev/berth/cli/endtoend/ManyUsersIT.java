package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Three users with no passwd entry share a system instance. The last administers it. */
final class ManyUsersIT {
    private static final int ANA = 42001;
    private static final int BO = 42002;
    private static final int CY = 42003;

    @RegisterExtension final Lab lab = new Lab();

    /** Each has a group of another number, and a folder of their own. */
    private static String command(int uid, String script) {
        return "cd "
                + uid
                + " && PATH=$PWD/../berth/compat/bin:$PATH setpriv --reuid="
                + uid
                + " --regid="
                + (uid + 1000)
                + " --clear-groups bash -c '"
                + script.replace("'", "'\\''")
                + "'";
    }

    private String as(int uid, String script) {
        return lab.output(command(uid, script));
    }

    private void denied(int uid, String script, int status, String words) {
        Lab.Result result = lab.run(command(uid, script));
        assertThat(result.error()).as(script).contains(words);
        assertThat(result.status()).as(script).isEqualTo(status);
    }

    @BeforeEach
    void makeUsers() {
        assumeTrue(lab.run("[ $(id -u) = 0 ] && setpriv --reuid=" + ANA + " true").status() == 0);
        // The checkout may be in a folder that they cannot enter.
        lab.output(
                "chmod 755 . && cp -a '"
                        + Lab.CHECKOUT
                        + "/cli/target/berth' . && chmod -R a+rX berth"
                        + " && for uid in "
                        + ANA
                        + " "
                        + BO
                        + " "
                        + CY
                        + "; do install -d -m 700 -o $uid $uid; done");
    }

    @Test
    void eachUserHasTheirOwnJobsAndNoMore() {
        lab.write("cluster.yaml", Lab.TWO_HOSTS + "settings: {administrators: [" + CY + "]}\n");
        lab.output("berth up --system --cluster cluster.yaml");
        assertThat(lab.run(command(BO, "ls $BERTH_HOME")).status()).isNotZero();
        assertThat(lab.output("cd $BERTH_HOME && find . -maxdepth 1 -type f -size +0 -perm /077"))
                .isEmpty();

        lab.write(ANA + "/job.sh", "#!/bin/sh\necho $(id -u):$(id -g) $1\nexec sleep 600\n");
        String job =
                as(
                        ANA,
                        "sbatch --parsable -t 10 -J same -o out --mail-user=secret@example.org"
                                + " --mail-type=END job.sh secret");
        lab.await("[ -s " + ANA + "/out ]");
        assertThat(as(ANA, "berth logs " + job)).isEqualTo("42001:43001 secret");
        assertThat(as(ANA, "srun --jobid=" + job + " --overlap id -u")).isEqualTo("42001");
        assertThat(as(BO, "squeue -h -o '%i %U %G %T %j'"))
                .isEqualTo(job + " 42001 43001 RUNNING same");
        lab.write(
                ANA + "/job.sub",
                "executable = /bin/echo\narguments = secret\nhold = true\nqueue\n");
        as(
                ANA,
                "berth submit --hold echo secret && sbatch -H --wrap 'echo secret' && condor_submit"
                        + " job.sub && berth run echo secret");
        String reports =
                "scontrol show job; squeue -o %all; squeue --json; sacct -a --json; berth jobs"
                        + " --json; condor_q -allusers -long";
        assertThat(as(BO, reports)).contains("job.sh").doesNotContain("secret");
        assertThat(as(ANA, reports)).contains("secret");

        deniesOthersJobs(job);
        thePortalDeniesTheSame(job);
        deniesAdministration(job);
        writesLogsAsTheirUser();

        as(BO, "sbatch -J same -H --wrap true && scancel -n same && berth cancel --all");
        assertThat(lab.output("squeue -h -n same -o '%i %T'")).isEqualTo(job + " RUNNING");
        as(CY, "scontrol update JobId=" + job + " TimeLimit=20 && scontrol requeuehold " + job);
        lab.await("[ $(squeue -h -j " + job + " -o %r) = JobHeldAdmin ]");
        denied(ANA, "scontrol release " + job, 1, "Access/permission denied for job " + job);
        as(CY, "scancel -u " + ANA);
        assertThat(lab.awaitEnd(job)).startsWith("CANCELLED by " + CY);
    }

    /** The status and the body, as the user's own token gets them. */
    private String fetch(int uid, String path, String options) {
        return as(
                uid,
                "[ -s token ] || berth token --api > token; curl -s --noproxy '*' -w ' status"
                        + " %{http_code}' -H \"Authorization: Bearer $(cat token)\" "
                        + options
                        + " $(berth portal | cut -d/ -f1-3)"
                        + path);
    }

    private void thePortalDeniesTheSame(String job) {
        assertThat(fetch(ANA, "/jobs/" + job, ""))
                .contains("42001:43001 secret")
                .endsWith("status 200");
        assertThat(fetch(BO, "/jobs/" + job, "")).doesNotContain("secret").endsWith("status 200");
        // An administrator too reads files with their own rights.
        assertThat(fetch(CY, "/jobs/" + job, ""))
                .doesNotContain("42001:43001")
                .contains("permission denied");
        assertThat(fetch(BO, "/api/v1/jobs", "")).doesNotContain("secret").endsWith("status 200");
        assertThat(fetch(BO, "/jobs/" + job + "/cancel", "-X POST")).endsWith("status 403");
        assertThat(fetch(BO, "/api/v1/jobs/" + job, "-X DELETE")).endsWith("status 403");
        as(ANA, "berth lease create booked -c1 --time=1h");
        assertThat(fetch(BO, "/api/v1/leases/booked", "-X DELETE")).endsWith("status 403");
        assertThat(fetch(ANA, "/api/v1/leases/booked", "-X DELETE")).endsWith("status 200");
        assertThat(as(BO, "berth token --list")).doesNotContain("42001");
        denied(BO, "berth portal --stop", 1, "only root");
    }

    @Test
    void aJoinedHostRunsJobsAsTheirUsersAndVouchesForRootOnlyIfTrusted() throws IOException {
        lab.write("site.yaml", "");
        lab.output(
                "berth up --system --no-jobs --config site.yaml --listen=127.0.0.1:"
                        + ClusterIT.freePort());
        String there = "export BERTH_HOME=" + lab.folder() + "/worker; ";
        try {
            denied(ANA, "berth token", 1, "only an administrator");
            lab.output(there + lab.output("berth token") + " --name=w");
            assertThat(as(ANA, there + "srun --mem=100M id -u")).isEqualTo("42001");
            assertThat(lab.run(there + "berth drain w --reason=mine").error())
                    .contains("trusted_hosts");
            lab.write("site.yaml", "settings: {trusted_hosts: w}");
            lab.output("berth reload; " + there + "berth drain w --reason=mine");
        } finally {
            lab.run(there + "berth down");
        }
    }

    private void deniesOthersJobs(String job) {
        String kill =
                "scancel: error: Kill job error on job id " + job + ": Access/permission denied";
        denied(BO, "scancel " + job, 210, kill);
        denied(BO, "scancel -s USR1 -u " + ANA, 210, kill);
        denied(BO, "scontrol requeue " + job, 1, "Access/permission denied for job " + job);
        denied(BO, "srun --jobid=" + job + " true", 1, "Access/permission denied");
        denied(BO, "sstat -j " + job, 1, "only an administrator");
        denied(BO, "berth cancel " + job, 1, "job " + job + " belongs to 42001");
        denied(BO, "berth logs " + job, 1, "belongs to 42001");
        denied(BO, "condor_rm " + job + ".0", 1, "Permission denied to remove job " + job + ".0");
        denied(BO, "condor_hold " + job, 1, "Couldn't find/hold all jobs in cluster " + job);
        denied(BO, "condor_rm -all", 1, "Couldn't find/remove all jobs");
        as(ANA, "berth lease create mine -c1 --time=1h");
        denied(BO, "berth lease release mine", 1, "lease mine belongs to 42001");
        as(ANA, "berth lease release mine");
    }

    private void deniesAdministration(String job) {
        denied(
                ANA,
                "scontrol update JobId=" + job + " TimeLimit=20",
                1,
                "Access/permission denied");
        denied(ANA, "sbatch --nice=-5 --wrap true", 1, "Access/permission denied");
        denied(
                ANA,
                "scontrol update NodeName=n1 State=DRAIN Reason=mine",
                1,
                "slurm_update error: Invalid user id");
        for (String command :
                List.of(
                        "drain n1 --reason=mine",
                        "project create mine",
                        "cancel --force " + job,
                        "lease create closed --maintenance -w n2 --time=1h",
                        "doctor --live --cluster ../cluster.yaml",
                        "down",
                        "down --cancel-jobs",
                        "reload")) {
            denied(ANA, "berth " + command, 1, "only");
        }
    }

    private void writesLogsAsTheirUser() {
        lab.write(BO + "/job.sub", "executable = /bin/true\nhold = true\nlog = $(where)\nqueue\n");
        as(BO, "condor_submit where=own.log job.sub");
        assertThat(lab.output("stat -c %u:%g " + BO + "/own.log")).isEqualTo("42002:43002");
        // Root's group could write to it. It takes the log's place only after the submission.
        lab.output("install -m 660 /dev/null roots");
        as(BO, "ln -sf ../roots own.log && condor_rm -all");
        lab.await("grep -q 'Cannot write the user log.*AccessDenied' $BERTH_HOME/daemon.log");
        assertThat(lab.folder().resolve("roots")).isEmptyFile();
    }

    @Test
    void theForwarderObeysNoOtherUsersDaemon() throws IOException {
        Process impostor =
                new ProcessBuilder(
                                "setpriv",
                                "--reuid=" + BO,
                                "/usr/bin/python3",
                                "-c",
                                """
                                import os, socket, time
                                os.umask(0)
                                server = socket.socket(socket.AF_UNIX)
                                server.bind("open/draft.sock")
                                server.listen()
                                os.rename("open/draft.sock", "open/daemon.sock")
                                time.sleep(600)
                                """)
                        .directory(openFolder().toFile())
                        .start();
        try {
            lab.await("[ -S open/daemon.sock ]");
            denied(ANA, "BERTH_HOME=../open squeue", 1, "this instance belongs to another user");
        } finally {
            impostor.destroyForcibly();
        }
    }

    private Path openFolder() {
        assumeTrue(lab.run("/usr/bin/python3 -V").status() == 0);
        lab.output("install -d -m 711 -o " + BO + " open");
        return lab.folder();
    }
}
