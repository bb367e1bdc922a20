package dev.berth.cli.place;

import static dev.berth.cli.command.CommonFlags.HELP;
import static dev.berth.cli.command.CommonFlags.JSON;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.AnswerJson;
import dev.berth.formats.answer.AnswerText;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.JobFlags;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Request;
import dev.berth.scheduler.Allocator.Assessment;

import java.util.List;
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
     * Flags such as --time are accepted, so that a job's line can be pasted, and are not listed.
     */
    private static final List<Flag> JOB_FLAGS =
            JobFlags.FLAGS.stream()
                    .map(flag -> RequestFlags.FLAGS.contains(flag) ? flag : flag.hidden())
                    .toList();

    private static final FlagParser LINE_PARSER = FlagParser.anyOrder(JOB_FLAGS);
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    Stream.concat(
                                    Stream.of(ClusterFiles.FLAG, JOBS, JSON, BRIEF, HELP),
                                    JOB_FLAGS.stream())
                            .toList());

    private final Instance instance;

    public PlaceCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth place [FLAGS]",
                        "Show where a request would go, or why not and what would work",
                        "Nothing is booked.\n"
                                + "Exit status: 0 now, 2 bad input, 3 later, 4 never, 5 unknown.",
                        "berth place --cluster examples/lab.yaml --gpus=2 --gpu-link=NV"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        Request request = request(arguments);
        if (arguments.has(JOBS)) {
            placeEachLine(caller, arguments);
            return ExitStatus.DONE;
        }
        boolean brief = arguments.has(BRIEF);
        Assessment assessment =
                arguments.has(ClusterFiles.FLAG)
                        ? dryRun(caller, arguments).assess(1, request, brief)
                        : instance.controller(caller).assess(request, brief);
        AnswerText text = new AnswerText(assessment);
        Verdict verdict = assessment.answer().verdict();
        if (arguments.has(JSON)) {
            caller.print(AnswerJson.write(assessment) + "\n");
        } else if (verdict == Verdict.INVALID) {
            throw new BadInputException(text.why());
        } else {
            caller.print(brief ? line(verdict, text.line()) + "\n" : text.full());
        }
        return ExitStatus.of(verdict);
    }

    private void placeEachLine(Caller caller, Arguments arguments) {
        DryRun dryRun = dryRun(caller, arguments);
        String path = arguments.value(JOBS).orElseThrow();
        String name = ClusterFiles.name(path);
        List<String> lines =
                Texts.decode(ClusterFiles.bytes(caller, path, MAX_JOBS_BYTES), name, MAX_JOBS_BYTES)
                        .lines()
                        .toList();
        if (lines.stream().allMatch(String::isBlank)) {
            caller.printError(name + ": the file is empty; write a request on each line\n");
        }
        boolean json = arguments.has(JSON);
        for (int number = 1; number <= lines.size(); number++) {
            String answer;
            try {
                List<String> words = ShellWords.split(lines.get(number - 1));
                if (words.isEmpty()) {
                    continue;
                }
                Request request = request(LINE_PARSER.parse(words).over(arguments));
                Assessment assessment = dryRun.assess(number, request, arguments.has(BRIEF));
                answer =
                        json
                                ? AnswerJson.write(assessment)
                                : line(
                                        assessment.answer().verdict(),
                                        new AnswerText(assessment).line());
            } catch (BadInputException fault) {
                answer =
                        json
                                ? AnswerJson.invalid(fault.at(name + ":" + number).getMessage())
                                : line(Verdict.INVALID, fault.getMessage());
            }
            caller.print((json ? "" : "job " + number + ": ") + answer + "\n");
            caller.flush();
        }
    }

    private DryRun dryRun(Caller caller, Arguments arguments) {
        return new DryRun(InventoryCommand.cluster(caller, arguments, instance));
    }

    private static Request request(Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst())
                            + " is not a flag; a dry run takes flags only, as in --gpus=2");
        }
        return RequestFlags.read(arguments);
    }

    private static String line(Verdict verdict, String words) {
        return AnswerText.word(verdict) + ": " + words;
    }
}
