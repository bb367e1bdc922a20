package dev.berth.agent;

import dev.berth.agent.cgroup.Enclosure;
import dev.berth.agent.pmi.PmiLayout;
import dev.berth.agent.system.NameService;
import dev.berth.formats.container.Apptainer;
import dev.berth.formats.nvidia.GpuVariables;
import dev.berth.formats.slurm.job.FilePatterns;
import dev.berth.formats.slurm.job.JobNotices;
import dev.berth.formats.slurm.job.JobVariables;
import dev.berth.formats.slurm.step.StepVariables;
import dev.berth.placement.cluster.Host;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Resources;
import dev.berth.placement.view.Task;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.NativeText;
import dev.berth.protocol.StepWire;
import dev.berth.protocol.wire.LaunchMessage;
import dev.berth.protocol.wire.PayloadMessage;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Program;
import dev.berth.scheduler.job.Setup;
import dev.berth.scheduler.job.Step;
import dev.berth.scheduler.job.Streams;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a launch into the order that {@code tasks.c} reads and describes. */
final class LaunchOrder {
    private static final String NOWHERE = "/dev/null";
    private static final List<String> PMI_VARIABLES =
            List.of("PMI_FD", "PMI_JOBID", "PMI_RANK", "PMI_SIZE");

    private final Agent.Settings settings;
    private final Enclosure enclosure;
    private final Path scriptFile;
    private final Host host;
    private final Job job;
    private final Step step;
    private final HostPlacement part;
    private final Setup setup;
    private final boolean servesPmi;
    private final List<String> entries = new ArrayList<>();

    private LaunchOrder(
            LaunchMessage launch, Host host, Agent.Settings settings, Enclosures enclosures)
            throws IOException {
        this.settings = settings;
        this.host = host;
        job = JobWire.decode(launch.getJob());
        step = StepWire.decode(launch.getStep());
        part = step.placement().orElseThrow().on(host.name()).orElseThrow();
        setup = step.spec().program().setup();
        // MPI needs no help to run alone, and without the socket, which serves once, a shell can
        // run one MPI program after another. So a lone task has to ask.
        servesPmi =
                setup.servesPmi()
                        && (step.placement().orElseThrow().taskCount() > 1
                                || namesMpiType(launch.getPayload()));
        scriptFile = enclosures.script(new StepPart(step.id(), host.name()));
        // The site's own programs may need the whole host, as to reset a card.
        enclosure =
                launch.getUnconfined() || step.id().isSiteScript()
                        ? Enclosure.NONE
                        : enclosures.enter(step.id(), booked(), host.hardware());
    }

    private static boolean namesMpiType(PayloadMessage payload) {
        return NativeText.variables(NativeText.decodeAll(payload.getEnvironment()))
                .containsKey(StepVariables.MPI_TYPE);
    }

    static byte[] of(
            LaunchMessage launch, Host host, Agent.Settings settings, Enclosures enclosures)
            throws IOException {
        return new LaunchOrder(launch, host, settings, enclosures).write(launch.getPayload());
    }

    private Resources booked() {
        return job.placement().orElseThrow().on(host.name()).orElseThrow().resources();
    }

    /** What the shepherd does with its own rights. */
    private List<String> head() {
        List<String> head = new ArrayList<>(List.of("g" + settings.grace().toSeconds()));
        if (settings.multiUser() && !step.id().isSiteScript()) {
            head.add("U" + job.user().uid());
            NameService.groups(job.user()).forEach(group -> head.add("G" + group));
        }
        if (step.spec().program().isBatch()) {
            head.add("f" + scriptFile);
        }
        enclosure.memberFiles().forEach(file -> head.add("j" + file));
        enclosure.birthplace().ifPresent(folder -> head.add("b" + folder));
        enclosure
                .memoryEvents()
                .ifPresent(
                        file -> {
                            head.add("o" + file);
                            head.add(
                                    "nberth: "
                                            + JobNotices.outOfMemory(
                                                    step.id(), host.name(), booked().memoryMib()));
                        });
        head.add("");
        return head;
    }

    private byte[] write(PayloadMessage payload) {
        Program program = step.spec().program();
        entries.add("");
        program.arguments().forEach(argument -> entries.add("a" + argument));
        addContainer(program);
        entries.add("d" + program.directory());
        entries.add("u" + program.umask());

        addIf(program.isBatch(), "s" + NativeText.decode(payload.getScript()));
        addIf(program.streams().append(), "+");
        addIf(program.streams().wholeLines() && setup.terminal().isEmpty(), "l");
        addIf(program.stopOnFailure(), "k");
        addIf(setup.waitAfterFirstExit().isPresent(), "x");
        setup.limits()
                .forEach(
                        (limit, value) ->
                                entries.add(
                                        "r" + limit.number() + " " + Long.toUnsignedString(value)));
        addPmi();

        Map<String, String> variables = JobVariables.ofStep(job, step, host);
        if (settings.multiUser() && step.id().isSiteScript()) {
            JobVariables.forgetUsersWords(variables);
        }
        addVariables(variables);
        addVariables(StepVariables.onHost(job, step, host));
        entries.add("eBERTH_HOME=" + settings.home());
        for (int position = 0; position < part.tasks().size(); position++) {
            addTask(position, program);
        }
        return NativeText.encodeAll(head())
                .concat(payload.getEnvironment())
                .concat(NativeText.encodeAll(entries))
                .toByteArray();
    }

    private void addTask(int position, Program program) {
        Task task = part.tasks().get(position);
        entries.add("T" + task.rank());
        addVariables(JobVariables.ofTask(task, position));
        addVariables(GpuVariables.of(host.hardware(), task.devices(), enclosure.hiddenDevices()));
        addIf(settings.pinsTasks() && !task.affinity().isEmpty(), "c" + numbers(task.affinity()));
        addIf(
                settings.pinsTasks() && !task.memoryNodes().isEmpty(),
                "m" + numbers(task.memoryNodes()));
        if (servesPmi) {
            entries.add("ePMI_RANK=" + task.rank());
        }
        if (setup.reportsBinding()) {
            addBindingLine(task, position);
        }
        if (task.rank() == 0 && setup.terminal().isPresent()) {
            entries.add(
                    "t" + setup.terminal().get().rows() + " " + setup.terminal().get().columns());
        } else {
            addStreams(task, program.streams());
        }
    }

    private void addStreams(Task task, Streams streams) {
        boolean hasInput = setup.inputRank().orElse(task.rank()) == task.rank();
        List<String> patterns =
                List.of(hasInput ? streams.input() : NOWHERE, streams.output(), streams.error());
        for (int stream = 0; stream < patterns.size(); stream++) {
            if (!patterns.get(stream).isEmpty()) {
                entries.add(
                        stream
                                + FilePatterns.path(
                                        patterns.get(stream), job, step, host.name(), task.rank()));
            } else if (setup.terminal().isPresent()) {
                entries.add(stream + NOWHERE);
            }
        }
    }

    /** In Slurm's form. The task fills in its pid, and prints the line once it is bound. */
    private void addBindingLine(Task task, int position) {
        BigInteger mask = BigInteger.ZERO;
        for (int cpu : task.affinity().toArray()) {
            mask = mask.setBit(cpu);
        }
        boolean bound = !task.affinity().isEmpty();
        entries.add(
                String.format(
                        Locale.ROOT,
                        "[cpu-bind=%s - %s, task %2d %2d [",
                        bound ? "MASK" : "NONE",
                        host.name(),
                        task.rank(),
                        position));
        entries.add("]]: mask 0x" + mask.toString(16) + (bound ? " set" : ""));
    }

    /** It must see its folder, and a script must see itself. */
    private void addContainer(Program program) {
        if (setup.image().isEmpty()) {
            return;
        }
        boolean gpus =
                part.tasks().stream()
                        .anyMatch(
                                task ->
                                        !GpuVariables.numbers(host.hardware(), task.devices())
                                                .isEmpty());
        List<String> paths =
                new ArrayList<>(
                        program.directory().equals("/") ? List.of() : List.of(program.directory()));
        if (program.isBatch()) {
            paths.add(scriptFile.toString());
        }
        Apptainer.command(setup.image(), gpus, paths).forEach(word -> entries.add("w" + word));
    }

    private void addPmi() {
        if (servesPmi) {
            PmiLayout layout =
                    PmiLayout.of(step.id().label(), step.placement().orElseThrow(), part);
            entries.add("p" + layout.text());
            entries.add("ePMI_JOBID=" + layout.name());
            entries.add("ePMI_SIZE=" + layout.size());
        } else {
            // Those of a task that submitted this would name a socket that is not here.
            PMI_VARIABLES.forEach(name -> entries.add("e" + name));
        }
    }

    private void addVariables(Map<String, String> variables) {
        NativeText.entries(variables).forEach(entry -> entries.add("e" + entry));
    }

    private void addIf(boolean condition, String entry) {
        if (condition) {
            entries.add(entry);
        }
    }

    private static String numbers(IdSet ids) {
        return ids.stream().mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
