package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.Map;

/** What {@link BesideCondorIT} cannot compare: where Berth does otherwise, or more. */
class CondorSubmitIT {
    @RegisterExtension final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.write("cluster.yaml", BesideCondorIT.HOSTS);
        lab.output("berth up --cluster cluster.yaml");
    }

    private Lab.Result submit(String lines, String options) {
        lab.write("job.sub", "executable = /bin/sh\noutput = out\nerror = err\n" + lines);
        return lab.run("condor_submit job.sub " + options);
    }

    private String finish(String lines) {
        Lab.Result result = submit(lines, "-terse");
        assertThat(result.error()).isEmpty();
        return lab.awaitEnd(result.output().replaceFirst("\\..*", ""));
    }

    @Test
    void aRefusalNamesTheLineAndSubmitsNothing() {
        Lab.Result tooMany = submit("request_gpus = $(n)\nqueue n in 1 3", "");
        assertThat(tooMany.status()).isEqualTo(1);
        assertThat(tooMany.error())
                .startsWith("ERROR: job.sub:4: request_gpus = 3\nThis job can never run");
        assertThat(submit("request_gpus = 1\nrequire_gpus = Capabilty > 7", "").error())
                .contains("job.sub:5", "Capability");
        assertThat(submit("request_gpus = 1\ngpus_minimum_capability = 9", "-dry-run -").error())
                .contains("job.sub:5", "8.0", "6.0");
        assertThat(submit("+Note = \"100%A\"\nqueue 2", "-dry-run ads").output())
                .isEqualTo("Dry-Run job(s)..\n2 job(s) dry-run to cluster 1.");
        assertThat(lab.output("cat ads")).contains("ProcId = 1", "Note = \"100%A\"");
        assertThat(lab.output("sacct -nX")).isEmpty();

        assertThat(lab.output("condor_submit -a hold=true -queue 2 - <job.sub 2>&1 || true"))
                .contains("either in the file or with -queue");
        assertThat(lab.output("echo 'executable = /bin/true' | condor_submit -append 'queue 2' -"))
                .isEqualTo("Submitting job(s)..\n2 job(s) submitted to cluster 1.");
    }

    @Test
    void rankAndRequirementsChooseTheHost() {
        String job = "arguments = \"-c 'printenv SLURMD_NODENAME'\"\n";
        for (Map.Entry<String, String> choice :
                Map.of(
                                "rank = Memory",
                                "big",
                                "rank = -Memory",
                                "small",
                                "requirements = CUDACapability > 7\nrank = -Memory",
                                "big")
                        .entrySet()) {
            finish(job + choice.getKey());
            assertThat(lab.output("cat out")).as(choice.getKey()).isEqualTo(choice.getValue());
        }
    }

    @Test
    void aMissingOutputKeepsTheScratchFolderAndSaysWhere() {
        assertThat(
                        finish(
                                "arguments = \"-c 'touch made other'\"\n"
                                        + "transfer_output_files = absent, made"))
                .isEqualTo("FAILED|1:0");
        assertThat(lab.output("cat err"))
                .contains("absent", "kept as " + lab.folder() + "/condor_scratch.1.0");
        lab.output("test -e made -a -e condor_scratch.1.0/other");
    }

    @Test
    void aRemovedJobReturnsNothingAndLeavesNoFolder() {
        submit(
                "should_transfer_files = yes\narguments = \"-c 'touch made ../started; sleep 60'\"",
                "");
        lab.await("test -e started");
        lab.output("scancel 1");
        lab.awaitEnd("1");
        assertThat(lab.output("ls -A")).doesNotContain("condor_scratch", "made");
    }

    @Test
    void oddFileNamesStayText() {
        lab.write("it's $HOME `id` %A;*", "kept");
        assertThat(
                        finish(
                                "transfer_input_files = it's $HOME `id` %A;*\n"
                                        + "arguments = \"-c 'cat it* >./-n; cat ./-n'\"\n"
                                        + "output = 5%j.$(Cluster)"))
                .isEqualTo("COMPLETED|0:0");
        assertThat(lab.output("cat ./-n 5%j.1")).isEqualTo("keptkept");
    }

    @Test
    void anImageRunsThroughApptainerWithTheScratchFolderMounted() {
        lab.output(
                "mkdir bin; printf '#!/bin/sh\\n"
                        + "echo \"$@\"\\n"
                        + "' >bin/apptainer; chmod +x bin/apptainer");
        lab.write(
                "job.sub",
                "universe = docker\n"
                        + "docker_image = library/python:3\n"
                        + "executable = /bin/python\n"
                        + "arguments = -V\n"
                        + "request_gpus = 1\n"
                        + "output = out\n"
                        + "queue");
        lab.output("PATH=$PWD/bin:$PATH condor_submit job.sub");
        lab.awaitEnd("1");
        assertThat(lab.output("cat out"))
                .startsWith("exec --nv --mount")
                .contains("source=" + lab.folder() + "/.condor_scratch.1.0.")
                .endsWith("docker://library/python:3 /bin/python -V");
    }
}
