package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.controller.store.Postgres;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.util.List;

/** Backups, the move to PostgreSQL, and storage that fails, with real jobs. */
final class DatabaseIT {
    @RegisterExtension final Lab lab = new Lab();

    private String runUntil(String name) {
        return lab.submit("--wrap 'echo " + name + " >> runs; " + Lab.until(name) + "'");
    }

    @Test
    void aRestoreAdoptsWhatStillRunsAndRunsNothingTwice() {
        lab.up();
        String ends = runUntil("ends");
        String lasts = runUntil("lasts");
        String waits = lab.submit("-d afterok:" + ends + " --wrap 'echo waits >> runs'");
        assertThat(lab.run("berth backup saved").error())
                .contains("saved 3 jobs (2 running, 1 waiting)");
        assertThat(lab.run("berth backup saved").error()).contains("exists");
        assertThat(lab.run("berth backup nowhere/saved").error())
                .contains("no such file or folder");
        lab.write("ends", "");
        assertThat(lab.awaitEnd(waits)).isEqualTo("COMPLETED|0:0");
        lab.await("! ls $BERTH_HOME/spool | grep -q '^" + ends + "\\b'");
        assertThat(lab.run("berth restore saved").error()).contains("the instance is up");

        lab.output("berth down");
        assertThat(lab.run("berth restore cluster.yaml").status()).isEqualTo(2);
        assertThat(lab.run("berth restore saved").error())
                .contains("restored 3 jobs", "state.db.until-", "are held");
        lab.output("berth up");
        assertThat(lab.awaitEnd(ends)).startsWith("NODE_FAIL");
        assertThat(lab.output("scontrol show job " + waits))
                .contains("JobHeldUser", "since the backup");
        lab.write("lasts", "");
        assertThat(lab.awaitEnd(lasts)).isEqualTo("COMPLETED|0:0");
        String next = lab.submit("--wrap true");
        assertThat(Long.parseLong(next)).isGreaterThan(1_000_000);
        assertThat(lab.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("sort runs").lines()).containsExactly("ends", "lasts", "waits");
    }

    @Test
    void aJobOutlastsAMoveToPostgresAndTheLossOfTheServer() throws IOException {
        try (Postgres server = new Postgres()) {
            String url = server.freshDatabase().replaceFirst(":[^:@]*@", "@");
            lab.write(
                    "pgpass",
                    "127.0.0.1:*:*:berth:" + Postgres.PASSWORD.replace(":", "\\:") + "\n");
            String withPassword = "chmod 600 pgpass; export PGPASSFILE=$PWD/pgpass; ";
            lab.write("cluster.yaml", Lab.TWO_HOSTS);
            lab.output(
                    "BERTH_JAVA_OPTIONS=-Xlog:class+load:file=$PWD/classes berth up --cluster"
                            + " cluster.yaml");
            String job = runUntil("go");
            lab.output("berth down");
            assertThat(lab.output("cat classes"))
                    .contains("org.sqlite.")
                    .doesNotContain("org.postgresql.");

            assertThat(lab.run("PGPASSFILE=/dev/null berth move --db " + url).error())
                    .contains("wants a password");
            assertThat(lab.run(withPassword + "berth move --db " + url).error())
                    .contains("moved 1 job (1 running");
            assertThat(
                            lab.output(
                                            "cd $BERTH_HOME; test ! -e state.db && stat -c %a"
                                                    + " database-url state.db.*")
                                    .lines())
                    .containsExactly("600", "600");
            lab.output(withPassword + "berth up; berth backup saved");

            server.stop();
            assertThat(lab.run("sbatch --wrap 'echo refused >> runs'").error())
                    .contains("cannot be reached");
            lab.write("go", "");
            server.start();
            lab.await("sacct -nXP -o State -j " + job + " | grep -q COMPLETED");
            assertThat(lab.output("berth run echo back; cat runs").lines())
                    .containsExactly("back", "go");
            lab.output("berth down");
            assertThat(lab.run(withPassword + "berth restore saved").error())
                    .contains("holds an instance's state already");
            assertThat(lab.output("cat $BERTH_HOME/daemon.log")).doesNotContain("s3cret");
        }
    }

    @Test
    void aFullDiskRefusesJobsUntilThereIsRoom() {
        assumeTrue(
                lab.run("mkdir small; unshare -m mount -t tmpfs none small").status() == 0,
                "needs the right to mount");
        lab.write("cluster.yaml", Lab.TWO_HOSTS);
        lab.write(
                "script",
                """
                mount -t tmpfs -o size=8m,mode=700 none small || exit
                export BERTH_HOME=$PWD/small
                trap 'rm -f small/filler; berth down --cancel-jobs' EXIT
                berth up --cluster cluster.yaml
                sbatch --wrap 'echo before >> runs; %s' >/dev/null
                %s
                cat /dev/zero >small/filler 2>/dev/null
                for _ in 1 2; do sbatch --wrap 'echo refused >> runs' 2>&1; done
                squeue -h -o %%T
                rm small/filler; touch go
                berth run sh -c 'echo after >> runs'
                until sacct -nXP -o State -j 1 | grep -q COMPLETED; do sleep 0.05; done
                """
                        .formatted(Lab.until("go"), Lab.until("runs")));
        List<String> said = lab.output("unshare -m bash script").lines().toList();
        assertThat(said).hasSize(3).endsWith("RUNNING");
        assertThat(said.subList(0, 2))
                .allSatisfy(
                        line ->
                                assertThat(line)
                                        .contains("nothing was changed", "state.db is full"));
        assertThat(lab.output("cat runs").lines()).containsExactly("before", "after");
    }
}
