package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.LinkedHashMap;
import java.util.Map;

class ProjectsIT {
    private static final String TESTBED =
            """
            hosts:
              - name: east1
                site: east
                sockets: 1
                cores_per_socket: 8
                threads_per_core: 1
                memory: 64G
                disk: 1T
                devices:
                  - {kind: gpu, model: NVIDIA A30}
                  - {kind: gpu, model: Tesla T4, shards: 4}
                  - {kind: gpu, model: Tesla T4, shards: 4}
                  - {kind: nic, model: ConnectX-6}
                  - {kind: fpga, model: Xilinx U280}
                  - {kind: nvme, model: P4510}
                  - {kind: storage, model: NAS}
              - name: west1
                site: west
                sockets: 1
                cores_per_socket: 8
                threads_per_core: 1
                memory: 64G
                devices:
                  - {kind: gpu, model: NVIDIA A40}
            """;

    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void up() {
        lab.write("cluster.yaml", TESTBED);
        lab.output("berth up --cluster cluster.yaml");
        lab.output(
                "berth project create course --members=$(id -un) --restricted"
                        + " --grant=Component.GPU_T4");
    }

    private String refusal(String command) {
        Lab.Result result = lab.run(command);
        assertThat(result.status()).as("%s: %s", command, result).isNotZero();
        return (result.output() + result.error()).replaceAll("\\s+", " ");
    }

    @Test
    void aDenialNamesThePermissionAndAGrantLiftsIt() {
        Map<String, String> needs = new LinkedHashMap<>();
        needs.put("-t5 --gres=gpu:A30:1", "Component.GPU");
        needs.put("-t5 --gres=nic:ConnectX-6:1", "Component.SmartNIC");
        needs.put("-t5 --gres=fpga:1", "Component.FPGA");
        needs.put("-t5 --gres=nvme:1", "Component.NVME");
        needs.put("-t5 --gres=storage:1", "Component.Storage");
        needs.put("-t5 -N2", "Slice.Multisite");
        needs.put("-t15-0", "Slice.NoLimitLifetime");
        needs.put("-t5 -c3", "VM.NoLimit");
        needs.put("-t5 --mem=11G", "VM.NoLimit");
        needs.put("-t5 --tmp=11G -w east1", "VM.NoLimit");
        needs.forEach(
                (flags, permission) -> {
                    String submit = "sbatch " + flags + " --wrap=true";
                    assertThat(refusal(submit))
                            .contains("project course lacks the permission " + permission);
                    lab.output(
                            "berth project set course --grant="
                                    + permission
                                    + " && "
                                    + submit
                                    + " && berth project set course --revoke="
                                    + permission);
                });
    }

    @Test
    void anyGpuIsAPermittedOneAndSoIsEverySuggestion() {
        assertThat(lab.output("berth place -t5 --gpus=1 --json"))
                .containsPattern("gpu[12]")
                .doesNotContain("gpu0");
        assertThat(refusal("berth place -t5 --gres=gpu:T4:3")).contains("2 T4 GPUs instead");
        String answer = refusal("berth place -t5 --gres=gpu:V100:1 --json");
        assertThat(answer.substring(answer.indexOf("\"suggestions\"")))
                .doesNotContain("A30", "A40");
    }

    @Test
    void aJobWaitsAtTheQuotaThroughARestart() {
        lab.output("berth project set course --gpus=1");
        String first = lab.submit("-t5 --gpus=1 --wrap='" + Lab.until("go") + "'");
        String second = lab.submit("-t5 --gpus=1 --wrap=true");
        assertThat(refusal("sbatch -t5 --gpus=2 --wrap=true")).contains("quota of 1 GPU");
        lab.killDaemon();
        lab.output("berth up");
        assertThat(lab.run("berth why " + second).output().replaceAll("\\s+", " "))
                .contains("quota of 1 GPU");
        assertThat(lab.output("berth project show course"))
                .containsPattern("GPUs held +1 of 1")
                .contains("restricted to Component.GPU_T4");
        assertThat(lab.output("sprio -h -o '%i %o'")).isEqualTo(second + " course");
        assertThat(refusal("berth project remove course")).contains("still has jobs");
        lab.output("touch go");
        assertThat(lab.awaitEnd(first) + " " + lab.awaitEnd(second))
                .isEqualTo("COMPLETED|0:0 COMPLETED|0:0");
        assertThat(lab.output("berth usage --by=project,model --csv"))
                .containsPattern("\ncourse,Tesla T4,0\\.\\d*[1-9]\\d*,,0\\.000000,");
    }

    @Test
    void usageReadsPastItsFirstPageAndCountsEarlierRunsAndLeases() {
        lab.output("seq 1000 | xargs -P4 -I{} sbatch -H -t5 --wrap=true");
        String job =
                lab.submit("-t5 --gres=shard:1 --wrap='touch started; " + Lab.until("go") + "'");
        lab.await("[ -e started ]");
        lab.output("sleep 0.2; scontrol requeuehold " + job);
        lab.await("[ $(squeue -h -o %t -j " + job + ") = PD ]");
        assertThat(lab.output("berth usage --by=model --csv"))
                .containsPattern("\nTesla T4,0\\.\\d*[1-9]");
        lab.output("berth lease create later --gpus=2 --time=3h --start=now+1day");
        assertThat(lab.output("berth usage --since=now+1hour --until=now+2days --by=project --csv"))
                .endsWith("\ncourse,0.000000,0.000000,6.000000,0.000000");
        assertThat(lab.output("berth project show course")).containsPattern("GPU-hours booked +6 ");
    }

    @Test
    void anImportIsWholeOrNotAtAll() {
        String dump =
                "Parent - 'root'\n"
                        + "Account - 'bio':GrpTRES=gres/gpu=2\n"
                        + "Parent - 'bio'\n"
                        + "User - 'ana':MaxJobs=2\n";
        lab.write("good.cfg", dump);
        lab.write("bad.cfg", dump + "Parent - 'chem'\n");
        assertThat(refusal("berth project import bad.cfg"))
                .contains("bad.cfg:5: the parent 'chem'");
        assertThat(lab.run("berth project import good.cfg --dry-run").error())
                .contains("MaxJobs is not carried over");
        assertThat(lab.output("berth project list")).doesNotContain("bio");
        lab.output("berth project import good.cfg");
        assertThat(lab.output("sacctmgr -nP show account format=account,grptres"))
                .isEqualTo("bio|gres/gpu=2\ncourse|");
        assertThat(refusal("sbatch -A bio -t5 --wrap=true"))
                .contains("not a member of project bio");
    }

    @Test
    void slipsThatWouldWidenAProjectAreRefused() {
        assertThat(refusal("berth project set course --remove-members=$(id -un)"))
                .contains("open to all");
        assertThat(refusal("berth project set course --gpus=0")).contains("at least 1");
        assertThat(refusal("berth project add course")).contains("exists");
        assertThat(refusal("berth project set course --qos=short")).contains("there is no QOS");
        lab.output("berth qos set short --max-time=1h && berth project set course --qos=short");
        assertThat(refusal("berth qos remove short"))
                .contains("project course lists the QOS short");
        assertThat(lab.output("berth qos list --json"))
                .contains(
                        "{\"name\":\"short\",\"priority\":0,\"preemptible\":false,\"max_time_seconds\":3600}");
    }
}
