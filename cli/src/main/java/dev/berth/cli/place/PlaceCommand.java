package dev.berth.cli.place;

import static dev.berth.cli.command.CommonFlags.HELP;
import static dev.berth.cli.command.CommonFlags.JSON;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ElementNames;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.answer.ShorterTime;
import dev.berth.formats.condor.CardPredicates;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.inventory.Inventory;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.slurm.job.ScriptFlags;
import dev.berth.formats.slurm.step.StepFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Verdict;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Allocator;
import dev.berth.scheduler.Allocator.Assessment;
import dev.berth.scheduler.DryRun;
import dev.berth.scheduler.job.JobSpec;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code berth place}: where a request would go, or why not and what would work. */
public final class PlaceCommand extends FlaggedCommand {
    private static final int MAX_JOBS_BYTES = 32 << 20;
    private static final Flag JOBS =
            Flag.valued(
                    "jobs", "FILE", "Place a request from each line in turn; - is standard input");
    private static final Flag BRIEF =
            Flag.plain("brief", "Leave out conflicts, suggestions and the drawing");

    /**
     * Flags such as --output are accepted, so that a job's line can be pasted, and are not listed.
     */
    private static final List<Flag> JOB_FLAGS =
            ScriptFlags.after().stream()
                    .map(flag -> JobFlags.decides(flag) ? flag : flag.hidden())
                    .toList();

    private static final List<Flag> SCRIPT_FLAGS =
            ScriptFlags.after(
                    Flag.plain("parsable", ""), Flag.plain("test-only", ""), StepFlags.QUIET);
    private static final FlagParser LINE_PARSER = FlagParser.anyOrder(JOB_FLAGS);
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    Stream.of(
                                            ClusterFiles.FLAG,
                                            JOBS,
                                            JSON,
                                            Pictures.FLAG,
                                            BRIEF,
                                            HELP),
                                    JOB_FLAGS.stream())
                            .toList());

    /** What answers the requests, and its notes on how the cluster was read. */
    private record Assessor(
            Function<List<DryRun.Line>, Iterator<Assessment>> assess, List<String> notes) {}

    /** Why a request got no further than its flags. */
    private record Fault(Verdict verdict, String why) {}

    private final Instance instance;

    public PlaceCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth place [FLAGS] [SCRIPT]",
                        "Show where a request would go, or why not and what would work",
                        "Nothing is booked. A script's #SBATCH lines count, under the flags given"
                                + " here.\n"
                                + "Exit status: 0 now, 2 bad input, 3 later, 4 never, 5 unknown.",
                        "berth place --cluster examples/lab.yaml --gpus=2 --gpu-link=NV\n"
                                + "scontrol -d show node | berth place --cluster - job.sh"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments given) {
        Pictures.refuseWith(given, JOBS, JSON, BRIEF);
        AskedScript script = script(caller, given);
        Arguments arguments = new Arguments(given.matches(), List.of()).over(script.flags());
        JobSpec spec = spec(caller, arguments);
        if (arguments.has(JOBS)) {
            placeEachLine(caller, arguments);
            return ExitStatus.DONE;
        }
        boolean brief = arguments.has(BRIEF);
        Assessor assessor = assessor(caller, arguments);
        List<String> notes =
                Stream.concat(assessor.notes().stream(), script.notes().stream()).toList();
        Assessment assessment = assessor.assess().apply(List.of(new DryRun.Line(1, spec))).next();
        AnswerText text =
                new AnswerText(
                        assessment,
                        notes,
                        caller.timeZone(),
                        arguments.has(ClusterFiles.FLAG) || brief
                                ? Optional.empty()
                                : ShorterTime.find(
                                        instance.controller(caller).questions()::assess,
                                        spec,
                                        assessment));
        Verdict verdict = assessment.answer().verdict();
        if (arguments.has(JSON)) {
            caller.print(AnswerJson.write(text) + "\n");
        } else if (verdict == Verdict.INVALID) {
            throw new BadInputException(text.why());
        } else if (arguments.has(Pictures.FLAG)) {
            // Standard output has the picture or nothing.
            caller.printError(line(verdict, text.explanation()));
            assessment
                    .answer()
                    .placement()
                    .ifPresent(
                            placement ->
                                    Pictures.print(
                                            caller,
                                            InventoryCommand.live(caller, arguments, instance),
                                            assessment.view(),
                                            placement.hostNames(),
                                            Optional.of(placement)));
        } else {
            ClusterFiles.printNotes(caller, brief ? notes : List.of());
            String answer = brief ? line(verdict, text.line()) + "\n" : text.full();
            caller.print(
                    caller.screen()
                            .answer(
                                    arguments.has(ClusterFiles.FLAG)
                                            ? answer
                                            : ElementNames.in(
                                                    answer, instance.controller(caller))));
        }
        return ExitStatus.of(verdict);
    }

    private static AskedScript script(Caller caller, Arguments given) {
        if (given.operands().isEmpty()) {
            return AskedScript.NONE;
        }
        String path = given.operands().getFirst();
        if (!given.has(ClusterFiles.FLAG)) {
            return AskedScript.read(caller, path, SCRIPT_FLAGS);
        }
        // A pipe can be read only once.
        caller.requireOwnProcess();
        return AskedScript.readForFiles(caller, path, SCRIPT_FLAGS);
    }

    private void placeEachLine(Caller caller, Arguments arguments) {
        Assessor assessor = assessor(caller, arguments);
        if (!arguments.has(JSON)) {
            ClusterFiles.printNotes(caller, assessor.notes());
        }
        String path = arguments.value(JOBS).orElseThrow();
        String name = ClusterFiles.name(path);
        List<String> texts =
                Texts.decode(ClusterFiles.bytes(caller, path, MAX_JOBS_BYTES), name, MAX_JOBS_BYTES)
                        .lines()
                        .toList();
        List<DryRun.Line> lines = new ArrayList<>();
        SortedMap<Integer, Optional<Fault>> faults = new TreeMap<>();
        for (int number = 1; number <= texts.size(); number++) {
            try {
                List<String> words = ShellWords.split(texts.get(number - 1));
                if (!words.isEmpty()) {
                    Arguments flags = LINE_PARSER.parse(words).over(arguments);
                    lines.add(new DryRun.Line(number, spec(caller, flags)));
                    faults.put(number, Optional.empty());
                }
            } catch (BadInputException fault) {
                faults.put(
                        number,
                        Optional.of(
                                new Fault(
                                        Verdict.INVALID,
                                        fault.at(arguments.has(JSON) ? name + ":" + number : "")
                                                .getMessage())));
            }
        }
        Iterator<Assessment> assessments = assessor.assess().apply(lines);
        faults.forEach(
                (number, fault) -> {
                    if (arguments.has(CommonFlags.JSON)) {
                        caller.print(
                                fault.isEmpty()
                                        ? AnswerJson.write(
                                                new AnswerText(
                                                        assessments.next(),
                                                        assessor.notes(),
                                                        caller.timeZone(),
                                                        Optional.empty()))
                                        : AnswerJson.bare(
                                                fault.get().verdict(), fault.get().why()));
                    } else {
                        caller.print(
                                "line "
                                        + number
                                        + ": "
                                        + (fault.isEmpty()
                                                ? line(assessments.next())
                                                : line(fault.get().verdict(), fault.get().why())));
                    }
                    caller.print("\n");
                    caller.flush();
                });
    }

    /** Settles where the command runs, which must come before it reads any input. */
    private Assessor assessor(Caller caller, Arguments arguments) {
        boolean brief = arguments.has(BRIEF);
        if (arguments.has(ClusterFiles.FLAG)) {
            Inventory described =
                    ClusterFiles.inventory(caller, arguments.values(ClusterFiles.FLAG));
            DryRun dryRun =
                    DryRun.on(new Allocator(CardPredicates.INSTANCE), described.view(), !brief);
            return new Assessor(
                    lines -> lines.stream().map(dryRun::assess).iterator(), described.notes());
        }
        ControllerClient controller = ClusterFiles.orInstance(caller, instance);
        return new Assessor(
                lines -> controller.questions().rehearse(lines, brief).iterator(), List.of());
    }

    private static JobSpec spec(Caller caller, Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst())
                            + " is not a flag; a dry run takes flags only, as in --gpus=2");
        }
        return JobFlags.asking(
                BatchFlags.request(caller, arguments), arguments, Instant.now(), caller.timeZone());
    }

    private static String line(Assessment assessment) {
        return line(assessment.answer().verdict(), new AnswerText(assessment).line());
    }

    private static String line(Verdict verdict, String words) {
        return AnswerText.word(verdict) + ": " + words;
    }
}
