package dev.berth.cli.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.Foreground;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.placement.request.Request;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.protocol.wire.StepUseMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.State;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.StepId;
import dev.berth.scheduler.job.StepSpec;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Puts a login in a job. A job has a cgroup on a host only while it has a step there, so its logins
 * share a step that does nothing, and they end when that is stopped with the job.
 */
record Adoption(Caller caller, ControllerClient controller, Job job, String host) {
    private static final String STEP_NAME = "login";
    private static final List<String> IDLING = List.of("sleep", "infinity");
    private static final Streams SILENT =
            new Streams("/dev/null", "/dev/null", "/dev/null", false, false);
    private static final int TRIES = 200;
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int MAX_READ = 1 << 19;

    /** The caller does the writing, so this can move no process that the caller could not. */
    void adoptCallersParent() {
        try {
            String status = read("/proc/self/stat");
            String parent = status.substring(status.lastIndexOf(')')).split(" ", -1)[2];
            for (String cgroup : cgroups(runningStep().orElseGet(this::startStep))) {
                String members = cgroup + "/cgroup.procs";
                caller.foreground().open(Foreground.Channel.OUTPUT_FILE, members, true);
                caller.foreground()
                        .write(
                                Foreground.Channel.OUTPUT_FILE,
                                ByteString.copyFromUtf8(parent),
                                List.of());
                if (read(members).lines().noneMatch(parent::equals)) {
                    throw refusal(cgroup + " did not take it");
                }
            }
        } catch (IOException failure) {
            throw refusal(String.valueOf(failure.getMessage()));
        }
    }

    private String read(String path) throws IOException {
        return new String(caller.readFile(path, 0, MAX_READ), ISO_8859_1);
    }

    private Optional<StepId> runningStep() {
        return controller
                .jobs(new JobQuery(Set.of(job.id()), Set.of(), Set.of(), Optional.empty(), true))
                .steps()
                .stream()
                .filter(
                        step ->
                                step.id().job() == job.id()
                                        && step.state() == State.RUNNING
                                        && step.spec().name().equals(STEP_NAME)
                                        && step.spec().program().arguments().equals(IDLING)
                                        && step.activeHosts().contains(host))
                .map(Step::id)
                .findFirst();
    }

    private StepId startStep() {
        Request here =
                RequestFlags.parse("--nodes=1 --ntasks=1 --nodelist=" + ShellWords.quote(host));
        StepSpec spec =
                new StepSpec(
                        STEP_NAME,
                        here,
                        Optional.empty(),
                        new Program(IDLING, "", "", "/", caller.umask(), SILENT, false),
                        StepSpec.Sharing.EXTERNAL);
        if (controller.startStep(job.id(), spec, Map.of())
                instanceof ControllerClient.Admission.Accepted accepted) {
            return accepted.step();
        }
        throw refusal("it takes no more steps");
    }

    /** None if the host confines nothing. */
    private List<String> cgroups(StepId step) {
        for (int tries = 0; tries < TRIES; tries++) {
            StepUseMessage use = controller.streams().measure(step, host);
            if (use.getTasksCount() > 0) {
                return use.getCgroupsList();
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw refusal("step " + step.label() + " has not started; try again");
    }

    private CommandFailure refusal(String why) {
        return new CommandFailure("cannot put this login in job " + job.id() + ": " + why);
    }
}
