package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class SimulateIT {
    @RegisterExtension final Lab lab = new Lab();

    @Test
    void replaysAnInstancesOwnHistory() {
        lab.up();
        lab.awaitEnd(lab.submit("--gpus=1 -t 5 --wrap=true"));
        lab.awaitEnd(lab.submit("--gpus=2 --wrap=true"));
        assertThat(lab.output("berth simulate --html 'my page.html'"))
                .startsWith("the instance's history, replayed at their own times")
                .containsPattern("started +2\n");
        assertThat(lab.output("cat 'my page.html'")).contains("this cluster").endsWith("</html>");
        assertThat(
                        lab.output(
                                "sacct -aP -S now-30days -o"
                                    + " JobID,User,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,ReqTRES,AllocTRES"
                                    + " | berth simulate -"))
                .containsPattern("started +2\n")
                .containsPattern("2 GPUs +1 / 1");
    }

    @Test
    void aLongRunHasTheFullCompilerAndEndsWithItsCaller() {
        lab.write("cluster.yaml", "hosts: [{name: 'n[1-5000]', devices: [{kind: gpu, count: 8}]}]");
        lab.write("lines", "--gpus=1\n");
        String options =
                lab.output(
                        """
                        set -m
                        env --default-signal=INT berth simulate lines --cluster cluster.yaml --fill=130% --seeds=100 >report 2>progress &
                        caller=$!
                        until grep -qs simulating progress; do sleep 0.1; done
                        java=$(tr -d ' ' </proc/$caller/task/$caller/children)
                        tr '\\0' ' ' </proc/$java/cmdline
                        kill -INT $caller
                        while grep -qs . /proc/$java/cmdline; do sleep 0.1; done
                        test ! -s report
                        """);
        assertThat(options).contains("-XX:+UseParallelGC");
    }
}
