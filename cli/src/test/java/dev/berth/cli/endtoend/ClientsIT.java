package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.nio.file.Files;
import java.nio.file.Path;

/** Libraries that were written for Slurm, as scripts/test installs them. */
final class ClientsIT {
    private static final Path CLIENTS = installed();

    @RegisterExtension final Lab lab = new Lab();

    private static Path installed() {
        String cache =
                System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
        String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
        return Path.of(cache, "berth", "toolchain-" + machine, "clients");
    }

    @BeforeEach
    void start() {
        assumeTrue(Files.exists(CLIENTS.resolve(".complete")), "scripts/test installs the clients");
        lab.up();
    }

    private String python(String program) {
        lab.write("client.py", program);
        return lab.output(
                "timeout 85 '"
                        + CLIENTS
                        + "/bin/python' client.py || { tail -n 30 logs/*.{err,out} >&2; exit 1; }");
    }

    @Test
    void submititRunsAJobAndAnArray() {
        assertThat(
                        python(
                                """
                                import os, submitit

                                def place():
                                    job = submitit.JobEnvironment()
                                    return job.global_rank, job.hostnames[job.node], os.environ["CUDA_VISIBLE_DEVICES"]

                                def square(number):
                                    return number * number, submitit.JobEnvironment().array_task_id

                                executor = submitit.AutoExecutor("logs")
                                executor.update_parameters(nodes=2, tasks_per_node=1, gpus_per_node=2)
                                job = executor.submit(place)
                                print(executor.cluster, job.job_id, job.results())

                                executor.update_parameters(nodes=1, gpus_per_node=1, slurm_array_parallelism=2)
                                jobs = executor.map_array(square, [3, 4, 5])
                                print([job.job_id for job in jobs], [job.result() for job in jobs])
                                """))
                .isEqualTo(
                        """
                        slurm 1 [(0, 'n1', '0,1'), (1, 'n2', '0,1')]
                        ['2_0', '2_1', '2_2'] [(9, '0'), (16, '1'), (25, '2')]\
                        """);
        assertThat(lab.awaitEnd("2").lines())
                .containsExactly("COMPLETED|0:0", "COMPLETED|0:0", "COMPLETED|0:0");
    }

    @Test
    void submititCheckpointsBeforeTheTimeLimitAndIsRequeued() {
        assertThat(
                        python(
                                """
                                import os, subprocess, time, submitit

                                class Training:
                                    saved = 0

                                    def __call__(self):
                                        if not self.saved:
                                            # Now that it handles the warning, bring the limit near.
                                            subprocess.run(["scontrol", "update", "JobId=1", "TimeLimit=10:01"], check=True)
                                            time.sleep(80)
                                        return self.saved, os.environ["SLURM_JOB_ID"], os.environ["SLURM_RESTART_COUNT"]

                                    def checkpoint(self):
                                        self.saved += 1
                                        subprocess.run(["scontrol", "update", "JobId=1", "TimeLimit=20"], check=True)
                                        return submitit.helpers.DelayedSubmission(self)

                                executor = submitit.AutoExecutor("logs")
                                executor.update_parameters(timeout_min=5, slurm_signal_delay_s=600, slurm_additional_parameters={"time": "20:00"})
                                print(executor.submit(Training()).result())
                                """))
                .isEqualTo("(1, '1', '1')");
        assertThat(lab.awaitEnd("1")).isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("cat logs/1_0_log.out"))
                .contains("Job has timed out", "Job completed successfully");
    }

    @Test
    void daskScalesUpAndDown() {
        assertThat(
                        python(
                                """
                                import os
                                from dask.distributed import Client
                                from dask_jobqueue import SLURMCluster

                                with SLURMCluster(cores=1, memory="1GB", nanny=False, log_directory="logs",
                                                  worker_extra_args=["--host=127.0.0.1", "--no-dashboard"],
                                                  scheduler_options={"host": "127.0.0.1", "dashboard_address": None}) as cluster:
                                    cluster.scale(jobs=2)
                                    with Client(cluster) as client:
                                        client.wait_for_workers(2, timeout=70)
                                        print(sum(client.gather(client.map(abs, range(-10, 0)))))
                                        print(sorted(client.run(os.getenv, "SLURM_JOB_ID").values()))
                                """))
                .isEqualTo("55\n['1', '2']");
        lab.await("[ -z \"$(squeue -h)\" ]");
    }
}
