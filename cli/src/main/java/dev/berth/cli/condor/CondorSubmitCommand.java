package dev.berth.cli.condor;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Foreground;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.RefusalText;
import dev.berth.formats.condor.submit.JobCluster;
import dev.berth.formats.condor.submit.SubmitFile;
import dev.berth.formats.condor.submit.Submitter;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Answer;
import dev.berth.placement.answer.Explanation;
import dev.berth.placement.answer.Invalid;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Request;
import dev.berth.placement.view.HostView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.NativeText;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Reply;
import dev.berth.scheduler.job.JobSpec;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** {@code condor_submit}. */
public final class CondorSubmitCommand implements Command {
    private final Instance instance;

    public CondorSubmitCommand(Instance instance) {
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "Queue the jobs of a submit file";
    }

    @Override
    public int run(Caller caller, List<String> arguments) {
        SubmitOptions options = SubmitOptions.parse(arguments);
        if (options.has(SubmitOptions.Option.HELP)) {
            caller.show(SubmitOptions.help());
            return ExitStatus.DONE;
        }
        ControllerClient controller = instance.controller(caller);
        String name = options.file().filter(file -> !file.equals("-")).orElse("standard input");
        JobCluster cluster =
                SubmitFile.read(
                        text(caller, options, name),
                        name,
                        options.additions(),
                        new CallingSubmitter(caller, controller));
        int count = cluster.procs().size();
        if (options.maxJobs() > 0 && count > options.maxJobs()) {
            throw new CommandFailure(
                    "Number of submitted jobs ("
                            + count
                            + ") would exceed -maxjobs "
                            + options.maxJobs()
                            + "\nQueue fewer, or raise -maxjobs.");
        }
        if (count == 0) {
            caller.printError(
                    "WARNING: \""
                            + Texts.printable(name)
                            + "\" has only empty \"queue\" commands -- no jobs queued\n");
        } else if (options.dryRun().isPresent()) {
            rehearse(caller, controller, cluster, options.dryRun().get());
        } else {
            report(caller, options, cluster, submit(controller, cluster));
        }
        if (!options.has(SubmitOptions.Option.UNUSED)) {
            cluster.warnings().forEach(warning -> caller.printError("WARNING: " + warning + "\n"));
        }
        return ExitStatus.DONE;
    }

    private static String text(Caller caller, SubmitOptions options, String name) {
        if (options.file().isEmpty() && options.additions().queue().isPresent()) {
            return "";
        }
        int limit = SubmitFile.MAX_BYTES + 1;
        try {
            byte[] bytes =
                    options.file().orElse("-").equals("-")
                            ? caller.readInput(limit)
                            : caller.readFile(name, 0, limit);
            return Texts.decode(bytes, Texts.printable(name), SubmitFile.MAX_BYTES);
        } catch (IOException failure) {
            throw new BadInputException(
                    "Failed to open command file ("
                            + Texts.printable(name)
                            + ") ("
                            + failure.getMessage()
                            + ")");
        }
    }

    /** Returns the cluster's number. */
    private static long submit(ControllerClient controller, JobCluster cluster) {
        Map<String, ByteString> scripts = new HashMap<>();
        List<ControllerClient.Submission> jobs = new ArrayList<>();
        for (JobCluster.Proc proc : cluster.procs()) {
            jobs.add(
                    new ControllerClient.Submission(
                            proc.spec(),
                            scripts.computeIfAbsent(proc.script(), NativeText::encode),
                            proc.environment()));
        }
        return switch (controller.submitTogether(jobs)) {
            case ControllerClient.Admission.Accepted accepted -> accepted.step().job();
            case ControllerClient.Admission.Unplaceable(Allocator.Assessment assessment) ->
                    throw refusal(cluster, assessment);
            case ControllerClient.Admission.Refused(Reply.Refused refused) ->
                    throw new CommandFailure("No job was submitted: " + RefusalText.of(refused));
        };
    }

    private static CommandFailure refusal(JobCluster cluster, Allocator.Assessment assessment) {
        Answer answer = assessment.answer();
        List<Clause> clauses =
                answer.invalid()
                        .map(Invalid::clauses)
                        .or(() -> answer.explanation().map(Explanation::conflict))
                        .orElse(List.of());
        List<String> lines = new ArrayList<>(cluster.linesOf(clauses));
        lines.add(
                (answer.invalid().isPresent()
                                ? ""
                                : "This job can never run, so none was submitted. ")
                        + new AnswerText(assessment).explanation());
        return new CommandFailure(String.join("\n", lines));
    }

    private static void report(
            Caller caller, SubmitOptions options, JobCluster cluster, long number) {
        int count = cluster.procs().size();
        if (options.has(SubmitOptions.Option.TERSE)) {
            caller.print(number + ".0 - " + number + "." + (count - 1) + "\n");
            return;
        }
        caller.print(
                "Submitting job(s)"
                        + ".".repeat(count)
                        + "\n"
                        + count
                        + " job(s) submitted to cluster "
                        + number
                        + ".\n");
        if (options.has(SubmitOptions.Option.VERBOSE)) {
            for (int proc = 0; proc < count; proc++) {
                caller.print("\n** Proc " + number + "." + proc + ":\n" + cluster.ad(number, proc));
            }
        }
    }

    /** As in HTCondor, the cluster of a dry run is number 1. */
    private static void rehearse(
            Caller caller, ControllerClient controller, JobCluster cluster, String file) {
        Set<Request.Shape> tried = new HashSet<>();
        StringJoiner ads = new StringJoiner("\n");
        int count = cluster.procs().size();
        for (int proc = 0; proc < count; proc++) {
            JobSpec spec = cluster.procs().get(proc).spec();
            if (tried.add(spec.request().shape())) {
                Allocator.Assessment assessment = controller.questions().assess(spec, false);
                if (assessment.answer().verdict() == Verdict.NEVER
                        || assessment.answer().verdict() == Verdict.INVALID) {
                    throw refusal(cluster, assessment);
                }
            }
            ads.add(cluster.ad(1, proc));
        }
        if (file.equals("-")) {
            caller.print("Dry-Run job(s)\n" + ads + "\n");
        } else {
            try {
                caller.foreground().open(Foreground.Channel.OUTPUT_FILE, file, false);
            } catch (IOException failure) {
                throw new CommandFailure(
                        "Failed to open "
                                + Texts.printable(file)
                                + " for the dry run: "
                                + failure.getMessage());
            }
            caller.foreground()
                    .write(
                            Foreground.Channel.OUTPUT_FILE,
                            NativeText.encode(ads.toString()),
                            List.of());
            caller.print("Dry-Run job(s)" + ".".repeat(count) + "\n");
        }
        caller.print(count + " job(s) dry-run to cluster 1.\n");
    }

    private record CallingSubmitter(Caller caller, ControllerClient controller)
            implements Submitter {
        @Override
        public Map<String, String> environment() {
            return caller.environment();
        }

        @Override
        public String directory() {
            return caller.directory();
        }

        @Override
        public int umask() {
            return caller.umask();
        }

        @Override
        public ZonedDateTime now() {
            return ZonedDateTime.now(caller.timeZone());
        }

        @Override
        public byte[] read(String path, int limit) throws IOException {
            return caller.readFile(path, 0, limit);
        }

        @Override
        public List<String> matching(String pattern) throws IOException {
            return caller.matchingPaths(pattern);
        }

        @Override
        public List<HostView> hosts() {
            return controller.cluster().emptied().hosts();
        }
    }
}
