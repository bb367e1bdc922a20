package dev.berth.formats.condor.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.Hardware;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.view.HostView;
import dev.berth.scheduler.job.JobSpec;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

class SubmitFileTest {
    private static final Map<String, String> FILES =
            Map.of(
                    "/home/run.sh",
                    "#!/bin/sh\n",
                    "/home/dos.sh",
                    "#!/bin/sh\r\n",
                    "/home/.",
                    "",
                    "/home/self.inc",
                    "include : self.inc",
                    "/home/rows",
                    "a\r\n\r\nb\r\n");

    private static final class FakeSubmitter implements Submitter {
        @Override
        public Map<String, String> environment() {
            return Map.of("HOME", "/home", "SECRET", "1");
        }

        @Override
        public String directory() {
            return "/home";
        }

        @Override
        public int umask() {
            return 0;
        }

        @Override
        public ZonedDateTime now() {
            return Instant.EPOCH.atZone(ZoneOffset.UTC);
        }

        @Override
        public byte[] read(String path, int limit) throws IOException {
            String text = FILES.get(FileChecks.resolve("/home", path));
            if (text == null) {
                throw new IOException("No such file or directory");
            }
            return text.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public List<String> matching(String pattern) {
            return List.of();
        }

        @Override
        public List<HostView> hosts() {
            return Stream.of("a", "b", "c")
                    .map(name -> HostView.empty(Host.of(name, Hardware.builder().build())))
                    .toList();
        }
    }

    private static JobCluster read(String lines) {
        return SubmitFile.read(
                "executable = run.sh\n" + lines,
                "job.sub",
                SubmitFile.Additions.NONE,
                new FakeSubmitter());
    }

    private static JobSpec spec(String lines) {
        return read(lines).procs().getFirst().spec();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    request_gpu = 1 | 2: request_gpu = 1: there is no such command; did you mean request_gpus?
                    +RequestGpu = 1 | did you mean request_gpus?
                    request_gpu = 1~arguments = $(request_gpu) | did you mean request_gpus?
                    request_licences = 1 | there is no such command
                    trasnfer_input_files = a | did you mean transfer_input_files?
                    gpus_minimum_memory = 4G | 2: gpus_minimum_memory = 4G: the job asks for no GPU
                    periodic_remove = JobStatus == 5 | periodic_remove is not supported
                    +OnExitHold = true | on_exit_hold is not supported
                    universe = parallel | 2: universe = parallel: this universe is not supported
                    universe = docker | add docker_image
                    transfer_input_files = osdf:///a | URLs such as 'osdf:///a' are not supported
                    transfer_input_files = none | Can't open "/home/none"
                    output = logs/out | No such directory: /home/logs
                    executable = dos.sh | dos2unix
                    request_memory = 2 * MemoryUsage | known at submission
                    request_cpus = 1.5 | is not a whole number
                    arguments = $$(Memory) | $$(Memory) is not supported
                    arguments = $INT(Cluster,%04d) | $(Cluster) is not known
                    arguments = $INT(1,%n) | is not a format
                    a = $(b)~b = $(a)~arguments = $(a) | 4: arguments = $(a): macros are nested
                    include : self.inc | self.inc:1: includes are limited
                    if true | job.sub:2: this if has no endif
                    queue 20001 | the limit is 20000
                    queue 20000 in a b | too many jobs
                    queue x in ( | the list is never closed
                    queue x form rows | job.sub:2:
                    qeue | did you mean queue?
                    requirements = HasGluster | No host has the attribute HasGluster
                    requirements = OpSys == "OSX" | OpSys is "LINUX" on a,b,c
                    requirements = Machine == "a" && Machine == "b" | no host that meets the clauses before it also meets Machine == "b"
                    """)
    void whatIsWrongIsRefusedWithItsLine(String lines, String complaint) {
        assertThatThrownBy(() -> read(lines.replace('~', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint)
                .message()
                .containsPattern("^[a-z.]+:\\d+: ");
    }

    @Test
    void macrosThatMultiplyAreStopped() {
        for (String seed : List.of("", "x")) {
            StringBuilder lines = new StringBuilder("m0 = " + seed + "\narguments = $(m35)\n");
            for (int level = 1; level <= 35; level++) {
                lines.append("m%d = $(m%d)$(m%<d)\n".formatted(level, level - 1));
            }
            assertThatThrownBy(() -> read(lines.toString()))
                    .hasMessageMatching("job.sub:3: .*(1 MiB|too many macros)");
        }
    }

    @Test
    void harmlessKeysPassAndUnknownOnesWarn() {
        assertThat(
                        read("stream_output = true\n"
                                        + "periodic_remove = False\n"
                                        + "used = 1\n"
                                        + "arguments = $(used)\n"
                                        + "spare = 2")
                                .warnings())
                .containsExactly(
                        "job.sub:6: spare = 2: the line was unused by condor_submit. Is it a"
                                + " typo?");
    }

    @Test
    void aMacroMayBeNamedLikeACommand() {
        assertThat(
                        spec("arguments = -x $(args)\ncmd = other\nbatch_size = 3\nqueue args in 1")
                                .program()
                                .arguments())
                .containsExactly("/home/run.sh", "-x", "1");
    }

    @Test
    void aCommandAfterTheLastQueueWarns() {
        assertThat(read("queue\nrequest_gpus = 1").warnings())
                .singleElement()
                .asString()
                .startsWith("job.sub:3: request_gpus = 1: it comes after the last queue");
    }

    @Test
    void resourcesBecomeOneRequest() {
        Request request =
                spec("""
                RequestCpus = 2
                request_memory = RequestCpus * 1024
                request_disk = 1025
                +RequestGPUs = 1
                require_gpus = ECCEnabled || Capability > 8
                gpus_minimum_memory = 1.5GB
                gpus_minimum_runtime = 11.2
                gpus_maximum_capability = 9
                """)
                        .request();

        assertThat(request.count(Quantity.CPUS_PER_TASK)).hasValue(2);
        assertThat(request.count(Quantity.MEMORY_PER_HOST)).hasValue(2048);
        assertThat(request.count(Quantity.DISK_PER_HOST)).hasValue(2);
        assertThat(request.all(Requirement.Devices.class))
                .containsExactly(Requirement.Devices.gpus(Requirement.Devices.Scope.HOST, 1));
        assertThat(request.all(Requirement.DeviceFilter.class).getFirst().text())
                .isEqualTo(
                        "(ECCEnabled || Capability > 8) && Capability <= 9.0 && GlobalMemoryMb >="
                                + " 1536 && MaxSupportedVersion >= 11020");
        assertThat(spec("request_memory = 0").request().clauses()).isEmpty();
    }

    @Test
    void hostsAreChosenForEachJob() {
        List<JobCluster.Proc> procs =
                read("+Not = \"$(Item)\"\n"
                                + "requirements = Machine != Not\n"
                                + "rank = Machine == \"c\"\n"
                                + "queue in a b")
                        .procs();

        assertThat(procs)
                .map(proc -> proc.spec().request().names(Requirement.Names.Selector.ALLOWED_HOSTS))
                .containsExactly(List.of("b", "c"), List.of("a", "c"));
        assertThat(procs.getFirst().spec().preferredHosts()).containsExactly(List.of("c"));
        assertThat(
                        spec("request_disk = 1G\nrequirements = Disk > RequestDisk")
                                .request()
                                .names(Requirement.Names.Selector.ALLOWED_HOSTS))
                .isEmpty();
    }

    @Test
    void severalQueueStatementsShareAClusterAndAScript() {
        List<JobCluster.Proc> procs =
                read("arguments = $(Process) $(x)\n"
                                + "priority = 5\n"
                                + "queue x from rows\n"
                                + "priority = -1\n"
                                + "hold = yes\n"
                                + "queue")
                        .procs();

        assertThat(procs)
                .map(proc -> String.join(" ", proc.spec().program().arguments()))
                .containsExactly("/home/run.sh 0 a", "/home/run.sh 1 b", "/home/run.sh 2");
        assertThat(procs).map(proc -> proc.spec().conditions().nice()).containsExactly(0, 0, 6);
        assertThat(procs)
                .map(proc -> proc.spec().conditions().held())
                .containsExactly(false, false, true);
        assertThat(procs.getLast().script()).isSameAs(procs.getFirst().script());
        assertThat(procs.getFirst().environment())
                .containsEntry("HOME", "/home")
                .doesNotContainKey("SECRET");
    }

    @Test
    void labelsAndLimitsAreCarried() {
        JobSpec spec =
                spec(
                        """
                        batch_name = "sweep"
                        log = 5%.$(Cluster).log
                        accounting_group = vision
                        notification = error
                        notify_user = ana@example.org
                        allowed_job_duration = 2 * 3600
                        max_materialize = 4
                        """);

        assertThat(spec.name()).isEqualTo("sweep");
        assertThat(spec.labels())
                .containsEntry(JobSpec.Label.EVENT_LOG, "/home/5%%.%A.log")
                .containsEntry(JobSpec.Label.ACCOUNT, "vision")
                .containsEntry(JobSpec.Label.MAIL_TYPE, "FAIL,ARRAY_TASKS")
                .containsEntry(JobSpec.Label.MAIL_USER, "ana@example.org");
        assertThat(spec.timeLimit()).contains(Duration.ofHours(2));
        assertThat(spec.array().orElseThrow().throttle()).isEqualTo(4);
    }
}
